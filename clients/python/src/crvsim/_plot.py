"""Has the command draw stored results, with nothing computed again."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ._arrays import scratch
from ._keywords import flags
from ._options import File
from ._process import execute


class Picture:
    """A plot, which shows in a notebook. ``svg`` is its text."""

    def __init__(self, svg: str) -> None:
        self.svg = svg

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<a plot, which shows in a notebook; elsewhere, give plot() the name of a file>"


def draw(stored: Iterable[Mapping[str, Any]], file: File | None) -> Picture | None:
    """Draw the command's JSON objects in a file, or else return their picture."""
    with scratch() as folder:
        source, image = Path(folder, "results.json"), Path(folder, "plot.svg")
        source.write_text("".join(json.dumps(values) + "\n" for values in stored), encoding="utf-8")
        options = {"plot": image if file is None else file, "partial": True}  # a slice is partial
        execute(["report"], ["--format=json", *flags(options), str(source)], quiet=True, folder=folder)
        return Picture(image.read_text(encoding="utf-8")) if file is None else None
