"""Tables of counts, in each form that given= takes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import crvsim

PRIOR = crvsim.Model("hierarchical", alpha=2, mass=3)
TREES = pd.DataFrame(
    {"north": [12, 5, 0, 1, 1], "south": [3, 0, 7, 1, 0]},
    index=pd.Index(["oak", "ash", "elm", "yew", "fir"], name="species"),
)
CELLS = TREES.reset_index().melt("species", var_name="group", value_name="count")
SIGHTINGS = CELLS.loc[CELLS.index.repeat(CELLS["count"]), ["group", "species"]]
NAMES = [
    "a,b",
    'say "hi"',
    "x;y|z\tw",
    "=1+1",
    "# é 树",
    "NA",
    "007",
    "it's",
    "--long",
    "two\nlines",
    "a\\b",
    "a  b",
    "%",
]


def test_independent_groups_follow_the_chinese_restaurant():
    counts = TREES.drop(["oak", "yew"])
    chances = crvsim.predict("independent:mass=2", given=counts).to_frame()
    expected = pd.concat([counts, pd.DataFrame(2, ["(new)"], counts.columns)]) / (counts.sum() + 2)
    pd.testing.assert_frame_equal(chances, expected.rename_axis("species"), atol=1e-6)


@pytest.mark.parametrize(
    ("given", "options"),
    [
        (TREES, {}),
        (TREES.astype(float).rename_axis(None), {}),
        (TREES.astype("Int64").rename_axis("tree"), {}),
        (TREES.reset_index(), {}),
        (TREES.reset_index().iloc[::-1], {}),
        (TREES.reset_index().to_dict("list"), {}),
        (TREES.T, {"transpose": True}),
        (TREES.assign(height=9), {"columns": [1, 2]}),
        (CELLS, {}),
        (CELLS[CELLS["count"] > 0].astype({"species": "category"}), {}),
        (SIGHTINGS, {}),
        (SIGHTINGS.value_counts(), {}),
        (pd.crosstab(SIGHTINGS["species"].to_numpy(), SIGHTINGS["group"].to_numpy()), {}),
    ],
)
def test_a_frame_is_read_as_its_file(given, options):
    TREES.to_csv("trees.csv")
    expected = crvsim.predict(PRIOR, given=Path("trees.csv")).to_frame()
    found = crvsim.predict(PRIOR, given=given, **options).to_frame()
    pd.testing.assert_frame_equal(found, expected, check_like=True, atol=2e-6)


def test_an_array_and_numbered_species():
    expected = crvsim.predict(PRIOR, given=TREES).chances
    assert crvsim.predict(PRIOR, given=TREES.to_numpy()).chances == expected
    assert crvsim.predict(PRIOR, given=pd.DataFrame(TREES.to_numpy())).chances == expected
    for heading in (None, "species", "code"):
        numbered = TREES.set_axis(pd.Index([11, 7, 30, 4, 5], name=heading)).set_axis([2019, 2020], axis=1)
        for options in ({}, {"columns": [1, 2]}):
            found = crvsim.predict(PRIOR, given=numbered, **options)
            assert (found.species, found.groups) == (["11", "7", "30", "4", "5"], ["2019", "2020"])
            assert found.chances == expected


@pytest.mark.parametrize("name", NAMES)
def test_names_survive(name):
    counts = TREES.rename(index={"oak": name}, columns={"south": name})
    cells = CELLS.replace({"oak": name, "south": name})
    for given in (counts, cells):
        found = crvsim.predict(PRIOR, given=given)
        assert (found.species, found.groups) == (list(counts.index), ["north", name])
    assert crvsim.simulate(PRIOR, 1, given=counts).names[:2] == (f"{name}_north", f"{name}_{name}")


@pytest.mark.parametrize(
    ("given", "error", "words"),
    [
        (TREES - 1, crvsim.Error, "^counts: row 2.*south"),
        (TREES.astype("Int64").replace(7, pd.NA), crvsim.Error, "row 3"),
        (SIGHTINGS.astype("string").replace("elm", pd.NA), crvsim.Error, "empty"),
        (SIGHTINGS.replace("elm", np.nan), crvsim.Error, "missing"),
        (TREES.T.rename_axis("site"), crvsim.Error, "transpose=False"),
        (TREES[:0], crvsim.Error, "no rows"),
        (3, TypeError, "given= takes"),
        ([["oak", 1]], TypeError, "given= takes"),
    ],
)
def test_bad_counts(given, error, words):
    with pytest.raises(error, match=words):
        crvsim.predict(PRIOR, given=given)


def test_posterior_draws_are_named_and_checked():
    draws = crvsim.simulate(PRIOR, 20_000, given=TREES, seed=1)
    means = draws.to_frame().mean()
    chances = crvsim.predict(PRIOR, given=TREES).to_frame().rename(index={"(new)": "unseen"})
    for (species, group), chance in chances.stack().items():
        assert means[f"{species}_{group}"] == pytest.approx(chance, abs=0.005)  # six standard errors
    crvsim.assert_law(PRIOR, draws.to_frame(), given=TREES.T, given_transpose=True, thin="auto")
    assert crvsim.check(PRIOR, draws, given=2 * TREES).verdict == "fail"
    with pytest.raises(crvsim.Error, match="given_transpose="):
        crvsim.check(PRIOR, draws, given=TREES.T)
    assert crvsim.run(PRIOR, given=TREES)


def test_forecasts_and_tables():
    mass = crvsim.calibrate("dirichlet", species=5, observations=20).value
    assert sum(mass / (mass + k) for k in range(20)) == pytest.approx(5)
    forecast = crvsim.predict(crvsim.Model("dirichlet", mass=mass), observations=20)
    assert forecast.to_frame()["new_species"].tolist() == pytest.approx([5])
    table = crvsim.simulate(PRIOR, given=TREES, observations=[7, 4], seed=1).to_frame()
    assert list(table) == ["draw", "species", "north", "south"]
    assert table[["north", "south"]].sum().tolist() == [7, 4]
    assert set(table.dtypes) == {np.dtype(np.int64)}
    assert crvsim.predict(PRIOR, given=TREES, exposure=[2, 0.5]).exposure == [2, 0.5]


def test_borrowing():
    rows = crvsim.study("borrowing", ["additive", crvsim.Model("compound")], given=TREES, indexes=[0.2, 0.8])
    table = pd.DataFrame(rows)
    assert " ".join(table) == "family model index log_evidence evidence_error group new borrowed error note"
    assert table["family"].tolist() == 4 * ["additive"] + 4 * ["compound"]
    chances = crvsim.predict(rows[7].model, given=TREES).to_frame()["south"]
    assert rows[7].borrowed == pytest.approx(chances[["ash", "fir"]].sum(), abs=1e-5)
    assert "compound" in rows.plot().svg


def test_an_index_of_names_says_which_are_the_groups():
    three = TREES.assign(west=[2, 2, 0, 5, 0]).rename_axis(None)
    assert crvsim.predict(PRIOR, given=three).groups == ["north", "south", "west"]
    with pytest.raises(crvsim.Error, match="transpose"):
        crvsim.predict(PRIOR, given=three.T)
    with pytest.raises(crvsim.Error, match="columns="):
        crvsim.predict(PRIOR, given=three.rename(columns={"west": "id"}))


def test_named_draws_are_checked_in_any_order():
    counts = TREES.drop(["oak", "yew"])
    draws = crvsim.simulate("independent:mass=2", 1000, given=counts, seed=1)[:, ::-1]
    assert crvsim.check("independent:mass=2", draws, given=counts).verdict == "pass"
    assert crvsim.check("independent:mass=2", np.asarray(draws), given=counts).verdict == "fail"
