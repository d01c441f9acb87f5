"""Passes samples to the command as .npy files."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]


class Frame(Protocol):
    """A data frame, as of pandas or Polars."""

    @property
    def columns(self) -> Iterable[Any]: ...

    def __getitem__(self, name: Any, /) -> Any: ...


Sample: TypeAlias = ArrayLike | Frame | Mapping[str, ArrayLike] | os.PathLike[str]


def scratch() -> tempfile.TemporaryDirectory[str]:
    """Return a folder that goes away with its with-block."""
    return tempfile.TemporaryDirectory(prefix="crvsim-")


def store(sample: Any, path: Path, weights: Any = None) -> tuple[str, str | None]:
    """Write a sample to path, unless it is already a file.

    Return the file to read, and the column that holds the weights if they were given as an array.
    """
    if np.ndim(weights) == 0:
        weights = None
    if isinstance(sample, str | os.PathLike):
        if weights is not None:
            raise TypeError("the weights of a file must be one of its columns")
        return os.fsdecode(sample), None
    names, table = tabulate(sample)
    if weights is not None:
        column = floats(weights)
        if column.shape != table.shape[:1]:
            raise ValueError(f"{len(table)} rows need as many weights, not an array of shape {column.shape}")
        table = np.column_stack([table, column])
        names = names and [*names, "(weights)"]
    if names:
        table = np.ascontiguousarray(table).view([(name, np.float64) for name in names])[:, 0]
    elif not table.flags.forc:
        table = np.ascontiguousarray(table)  # NumPy writes a strided array a number at a time
    with path.open("wb") as file:
        np.lib.format.write_array(file, table, version=(3, 0))
    if weights is None:
        return str(path), None
    return str(path), names[-1] if names else str(table.shape[1])


def tabulate(sample: Any) -> tuple[list[str], Floats]:
    """Return a sample's numbers, and the names of its columns if it has any. Columns of text are left out."""
    if isinstance(sample, Mapping):
        keys = list(sample)
    elif isinstance(sample, np.ndarray) and sample.dtype.names:
        keys = list(sample.dtype.names)
    elif hasattr(sample, "columns"):
        keys = list(sample.columns)
    else:
        return [], floats(sample)
    if len({str(key) for key in keys}) < len(keys):
        raise ValueError("several columns of the sample have the same name")
    columns = {str(key): floats(sample[key]) for key in keys if holds_numbers(sample[key])}
    if not columns:
        raise ValueError("the sample has no column of numbers")
    if any(column.ndim != 1 for column in columns.values()):
        raise ValueError("each named column of the sample must hold one number a row")
    return list(columns), np.column_stack(list(columns.values()))


def holds_numbers(column: ArrayLike) -> bool:
    """Tell numbers from labels. A column with some of each counts, so that its labels are an error."""
    values = np.asarray(column)
    if values.dtype.kind != "O":
        return values.dtype.kind in "fiuc"
    return any(is_number(value) for value in values.flat)


def is_number(value: Any) -> bool:
    """Tell whether a value is a number other than NaN, which also marks a missing label."""
    return (isinstance(value, Real) or hasattr(value, "as_integer_ratio")) and not np.isnan(float(value))


def floats(values: Any) -> Floats:
    """Convert to float64, without silently losing a mask or an imaginary part."""
    array = np.asanyarray(values)
    if array.dtype.kind in "cmM":
        raise TypeError(f"a sample holds real numbers, not {array.dtype}")
    array = array.astype(np.float64, copy=False)
    return np.asarray(array.filled(np.nan) if hasattr(array, "filled") else array)
