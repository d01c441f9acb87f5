"""Simulate completely random vectors, and check samplers and Wasserstein bounds against theory.

Each function runs the command of the same name in the bundled ``validate``.

* A model is a string such as ``"compound:d=3,phi=1"``, or ``Model("compound", d=3, phi=1)``.
* A sample is an array with a point in each row, a data frame, or the path of a file. So is ``given=``, a table of counts.
* A keyword is a flag, with ``_`` for ``-``: ``validate COMMAND --help`` lists them.
* A result's attributes are the keys of the command's JSON. ``to_frame()`` gives a pandas frame, and ``plot()`` a picture.
* An error of the command is an `Error` with its message. A failed check is a result.

``seed=`` is a number or a NumPy ``Generator``. Without it `simulate` takes a fresh seed, and
verdicts and studies take 1, so that they repeat.
"""

from ._draws import Draws, TruncationWarning
from ._model import Model
from ._plot import Picture
from ._process import Error
from ._samples import assert_law, check, simulate, wasserstein
from ._theory import calibrate, distance, index, predict, run, study
from .results import (
    BorrowingRow,
    Calibration,
    Check,
    ConvergenceRow,
    Distance,
    Forecast,
    Index,
    IndexEstimate,
    Prediction,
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
    "BorrowingRow",
    "Calibration",
    "Check",
    "ConvergenceRow",
    "Distance",
    "Draws",
    "Error",
    "Forecast",
    "Index",
    "IndexEstimate",
    "Model",
    "Picture",
    "Prediction",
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
    "predict",
    "run",
    "simulate",
    "study",
    "wasserstein",
]
