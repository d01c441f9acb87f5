import io
import math
import pickle
import subprocess
import warnings
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import crvsim
from crvsim._process import program

pytestmark = pytest.mark.filterwarnings("ignore::crvsim.TruncationWarning")

MODEL = "additive:d=3,z=0.5"


def additive(z, n=50_000):
    gamma = np.random.default_rng(1).gamma
    return gamma(z, size=(n, 1)) + gamma(1 - z, size=(n, 3))


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, []),
        ({"sets": np.array([0.25, 0.5]), "normalize": True}, ["--sets", "0.25,0.5", "--normalize"]),
        ({"atoms": True, "jumps": 5, "set": (0.1, 0.6)}, ["--atoms", "--jumps", "5", "--set", "0.1:0.6"]),
    ],
)
def test_draws_are_those_of_the_command(options, flags):
    text = subprocess.check_output([program(), "simulate", MODEL, "-n", "20", "--seed", str(2**64 - 1), *flags])
    draws = crvsim.simulate(MODEL, 2e1, seed=2**64 - 1, **options)
    np.testing.assert_array_equal(draws, np.loadtxt(io.BytesIO(text), delimiter=",", skiprows=1))
    draws[0] = 0  # the array is the caller's own


def test_calls_with_no_seed_are_independent():
    first, second = crvsim.simulate("gamma:mass=2", 20_000), crvsim.simulate("gamma:mass=3", 20_000)
    assert first.seed != second.seed
    assert (first + second).var() == pytest.approx(5, abs=0.6)  # nine standard errors
    np.testing.assert_array_equal(first, crvsim.simulate("gamma:mass=2", 20_000, seed=first.seed, quiet=True))


def test_a_generator_gives_the_seeds():
    def seeds(rng):
        return [crvsim.simulate("gamma", 1, seed=rng).seed for _ in range(2)]

    first, second = seeds(np.random.default_rng(3))
    assert first != second
    assert seeds(np.random.default_rng(3)) == [first, second]


def test_a_verdict_keeps_seed_1():
    assert crvsim.check(MODEL, additive(0.5, 100)).seed == 1


def test_draws_behave_as_an_array():
    draws = crvsim.simulate(MODEL, 5, seed=4)
    plain = np.asarray(draws)
    for use in [repr, np.sum, np.std, np.median, np.cov, lambda x: x + 1, lambda x: x.mean(axis=0), lambda x: x.T @ x]:
        assert type(use(draws)) is type(use(plain))
        np.testing.assert_array_equal(use(draws), use(plain))
    assert pickle.loads(pickle.dumps(draws[:2])).seed == 4
    assert pickle.loads(pickle.dumps(np.zeros_like(draws))).shape == (5, 3)


def test_a_large_truncation_error_warns():
    with pytest.warns(crvsim.TruncationWarning, match="leaves out"):
        crvsim.simulate("gengamma:sigma=0.5,mass=5", atoms=True, jumps=100, quiet=True)
    # Jumps below 1 carry the share 1 - 2/e of a gamma variable's variance.
    draws = crvsim.simulate("gamma", 10, threshold=1, remainder="mean")
    assert draws.truncation_error == pytest.approx(math.sqrt(1 - 2 / math.e), abs=0.005)
    with warnings.catch_warnings(action="error"):
        assert crvsim.simulate("gamma", 10, atoms=True).truncation_error <= 0.001


def test_too_many_atoms_are_refused():
    with pytest.raises(crvsim.Error, match="tolerance"):
        crvsim.simulate("gengamma:sigma=0.5,mass=5", 1000, atoms=True)


def test_notes_appear_only_on_request(capsys):
    crvsim.simulate(MODEL, jumps=3)
    assert capsys.readouterr().err == ""
    crvsim.simulate(MODEL, jumps=3, quiet=False)
    assert "truncation error" in capsys.readouterr().err


def test_assert_law():
    result = crvsim.assert_law(MODEL, additive(0.5))
    assert (result.draws, result.file, result.columns) == (50_000, "draws.npy", ["1", "2", "3"])
    assert all(check.verdict == "pass" for check in result.checks)
    with pytest.raises(AssertionError, match=r"(?s)verdict is fail.*findings"):
        crvsim.assert_law(MODEL, additive(0.3))
    with pytest.raises(AssertionError, match="verdict is inconclusive"):
        crvsim.assert_law(MODEL, additive(0.5, 20))
    assert not crvsim.check(MODEL, additive(0.3))


@pytest.mark.parametrize(
    "form",
    [{"sets": [0.3, 0.7], "normalize": True}, {"path": 3}, {"atoms": True, "jumps": 10, "remainder": "mean"}],
)
def test_check_takes_what_simulate_gives(form):
    crvsim.assert_law(MODEL, crvsim.simulate(MODEL, 20_000, seed=1, **form), **form)


def test_every_form_of_a_sample_is_the_same_points():
    x = np.array([[0.5, 1.25], [3.0, 0.125], [2.0, 7.5]])
    frame = pd.DataFrame({"label": ["p", None, "r"], ".draw": [1, 2, 3], "μ": x[:, 0], "it's": x[:, 1]})
    frame.to_csv("-x; y.csv")
    for form in [
        x.tolist(),
        np.asfortranarray(x),
        x.astype(">f4"),
        np.repeat(x, 2, axis=1)[::-1, ::2],
        frame,
        frame.assign(kept=True).astype({"μ": object, "it's": "Float64", "label": "category"}),
        frame.to_records(index=False),
        pd.DataFrame(x),
        {"a": [Decimal(v) for v in x[:, 0]], "b": x[:, 1]},
        "-x; y.csv",
        Path("-x; y.csv"),
    ]:
        assert crvsim.wasserstein(form, x + np.array([3, 4])).distance == pytest.approx(5, abs=1e-12)
    assert crvsim.wasserstein(frame, frame[["it's", "μ"]]).other_columns == ["μ", "it's"]
    assert crvsim.wasserstein(frame, x[:, 1], columns=["it's"], other_columns=[1]).distance == 0


@pytest.mark.parametrize(
    ("sample", "error", "words"),
    [
        ([1.5, math.nan], crvsim.Error, "^first.npy: row 2, column 1: NaN"),
        (np.ma.array([1.5, 2.5], mask=[0, 1]), crvsim.Error, "row 2"),
        (np.ones((2, 2, 2)), crvsim.Error, "3 axes"),
        (np.ones((2, 100)), crvsim.Error, "transpose="),
        (np.ones(0), crvsim.Error, "no rows"),
        (pd.DataFrame({"x": [0.5, 1.5], "weight": [1, 2]}), crvsim.Error, "weights="),
        (pd.DataFrame({"x": [0.5, "oops"], "y": [1, 2]}), crvsim.Error, "oops"),
        (pd.DataFrame([[0.5, 1]], columns=["x", "x"]), ValueError, "same name"),
        ([1j], TypeError, "real numbers"),
    ],
)
def test_bad_samples(sample, error, words):
    with pytest.raises(error, match=words):
        crvsim.wasserstein(sample, [0.0])


def test_weights_and_plan():
    x = [0.5, 1.5]
    result = crvsim.wasserstein(x, x, weights=[9, 1], other_weights=np.array([1, 9]), plan=True, potentials=True)
    assert result.cost == pytest.approx(0.8)
    np.testing.assert_allclose(sorted(result.plan.tolist()), [[1, 1, 0.1], [1, 2, 0.8], [2, 2, 0.1]])
    assert result.potentials[:, 2] @ [0.9, 0.1, 0.1, 0.9] == pytest.approx(0.8)
    assert crvsim.wasserstein({"x": x}, x, weights=[9, 1]).cost == pytest.approx(0.4)
    assert crvsim.wasserstein(x, x, other_weights=[9, 1]).cost == pytest.approx(0.4)
    assert crvsim.wasserstein({"x": x, "w": [9, 1]}, {"w": [1, 9], "x": x}, weights="w").cost == pytest.approx(0.8)
    with pytest.raises(ValueError, match="as many weights"):
        crvsim.wasserstein(x, x, weights=[1, 2, 3])


def test_index_of_atoms():
    estimate = crvsim.index(atoms=crvsim.simulate(MODEL, 2000, atoms=True, jumps=30, seed=1))
    assert estimate.lower < crvsim.index(MODEL).index < estimate.upper
