"""The array that simulate returns."""

from typing import Any

import numpy as np


class TruncationWarning(UserWarning):
    """The cut of the series leaves out much of the mass, or keeps very many atoms."""


class Draws(np.ndarray[tuple[int, ...], np.dtype[np.float64]]):
    """An array that knows its ``seed``, and its ``truncation_error`` as a share of the standard deviation.

    Slices and copies keep both. Arithmetic gives plain arrays and numbers.
    """

    seed: int
    truncation_error: float

    def __array_finalize__(self, source: Any, /) -> None:
        if isinstance(source, Draws):
            vars(self).update(vars(source))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return np.asarray(array)[()] if array.ndim == 0 else array

    def __reduce__(self) -> tuple[Any, ...]:
        return as_draws, (np.asarray(self), self.seed, self.truncation_error)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def as_draws(rows: np.ndarray[Any, Any], seed: int, truncation_error: float) -> Draws:
    draws = rows.view(Draws)
    draws.seed, draws.truncation_error = seed, truncation_error
    return draws
