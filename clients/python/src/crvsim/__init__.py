"""Simulate completely random vectors, and check samplers and Wasserstein bounds against theory.

Each function runs the command of the same name in the bundled ``validate``.

* A model is a string such as ``"compound:d=3,phi=1"``.
* A sample is an array with a point in each row, a data frame, or the path of a file.
* A keyword is a flag, with ``_`` for ``-``: ``validate COMMAND --help`` lists them.
* A result's attributes are the keys of the command's JSON.
* An error of the command is an `Error` with its message. A failed check is a result.

``seed=`` is a number or a NumPy ``Generator``. Without it `simulate` takes a fresh seed, and
verdicts and studies take 1, so that they repeat.
"""

from ._draws import Draws, TruncationWarning
from ._process import Error
from ._samples import assert_law, check, simulate, wasserstein
from ._theory import calibrate, distance, index, run, study
from .results import (
    Calibration,
    Check,
    ConvergenceRow,
    Distance,
    Index,
    IndexEstimate,
    PriorRow,
    Result,
    Results,
    TightnessRow,
    TruncationRow,
    Unseen,
    Validation,
    Wasserstein,
)

__all__ = [
    "Calibration",
    "Check",
    "ConvergenceRow",
    "Distance",
    "Draws",
    "Error",
    "Index",
    "IndexEstimate",
    "PriorRow",
    "Result",
    "Results",
    "TightnessRow",
    "TruncationRow",
    "TruncationWarning",
    "Unseen",
    "Validation",
    "Wasserstein",
    "assert_law",
    "calibrate",
    "check",
    "distance",
    "index",
    "run",
    "simulate",
    "study",
    "wasserstein",
]
