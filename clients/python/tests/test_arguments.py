"""Models from keywords, and errors that speak of arguments."""

import numpy as np
import pandas as pd
import pytest

import crvsim
from crvsim import Model
from crvsim._keywords import reworded


def test_a_model_is_its_string():
    model = Model("independent", on=np.array([1, 3]), scale=[1e-7, 0.1 + 0.2], mass=None) + "gamma:on=2"
    assert f"{model}" == "independent:on=1+3,scale=1e-07+0.30000000000000004;gamma:on=2"
    assert "beta" + Model("gamma", rate=1e20) == "beta;gamma:rate=1e20"
    assert crvsim.simulate(model, 3, seed=1).tolist() == crvsim.simulate(str(model), 3, seed=1).tolist()
    assert crvsim.index(Model("blocks", sizes=(2, 2))).index == crvsim.index("blocks:sizes=2+2").index
    assert "mass~gamma(3,2)" in crvsim.index(Model("additive", z=0.5, mass="~gamma(3,2)")).model


@pytest.mark.parametrize("value", ["1,rate=2", "1;beta", "(1", "1),(2", "", [], [1, "2,d=3"], True, {"a": 1}, [[1]]])
def test_a_value_stays_one_value(value):
    with pytest.raises((TypeError, ValueError), match=r"^mass="):
        Model("gamma", mass=value)


def test_a_name_or_key_stays_one():
    for name, settings in [("gamma;beta", {}), ("@file", {}), ("gamma", {"rate=2,mass": 1})]:
        with pytest.raises(ValueError, match="name"):
            Model(name, **settings)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: crvsim.simulate("gamma", normalise=True), r"^simulate has no keyword normalise=: .* normalize=\?$"),
        (lambda: crvsim.study("borrowing", "additive", index=0.5), "did you mean indexes="),
        (lambda: crvsim.index("additive", z=0.5), "no keyword z=: it takes .*vary"),
        (lambda: crvsim.simulate("gamma", jumps=np.ones(500)), r'^jumps= cannot be "[1,]{40}\.\.\.": give a whole.*0$'),
        (lambda: crvsim.simulate("gamma", np.random.default_rng(1).random(50_000)), "^draws= is too long"),
        (lambda: crvsim.simulate("gamma", np.ones((9, 2))), "^draws= does not take a table"),
        (lambda: crvsim.simulate("gamma", exposure=pd.DataFrame([[1]])), "^exposure= does not take a table"),
        (lambda: crvsim.check(np.ones(10**6), "gamma"), "^a model is a string or a Model, not ndarray"),
        (lambda: crvsim.run(suite=np.ones(3)), "^suite= takes the name of a file"),
        (lambda: crvsim.index("additive", vary=np.ones(3)), "^vary= maps"),
        (lambda: crvsim.predict("gamma"), "as given=, or a number of observations=$"),
    ],
)
def test_errors_speak_of_arguments(call, words):
    with pytest.raises((crvsim.Error, TypeError, ValueError), match=words):
        call()


def test_advice_is_in_python_and_quoted_text_is_left():
    said = '"a --long" in 1--x: say --given-long=false, --header yes, --remainder mean, --columns 2:3 or a larger -n.'
    meant = '"a --long" in 1--x: say given_long=False, header=True, remainder="mean", columns="2:3" or a larger draws=.'
    assert reworded(said) == meant
