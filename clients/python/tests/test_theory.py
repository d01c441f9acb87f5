import doctest
import math
import subprocess
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pytest

import crvsim
from crvsim import _model, _samples, _theory


@pytest.mark.parametrize("module", [_model, _samples, _theory])
def test_examples_in_the_help(module):
    failed, tried = doctest.testmod(module)
    assert tried > 0
    assert failed == 0


def test_a_sweep_is_one_process_and_keeps_every_digit():
    z = np.linspace(0, 1, 7)
    with mock.patch("subprocess.Popen", wraps=subprocess.Popen) as popen:
        curve = crvsim.index("additive", vary={"d": range(2, 4), "z": z})
    assert popen.call_count == 1
    assert curve["z"].tolist() == [*z, *z]
    assert curve[9].index == crvsim.index(f"additive:d=3,z={z[2]}").index
    assert curve["index"][[0, -1]] == pytest.approx([0, 1])
    assert list(pd.DataFrame(curve[:3].to_dicts()).columns[:4]) == ["d", "z", "model", "index"]
    assert repr(curve).splitlines()[1].split()[:3] == ["d", "z", "index"]


def test_a_list_of_indices_or_orders_is_a_sweep():
    found = crvsim.calibrate("compound:d=3", index=[0, 0.5])
    assert math.isnan(found[0].value)
    assert "out of reach" in found[0].problem
    assert crvsim.index(found[1].model).index == pytest.approx(0.5)
    # At order 1 the cost is the difference of the means, when one measure lies above the other.
    assert crvsim.distance("gamma", "gamma:mass=3", order=np.array([1, 2]))["cost"][0] == pytest.approx(2)
    assert isinstance(crvsim.distance("gamma", "gamma:mass=3", order=np.float64(1)), crvsim.Distance)


def test_a_failed_run_is_a_result():
    passed = crvsim.run("additive:z=0.5")
    assert passed
    assert "verdict" in repr(passed)
    assert "replay" not in repr(passed)
    failed = crvsim.run("additive:z=0.5", claim=2 * passed.extended**2)
    assert failed.verdict == "fail"
    assert not failed


def test_a_suite_is_true_only_if_all_of_it_passes():
    Path("suite.toml").write_text(
        '[[case]]\nmodel = "additive:z=0.5"\n[[case]]\nmodel = "additive:z=0.5"\nclaim = 9.0\n'
    )
    results = crvsim.run(suite=Path("suite.toml"))
    assert results["verdict"].tolist() == ["pass", "fail"]
    assert results[:1]
    assert not results


def test_study():
    rows = crvsim.study("tightness", "independent:d=2", masses=[0.5, 2], plot="plot.svg")
    assert {0.5, 2} <= set(rows["mass"])
    assert all(rows["lower"] <= rows["bound"])
    assert "<svg" in Path("plot.svg").read_text()
    with pytest.raises(ValueError, match="not a kind of study"):
        crvsim.study("--help", "gamma")


def test_infinity_is_a_number_but_text_stays_text():
    result = crvsim.Distance({"bound": "Inf", "method": "Inf", "order": 2, "later_key": 1})
    assert (result.bound, result.method, result.later_key) == (math.inf, "Inf", 1)
