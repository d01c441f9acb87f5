"""The flags of each command, for editors and type checkers. Nothing here is read at run time."""

import os
from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias, TypedDict

import numpy as np

from ._arrays import Sample

File: TypeAlias = str | os.PathLike[str]
Columns: TypeAlias = str | Iterable[str | int]
Interval: TypeAlias = str | tuple[float, float]
# Numbers, or a range such as "0:1:11".
Grid: TypeAlias = float | str | Iterable[float]
# The values of each key to sweep.
Vary: TypeAlias = Mapping[str, Grid | Iterable[str]]


class Work(TypedDict, total=False):
    workers: int
    quiet: bool


class Reading(TypedDict, total=False):
    columns: Columns
    header: bool
    footer: bool
    transpose: bool


class Theory(Work, total=False):
    set: Interval
    plot: File


class Drawing(Theory, total=False):
    seed: int | np.random.Generator | None


class Cut(TypedDict, total=False):
    jumps: int
    threshold: float


class Form(Drawing, Cut, total=False):
    """What a sampler writes: the flags of simulate, which check takes too."""

    sets: int | str | Iterable[float]
    path: int
    atoms: bool
    sticks: int
    normalize: bool
    tolerance: float
    remainder: Literal["law", "mean", "drop", "last"]


class Counts(Reading, total=False):
    """A table of counts, and how to read it."""

    given: Sample
    exposure: float | Iterable[float]
    long: bool


class SimulateOptions(Form, Counts, total=False):
    observations: int | Iterable[int]


class PredictOptions(Drawing, Counts, total=False):
    draws: int


class CalibrateOptions(Theory, total=False):
    species: float
    observations: int


class CheckOptions(Form, Reading, total=False):
    level: float
    thin: int | Literal["auto"]
    wide: bool
    given: Sample
    exposure: float | Iterable[float]
    given_columns: Columns
    given_header: bool
    given_footer: bool
    given_transpose: bool
    given_long: bool


class IndexEstimateOptions(Work, Reading, total=False):
    """The flags of index --from."""

    thin: int


class RunOptions(Drawing, Cut, Counts, total=False):
    draws: int
    claim: float
    level: float
    resolution: float


class WassersteinOptions(Work, Reading, total=False):
    order: float
    extended: bool
    other_columns: Columns
    other_header: bool
    other_footer: bool
    other_transpose: bool


class TruncationOptions(Drawing, total=False):
    draws: int
    jumps: Grid
    thresholds: Grid
    tolerance: float
    level: float
    normalize: bool
    observations: int


class ConvergenceOptions(Drawing, total=False):
    draws: Grid
    pooled: Grid
    radii: Grid
    replicates: int


class TightnessOptions(Theory, total=False):
    masses: Grid


class PriorOptions(Theory, total=False):
    prior: str
    index_prior: str
    probabilities: Grid


class BorrowingOptions(Work, Counts, total=False):
    plot: File
    indexes: Grid
    species: float
    observations: int
