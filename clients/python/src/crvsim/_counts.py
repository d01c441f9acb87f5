"""Passes a table of counts to the command as a file. The command finds its layout."""

import csv
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import ROW_NAMES, floats, frame_columns, write_npy
from ._keywords import is_number

Column = tuple[str, NDArray[Any]]

# The file's name, as titles and errors show it.
NAME = "counts"


def with_counts(options: Mapping[str, Any], folder: str, prefix: str = "") -> dict[str, Any]:
    """Return the options with ``given`` as a file. The keywords for reading it start with the prefix."""
    given, path = options.get("given"), Path(folder, NAME)
    if given is None or isinstance(given, str | os.PathLike):
        return dict(options)
    is_series = hasattr(given, "to_frame") and getattr(given, "ndim", 0) == 1 and not isinstance(given, np.ndarray)
    if is_series:
        given = given.to_frame("count" if given.name is None else given.name)
    columns = frame_columns(given)
    if columns is None:
        return {**options, "given": write_npy(bare_counts(given), path)}
    labels = index_columns(given)
    if labels and names_species(given.index, columns) and options.get(prefix + "transpose") is None:
        options = {**options, prefix + "transpose": False}
    # Positions in columns= do not count the row names, which then come last.
    if options.get(prefix + "columns") is not None and not options.get(prefix + "transpose"):
        columns += [(name or ROW_NAMES, values) for name, values in labels]
    else:
        columns = labels + columns
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(name for name, _ in columns)
        writer.writerows(zip(*(cells(values) for _, values in columns), strict=True))
    return {**options, "given": path, prefix + "header": True}


def names_species(index: Any, columns: list[Column]) -> bool:
    """Report whether an index of text with no heading stands beside numbers alone, and so names the species.

    Fewer rows than columns may be a row for each group: that doubt is left to the command.
    """
    numbers_alone = all(values.dtype.kind in "iuf" for _, values in columns)
    return numbers_alone and not index.name and index.inferred_type == "string" and len(index) >= len(columns)


def bare_counts(given: Any) -> NDArray[np.float64]:
    wanted = "given= takes a data frame, an array of counts or the name of a file"
    try:
        table = floats(given)
    except (TypeError, ValueError) as cause:
        raise TypeError(f"{wanted}: {cause}") from None
    if table.ndim == 0:
        raise TypeError(f"{wanted}, not {type(given).__name__}")
    return table


def index_columns(frame: Any) -> list[Column]:
    """Return the levels of a pandas index, unless it only counts the rows."""
    index = getattr(frame, "index", None)
    if index is None or not hasattr(index, "get_level_values"):
        return []
    levels = [(str(name or ""), np.asarray(index.get_level_values(k))) for k, name in enumerate(index.names)]
    if len(levels) > 1:
        return levels
    name, labels = levels[0]
    if not name and labels.dtype.kind in "iu" and np.array_equal(labels, np.arange(len(labels))):
        return []
    # Under most headings, numbers would be read as counts. Under none they are names.
    if name not in ("species", "group") and any(is_number(str(label)) for label in labels.tolist()):
        name = ""
    return [(name, labels)]


def cells(values: NDArray[Any]) -> list[Any]:
    """Return numbers and text, and None for what pandas marks as missing."""
    if values.dtype.kind in "SMm":
        values = values.astype(str)
    items: list[Any] = values.tolist()
    if values.dtype.kind == "O" and set(map(type, items)) != {str}:
        return [None if type(item).__name__ in ("NAType", "NaTType") else item for item in items]
    return items
