"""The commands that take models. With ``vary``, each does a whole sweep in one process."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar, Unpack, overload

from ._arrays import Sample, scratch, store
from ._options import (
    CalibrateOptions,
    ConvergenceOptions,
    File,
    IndexEstimateOptions,
    PriorOptions,
    RunOptions,
    Theory,
    TightnessOptions,
    TruncationOptions,
    Vary,
)
from ._process import records
from .results import (
    Calibration,
    ConvergenceRow,
    Distance,
    Index,
    IndexEstimate,
    PriorRow,
    Result,
    Results,
    TightnessRow,
    TruncationRow,
    Validation,
)

R = TypeVar("R", bound=Result)

STUDIES: dict[str, type[Result]] = {
    "truncation": TruncationRow,
    "convergence": ConvergenceRow,
    "tightness": TightnessRow,
    "prior": PriorRow,
}


def sweep(kind: type[R], command: str, models: list[str | None], options: Mapping[str, Any]) -> R | Results[R]:
    """Return one result, or all those of a sweep. A list for the order or the index makes a sweep too."""
    lists = {key: values for key, values in options.items() if key in ("order", "index") and is_list(values)}
    vary = {**(options.get("vary") or {}), **lists}
    given = {**options, **dict.fromkeys(lists), "vary": vary}
    results = Results(map(kind, records([command], models, given)))
    return results if vary or models[0] is None else results[0]


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0


@overload
def index(model: str, **options: Unpack[Theory]) -> Index: ...
@overload
def index(model: str, *, vary: Vary, **options: Unpack[Theory]) -> Results[Index]: ...
@overload
def index(*, atoms: Sample, **options: Unpack[IndexEstimateOptions]) -> IndexEstimate: ...
def index(model: str | None = None, *, atoms: Sample | None = None, **options: Any) -> object:
    """Compute a model's index of dependence, or estimate it from a sampler's atoms.

    The rows of ``atoms`` are those of ``simulate(..., atoms=True)``.

    >>> round(index("additive:d=2,z=0.5").index, 6)
    0.558681
    >>> index("additive:d=2", vary={"z": [0, 0.5, 1]})["index"].round(3).tolist()
    [0.0, 0.559, 1.0]
    """
    if atoms is None:
        return sweep(Index, "index", [model], options)
    with scratch() as folder:
        file, _ = store(atoms, Path(folder, "atoms.npy"))
        return IndexEstimate(records(["index"], [model], {"from": file, **options}, folder)[0])


@overload
def distance(model: str, other: str | None = None, *, order: float = 2, **options: Unpack[Theory]) -> Distance: ...
@overload
def distance(
    model: str,
    other: str | None = None,
    *,
    order: float | Iterable[float] = 2,
    vary: Vary = ...,
    **options: Unpack[Theory],
) -> Results[Distance]: ...
def distance(model: str, other: str | None = None, **options: Any) -> object:
    """Compute the extended distance W* between two models, and the bounds on their Wasserstein distance.

    The other model is by default the comonotone vector with the first one's marginals.
    """
    return sweep(Distance, "distance", [model, other], options)


@overload
def calibrate(
    model: str, other: str | None = None, *, index: float = ..., **options: Unpack[CalibrateOptions]
) -> Calibration: ...
@overload
def calibrate(
    model: str,
    other: str | None = None,
    *,
    index: float | Iterable[float] = ...,
    vary: Vary = ...,
    **options: Unpack[CalibrateOptions],
) -> Results[Calibration]: ...
def calibrate(model: str, other: str | None = None, **options: Any) -> object:
    """Find the parameter, left out of the model, that gives an ``index`` or that of the other model.

    >>> round(calibrate("compound:d=3", index=0.5).value, 4)
    0.793
    """
    return sweep(Calibration, "calibrate", [model, other], options)


@overload
def run(model: str, other: str | None = None, *, order: float = 2, **options: Unpack[RunOptions]) -> Validation: ...
@overload
def run(
    model: str,
    other: str | None = None,
    *,
    order: float | Iterable[float] = 2,
    vary: Vary = ...,
    **options: Unpack[RunOptions],
) -> Results[Validation]: ...
@overload
def run(*, suite: File = ..., **options: Unpack[RunOptions]) -> Results[Validation]: ...
def run(model: str | None = None, other: str | None = None, **options: Any) -> object:
    """Validate the theory for two models against simulation; with no model, a suite or the built-in one.

    The result is true only if every verdict is "pass".
    """
    return sweep(Validation, "run", [model, other], options)


@overload
def study(kind: Literal["truncation"], model: str, **options: Unpack[TruncationOptions]) -> Results[TruncationRow]: ...
@overload
def study(
    kind: Literal["convergence"], model: str, **options: Unpack[ConvergenceOptions]
) -> Results[ConvergenceRow]: ...
@overload
def study(kind: Literal["tightness"], model: str, **options: Unpack[TightnessOptions]) -> Results[TightnessRow]: ...
@overload
def study(kind: Literal["prior"], model: str, **options: Unpack[PriorOptions]) -> Results[PriorRow]: ...
def study(kind: str, model: str, **options: Any) -> object:
    """Run a study of a model, and return its table: "truncation", "convergence", "tightness" or "prior"."""
    if kind not in STUDIES:
        raise ValueError(f"{kind!r} is not a kind of study: give one of {', '.join(STUDIES)}")
    return Results(map(STUDIES[kind], records(["study", kind], [model], options)))
