"""Passes samples to the command as files: .npy if they hold only numbers, and otherwise CSV."""

import csv
import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]

# The command takes no column for a coordinate if its name ends in two underscores.
ROW_NAMES = "row_name__"
WEIGHTS = "(weights)"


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
    columns = named_columns(sample)
    if columns is None:
        table = floats(sample)
        if weights is None:
            return write_npy(table, path), None
        table = np.column_stack([table, weights_for(len(table), weights)])
        return write_npy(table, path), str(table.shape[1])
    if weights is not None:
        columns.append((WEIGHTS, weights_for(len(columns[0][1]), weights)))
    names = [name for name, _ in columns]
    if all(values.dtype.kind in "fiu" for _, values in columns):
        table = np.ascontiguousarray(np.column_stack([floats(values) for _, values in columns]))
        file = write_npy(table.view({"names": names, "formats": [np.float64] * len(names)})[:, 0], path)
    else:
        file = write_csv(names, [values for _, values in columns], path.with_suffix(".csv"))
    return file, None if weights is None else WEIGHTS


def named_columns(sample: Any) -> list[tuple[str, NDArray[Any]]] | None:
    """Return frame_columns and any row names. Those come last, and so move no position."""
    columns = frame_columns(sample)
    index = getattr(sample, "index", None)
    if columns and getattr(index, "inferred_type", None) in ("string", "categorical", "mixed", "mixed-integer"):
        columns.append((ROW_NAMES, np.asarray(index)))
    return columns


def frame_columns(sample: Any) -> list[tuple[str, NDArray[Any]]] | None:
    """Return all the columns of a frame, or None for a bare array."""
    if isinstance(sample, Mapping):
        keys = list(sample)
    elif isinstance(sample, np.ndarray) and sample.dtype.names:
        keys = list(sample.dtype.names)
    elif hasattr(sample, "columns"):
        keys = list(sample.columns)
    else:
        return None
    if len({str(key) for key in keys}) < len(keys):
        raise ValueError("several columns of the frame have the same name")
    columns = [(str(key), np.asanyarray(sample[key])) for key in keys]
    if not columns or any(values.ndim != 1 or values.shape != columns[0][1].shape for _, values in columns):
        raise ValueError("a frame must have columns of equal length, with one value a row")
    return columns


def weights_for(rows: int, weights: ArrayLike) -> Floats:
    column = floats(weights)
    if column.shape != (rows,):
        raise ValueError(f"{rows} rows need as many weights, not an array of shape {column.shape}")
    return column


def write_npy(table: NDArray[Any], path: Path) -> str:
    if not table.flags.forc:
        table = np.ascontiguousarray(table)  # NumPy writes a strided array a number at a time
    with path.open("wb") as file:
        np.lib.format.write_array(file, table, version=(3, 0))
    return str(path)


def write_csv(names: list[str], columns: list[NDArray[Any]], path: Path) -> str:
    """Write every cell, with every digit. The quotes mark the names as a header, even if they are numbers."""
    cells = [map(str, (values.astype(str) if values.dtype.kind in "SMm" else values).tolist()) for values in columns]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerow(names)
        csv.writer(file).writerows(zip(*cells, strict=True))
    return str(path)


def floats(values: Any) -> Floats:
    """Convert to float64, without silently losing a mask or an imaginary part."""
    array = np.asanyarray(values)
    if array.dtype.kind in "cmM":
        raise TypeError(f"a sample holds real numbers, not {array.dtype}")
    array = array.astype(np.float64, copy=False)
    return np.asarray(array.filled(np.nan) if hasattr(array, "filled") else array)
