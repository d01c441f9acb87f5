"""The array that simulate returns."""

from typing import Any

import numpy as np

from ._result import frame


class TruncationWarning(UserWarning):
    """The cut of the series leaves out much of the mass, or keeps very many atoms."""


class Draws(np.ndarray[tuple[int, ...], np.dtype[np.float64]]):
    """An array that knows its ``seed``, its columns' ``names``, and its ``truncation_error``.

    The error is a share of the standard deviation. Slices and copies keep all three, but ``names``
    is None where the columns may have moved, as in a transpose. Arithmetic gives plain arrays and numbers.
    """

    seed: int
    truncation_error: float
    names: tuple[str, ...] | None

    def __array_finalize__(self, source: Any, /) -> None:
        if isinstance(source, Draws):
            vars(self).update(vars(source))
        self.names = None

    def __getitem__(self, key: Any, /) -> Any:
        part: Any = super().__getitem__(key)
        if self.names and isinstance(part, Draws) and part.ndim == 2:
            part.names = selected(self.names, key)
        return part

    def copy(self, order: Any = "C") -> "Draws":
        return as_draws(np.asarray(self).copy(order), self.seed, self.truncation_error, self.names)

    def to_frame(self) -> Any:
        """Return a pandas frame with the columns' names. The numbers of draws, and counts, are integers."""
        table = frame(np.asarray(self), columns=self.names)
        if list(table)[:2] == ["draw", "species"]:
            return table.astype(np.int64)
        return table.astype({"draw": np.int64}) if "draw" in table else table

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return np.asarray(array)[()] if array.ndim == 0 else array

    def __reduce__(self) -> tuple[Any, ...]:
        return as_draws, (np.asarray(self), self.seed, self.truncation_error, self.names)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def selected(names: tuple[str, ...], key: Any) -> tuple[str, ...] | None:
    """Return the names of the columns that an index keeps, if it picks rows and columns apart."""
    rows, columns = key if isinstance(key, tuple) and len(key) == 2 else (key, slice(None))
    if isinstance(rows, tuple) or not all(isinstance(k, slice) or np.ndim(k) == 1 for k in (rows, columns)):
        return None
    return names[columns] if isinstance(columns, slice) else tuple(np.array(names, dtype=object)[columns])


def as_draws(
    rows: np.ndarray[Any, Any], seed: int, truncation_error: float, names: tuple[str, ...] | None = None
) -> Draws:
    draws = rows.view(Draws)
    draws.seed, draws.truncation_error, draws.names = seed, truncation_error, names
    return draws
