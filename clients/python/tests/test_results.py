"""Frames, plots, names and advice."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import crvsim

COUNTS = {"species": ["oak", "ash"], "north": [5, 1], "south": [0, 2]}


@pytest.mark.parametrize(
    "call",
    [
        lambda **plot: crvsim.run("additive:z=0.5", draws=200, **plot),
        lambda **plot: crvsim.study("tightness", "independent", masses=[1, 2], **plot),
        lambda **plot: crvsim.study("truncation", "gamma", jumps=[2, 4], draws=100, **plot),
        lambda **plot: crvsim.study("prior", "additive", prior="beta(2,2)", **plot),
        lambda **plot: crvsim.study("convergence", "additive:z=0.5", draws=20, pooled=20, replicates=2, **plot),
        lambda **plot: crvsim.study("borrowing", "additive", given=COUNTS, indexes=[0.2, 0.8], **plot),
    ],
)
def test_a_plot_is_the_one_that_the_command_draws(call):
    result = pickle.loads(pickle.dumps(call(plot="direct.svg")))
    assert result.plot("stored.svg") is None
    assert result.plot()._repr_svg_() == Path("stored.svg").read_text() == Path("direct.svg").read_text()
    assert not {"format", "version", "job", "command", "vary"} & set(result.to_frame())


def test_plots_of_sweeps_slices_and_single_values():
    curve = crvsim.index("additive", vary={"z": [0.2, 0.5, 0.8]})
    curve[1:].plot("part.png")
    assert Path("part.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(crvsim.Error, match=r"^[^\n]*svg"):
        curve[1:].plot("part.doc")
    with pytest.raises(crvsim.Error, match=r"no plot.*vary="):
        crvsim.index("additive:z=0.5").plot()
    with pytest.raises(crvsim.Error, match="no plot"):
        crvsim.wasserstein([0.5], [1.5]).plot()
    crvsim.predict("additive:z=0.5", given=COUNTS, plot="chances.svg")
    assert "given counts" in Path("chances.svg").read_text()


def test_frames():
    curve = crvsim.predict("additive", given=COUNTS, vary={"z": [0.2, 0.8]})
    table = pd.DataFrame(curve)
    pd.testing.assert_frame_equal(table, curve.to_frame())
    assert " ".join(table) == "z model given log_evidence evidence_error error new_in_north new_in_south"
    assert table["new_in_south"].tolist() == [result.new[1] for result in curve]
    assert " ".join(crvsim.index("additive:z=0.5").to_frame()) == "model index distance_sq independence_sq error"
    result = crvsim.run("additive:z=0.5", draws=200)
    assert result.to_frame()["estimate"].tolist() == [check.estimate for check in result.checks]


def test_names_follow_their_columns():
    atoms = crvsim.simulate("additive:z=0.5", 2, atoms=True, jumps=30)
    assert atoms.names == ("draw", "location", "x1", "x2")
    for same in (atoms[:3], atoms[atoms[:, 0] == 2], atoms.copy(), pickle.loads(pickle.dumps(atoms))):
        assert tuple(same.to_frame()) == atoms.names
    assert atoms[:, ::-1].names == atoms.names[::-1]
    assert atoms[1:, [3, 1]].names == ("x2", "location")
    for moved in (atoms[:4].T, np.roll(atoms, 1, axis=1), atoms[:, 0, None], atoms[np.ix_([0], [1, 0])]):
        assert moved.names is None
    assert crvsim.simulate("gamma", 1, sets=100).names[-1] == "set100_x1"


@pytest.mark.filterwarnings("ignore::crvsim.TruncationWarning")
def test_advice_goes_back_to_simulate():
    rows = crvsim.study("truncation", "gamma", jumps=[3], draws=100, normalize=True)
    assert {row.method for row in rows} >= {"sticks", "finite"}
    for row in rows:
        if row.flags:
            assert len(crvsim.simulate("gamma", 5, **row.options)) >= 5
        else:
            with pytest.raises(crvsim.Error, match="no cut"):
                _ = row.options
    for row in crvsim.study("truncation", "gamma", jumps=[3], draws=100, set=(0, 4)):
        draws = crvsim.simulate("gamma", 1, **row.options)
        assert draws.truncation_error == pytest.approx(row.exact, rel=0.05)  # it has two digits


def test_a_matrix_of_sticks():
    breaks = np.random.default_rng(1).beta(1, 2, size=(20_000, 50))
    weights = breaks / (1 - breaks) * np.cumprod(1 - breaks, axis=1)
    crvsim.assert_law("dirichlet:mass=2", weights, wide=True, sticks=50, normalize=True)
    assert crvsim.check("dirichlet:mass=3", weights, wide=True, sticks=50, normalize=True).verdict == "fail"
