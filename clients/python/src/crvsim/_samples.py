"""The commands that take or give samples."""

import json
import re
import warnings
from pathlib import Path
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Sample, scratch, store
from ._counts import with_counts
from ._draws import Draws, TruncationWarning, as_draws
from ._keywords import flags, model_word, reworded
from ._model import ModelLike
from ._options import CheckOptions, SimulateOptions, WassersteinOptions
from ._process import WARNING, Error, execute, records
from .results import Validation, Wasserstein

# The two lines with which simulate ends its notes.
SEED_AND_ERROR = re.compile(r", seed (\d+): .*\ntruncation error \(root mean square\): (?:at most )?(\S+)")


def simulate(model: ModelLike, draws: int | None = None, **options: Unpack[SimulateOptions]) -> Draws:
    """Draw from a model, and return an array with a row for each draw (1000 by default).

    With ``sets=`` or ``path=``, a row has the d coordinates of each set in turn.
    With ``atoms=True``, a row is one atom: the number of its draw, its location,
    and its d jumps. With ``given=``, a table of counts as for `predict`, the draws are
    of the posterior. With ``observations=``, a draw is a table of counts.

    ``seed`` is None for a fresh one, a number, or a ``Generator`` to take one from.
    The array has the attributes ``seed``, ``truncation_error`` and ``names``, and
    ``to_frame()``. Atoms that lack much of the mass give a `TruncationWarning`.

    >>> simulate("additive:d=3,z=0.5", 10_000, seed=7).shape
    (10000, 3)
    """
    with scratch() as folder:
        path, header = Path(folder, "draws.npy"), Path(folder, "names.json")
        given = flags(with_counts({"draws": draws, **options, "quiet": None}, folder))  # the notes are needed
        words = [f"--out={path}", f"--names={header}", *given, "--", model_word(model)]
        _, notes = execute(["simulate"], words, quiet=options.get("quiet"), folder=folder)
        rows, names = np.load(path), tuple(json.loads(header.read_bytes()))
    found = SEED_AND_ERROR.search(notes)
    if not found:
        raise Error(f"validate reported no seed and truncation error\n{notes}")
    for line in notes.splitlines():
        if line.startswith(WARNING):
            warnings.warn(reworded(line.removeprefix(WARNING).strip()), TruncationWarning, stacklevel=2)
    return as_draws(rows, int(found[1]), float(found[2]), names)


def check(model: ModelLike, draws: Sample, **options: Unpack[CheckOptions]) -> Validation:
    """Test whether the rows of a sample are independent draws of a model.

    For atoms, sets or normalised weights, give the keywords that `simulate` would
    take to make them; ``wide=True`` takes a draw's atoms side by side. With ``given=`` the rows
    are posterior draws, and ``thin="auto"`` thins a chain. The result is true only if its verdict is "pass".

    >>> check("gamma:mass=2", np.random.default_rng(1).gamma(2, size=20_000)).verdict
    'pass'
    """
    names = draws.names if isinstance(draws, Draws) and options.get("given") is not None else None
    if names and len(set(names)) == len(names):  # posterior weights are found by their names
        draws = dict(zip(names, np.asarray(draws).T, strict=True))
    with scratch() as folder:
        file, _ = store(draws, Path(folder, "draws.npy"))
        given = with_counts(options, folder, prefix="given_")
        return Validation(records(["check"], [model_word(model), file], given, folder)[0])


def assert_law(model: ModelLike, draws: Sample, **options: Unpack[CheckOptions]) -> Validation:
    """Raise AssertionError, with the findings, unless `check` passes.

    Too few draws also fail. A correct sampler fails with a chance of at most ``level``, 1e-6 by default.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    result = check(model, draws, **options)
    if not result:
        raise AssertionError(f"the draws do not pass as {model}: the verdict is {result.verdict}\n{result!r}")
    return result


def wasserstein(
    first: Sample,
    second: Sample,
    *,
    weights: str | int | ArrayLike | None = None,
    other_weights: str | int | ArrayLike | None = None,
    plan: bool = False,
    potentials: bool = False,
    **options: Unpack[WassersteinOptions],
) -> Wasserstein:
    """Compute the exact Wasserstein distance between two samples.

    ``weights`` is an array for the first sample, or a column of both.
    ``other_weights`` is either of those for the second sample.
    ``plan=True`` and ``potentials=True`` add those arrays to the result.

    >>> wasserstein([0.0, 1.0], [2.0, 3.0], order=1).distance
    2.0
    """
    with scratch() as folder:
        file, column = store(first, Path(folder, "first.npy"), weights)
        other_file, other_column = store(second, Path(folder, "second.npy"), other_weights)
        if column and other_weights is None:
            other_column = "none"
        wanted = {"plan": plan, "potentials": potentials}
        outputs = {name: Path(folder, f"{name}.npy") for name, yes in wanted.items() if yes}
        given = {"weights": column or weights, "other_weights": other_column or other_weights, **outputs, **options}
        record = records(["wasserstein"], [file, other_file], given, folder)[0]
        return Wasserstein(record | {name: np.load(path) for name, path in outputs.items()})
