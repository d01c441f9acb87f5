"""The declared keywords and keys must be those of the command."""

import inspect
import re
import subprocess
from pathlib import Path
from typing import get_overloads

import pytest

import crvsim
from crvsim._process import program
from crvsim._result import declared_keys

NOT_OFFERED = {"help", "out", "format", "resume", "shard", "from", "names"}
POSITIONAL = {"model", "other", "kind", "first", "second", "options"}


def keywords(function):
    signature = inspect.signature(function)
    (options,) = signature.parameters["options"].annotation.__args__
    return (set(signature.parameters) - POSITIONAL) | set(options.__annotations__)


def flags_of(*command):
    text = subprocess.check_output([program(), *command, "--help"], encoding="utf-8").partition("\nFlags:")[2]
    return {name.replace("-", "_") for name in re.findall(r"^ +(?:-\w, )?--([\w-]+)", text, re.M)} - NOT_OFFERED


@pytest.mark.parametrize(
    "name", ["simulate", "index", "distance", "calibrate", "run", "predict", "check", "wasserstein"]
)
def test_keywords_of_a_command(name):
    function = getattr(crvsim, name)
    declared = set().union(*map(keywords, get_overloads(function) or [function]))
    assert declared - {"check": {"draws"}, "index": {"atoms"}}.get(name, set()) == flags_of(name)


@pytest.mark.parametrize("variant", get_overloads(crvsim.study))
def test_keywords_of_a_study(variant):
    (kind,) = variant.__annotations__["kind"].__args__
    assert keywords(variant) == flags_of("study", kind)


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        (crvsim.Index, "index additive:z=0.5"),
        (crvsim.IndexEstimate, "index --from atoms.csv"),
        (crvsim.Distance, "distance additive:z=0.5"),
        (crvsim.Calibration, "calibrate additive --index 0.5"),
        (crvsim.Validation, "run additive:z=0.5 -n 100"),
        (crvsim.Validation, "check additive:z=0.5 atoms.csv --columns x1,x2"),
        (crvsim.Wasserstein, "wasserstein atoms.csv atoms.csv"),
        (crvsim.TruncationRow, "study truncation gamma --jumps 2 -n 100"),
        (crvsim.ConvergenceRow, "study convergence additive:z=0.5 -n 20 --pooled 20 --radii 1 --replicates 2"),
        (crvsim.TightnessRow, "study tightness independent --masses 1"),
        (crvsim.Prediction, "predict additive:z=0.5 --given counts.csv --exposure 1"),
        (crvsim.Forecast, "predict gamma --observations 5"),
        (crvsim.BorrowingRow, "study borrowing additive --given counts.csv --indexes 0.5"),
        (crvsim.PriorRow, "study prior additive --prior uniform(0,1)"),
    ],
)
def test_keys_of_a_result(kind, line):
    Path("counts.csv").write_text("species,north,south\noak,3,1\nash,0,2\n")
    subprocess.run([program(), "simulate", "additive:z=0.5", "--atoms", "-n", "30", "--out", "atoms.csv"], check=True)
    done = subprocess.run([program(), *line.split(), "--format", "csv"], capture_output=True, encoding="utf-8")
    assert done.stdout, done.stderr
    assert set(done.stdout.partition("\n")[0].split(",")) <= set(declared_keys(kind))
