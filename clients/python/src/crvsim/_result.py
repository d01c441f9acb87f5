"""What all results share: attributes from JSON keys, a frame, a plot and a readable repr."""

import functools
import inspect
import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, TypeVar, get_args, get_origin, overload

import numpy as np
from numpy.typing import NDArray

from ._keywords import reworded
from ._options import File
from ._plot import Picture, draw

LINE = 100  # characters in a line of a repr
ROWS = 60  # rows of a table in a repr
# The keys whose text may advise a flag.
ADVICE = ("findings", "note", "problem")


class Record(dict[str, Any]):
    """A JSON object with its keys as attributes.

    A subclass declares the keys by annotations. One that the command left out is
    an empty list, None, or NaN if it is declared as a plain float.

    As a dictionary it is its row in a frame, so that ``pandas.DataFrame`` takes a sequence of them.
    """

    _unshown: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, values: Mapping[str, Any]) -> None:
        kind: type = type(self)
        types = declared_keys(kind)
        for key in [*values, *(key for key in types if key not in values)]:
            value = convert(values.get(key), types.get(key))
            if key in ADVICE and value:
                value = reworded(value) if isinstance(value, str) else [reworded(line) for line in value]
            setattr(self, key, value)
        self._stored = values
        super().__init__(with_varied(self, self._row()))

    def __missing__(self, key: str) -> Any:
        return self.to_dict()[key]

    def to_dict(self) -> dict[str, Any]:
        """Return all the keys and their values."""
        return {key: value for key, value in vars(self).items() if not key.startswith("_")}

    def to_frame(self) -> Any:
        """Return a pandas frame of one row, without the bookkeeping."""
        return frame([self])

    def _row(self) -> dict[str, Any]:
        """Return the keys that hold one number or one text, without the bookkeeping."""
        return {
            key: value
            for key, value in self.to_dict().items()
            if key not in self._unshown and not isinstance(value, list | dict | np.ndarray)
        }

    def _shown(self) -> dict[str, Any]:
        return {key: value for key, value in self.to_dict().items() if key not in self._unshown and brief(value)}

    def __repr__(self) -> str:
        shown = self._shown()
        width = max(map(len, shown), default=0) + 4
        lines = [type(self).__name__]
        for key, value in shown.items():
            lines.append(f"  {key}".ljust(width) + describe(value, LINE - width).replace("\n", "\n" + " " * width))
        return "\n".join(lines)


def frame(data: Any, **labels: Any) -> Any:
    """Return a pandas frame. Nothing else in the package needs pandas."""
    import pandas

    return pandas.DataFrame(data, **labels)


@functools.cache
def declared_keys(kind: type) -> dict[str, Any]:
    """Return the type of each key of a kind of record."""
    annotations = [inspect.get_annotations(base) for base in kind.__mro__]
    return {key: hint for found in annotations for key, hint in found.items() if not key.startswith("_")}


def convert(value: Any, hint: Any) -> Any:
    """Give a JSON value its declared type. Infinity comes as the text "Inf"."""
    choices = get_args(hint) or (hint,)
    if hint in (list[float], list[str]):  # these can be long
        return list(map(choices[0], value or []))
    if get_origin(hint) is list:
        return [convert(item, choices[0]) for item in value or []]
    if value is None or get_origin(hint) is dict:
        return math.nan if hint is float else value
    if choices[0] is float or (isinstance(choices[0], type) and issubclass(choices[0], Record)):
        return choices[0](value)
    return value


def brief(value: Any) -> str:
    """Write a value on one line; "" if it is absent."""
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, np.ndarray):
        return f"array of shape {value.shape}"
    if isinstance(value, Record):
        return brief(value._shown())
    if isinstance(value, dict):
        return ", ".join(f"{key} {brief(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(brief, value))
    return "" if value is None else str(value)


def describe(value: Any, width: int) -> str:
    """Write a value on as many lines as it needs."""
    if isinstance(value, list) and isinstance(value[0], Record):
        return table([item._shown() for item in value])
    if isinstance(value, list) and len(value) > ROWS:
        return describe([*value[: ROWS - 1], "..."], width)
    if isinstance(value, list) and any(" " in brief(item) for item in value):
        return "\n".join(describe(item, width) for item in value)
    return textwrap.fill(brief(value), width, break_long_words=False, break_on_hyphens=False, max_lines=20)


def table(rows: Sequence[Mapping[str, Any]]) -> str:
    """Align rows under their keys, with six digits a number."""
    keys = list(dict.fromkeys(key for row in rows for key in row))
    keys.sort(key=lambda key: key == "note")
    cells = [[f"{v:.6g}" if isinstance(v := row.get(key), float) else brief(v) for key in keys] for row in rows]
    widths = [max(map(len, column)) for column in zip(keys, *cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in [keys, *cells])


R_co = TypeVar("R_co", bound=Record, covariant=True)


class Results(Sequence[R_co]):
    """The results of a sweep, a suite or a study.

    ``results[0]`` is the first, and ``results["index"]`` is an array with one key of
    each; a varied key comes first. ``pandas.DataFrame(results)`` is their table. It is true only if each of its results is.
    """

    def __init__(self, results: Iterable[R_co]) -> None:
        self._all = list(results)

    def __len__(self) -> int:
        return len(self._all)

    def __bool__(self) -> bool:
        return bool(self._all) and all(self._all)

    @overload
    def __getitem__(self, key: int) -> R_co: ...
    @overload
    def __getitem__(self, key: slice) -> "Results[R_co]": ...
    @overload
    def __getitem__(self, key: str) -> NDArray[Any]: ...
    def __getitem__(self, key: int | slice | str) -> Any:
        if isinstance(key, str):
            values = [result[key] for result in self._all]
            if all(value is None or isinstance(value, int | float) for value in values):
                return np.array([np.nan if value is None else value for value in values])
            return np.fromiter(values, dtype=object)
        return Results(self._all[key]) if isinstance(key, slice) else self._all[key]

    def to_dicts(self) -> list[dict[str, Any]]:
        """Return a dictionary for each result, with all its keys and the varied ones."""
        return [with_varied(result, result.to_dict()) for result in self._all]

    def to_frame(self) -> Any:
        """Return a pandas frame with a row for each result, without the bookkeeping."""
        return frame(self._all)

    def plot(self, file: File | None = None) -> Picture | None:
        """Draw the command's plot in an .svg, .png or .pdf file. With no file, return it for a notebook to show."""
        return draw((result._stored for result in self._all), file)

    def __repr__(self) -> str:
        rows = [with_varied(result, result._shown()) for result in self._all[:ROWS]]
        # What all rows share stands above the table. Lists, and models that only repeat a varied key, are left out.
        shared = {
            key: value
            for key, value in (rows[0] if rows[1:] else {}).items()
            if all(row.get(key) == value for row in rows)
        }
        spelled_out = (
            {"model", "other"}
            if any(getattr(r, "vary", None) or getattr(r, "name", None) for r in self._all)
            else set()
        )
        body = [
            {key: v for key, v in row.items() if key not in {*shared, *spelled_out} and not isinstance(v, list)}
            for row in rows
        ]
        title = f"{len(self)} results" + (f", of which the first {ROWS} are shown" if len(self) > ROWS else "")
        return "\n".join([title, *(f"{key}: {brief(value)}" for key, value in shared.items()), table(body)])


def with_varied(result: Record, values: dict[str, Any]) -> dict[str, Any]:
    """Put the keys that a sweep varied before the values."""
    varied = getattr(result, "vary", None) or {}
    return {**varied, **{key: value for key, value in values.items() if key != "vary" and key not in varied}}
