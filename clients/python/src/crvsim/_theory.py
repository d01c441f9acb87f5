"""The commands that take models. With ``vary``, each does a whole sweep in one process."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar, Unpack, overload

from ._arrays import Sample, scratch, store
from ._counts import with_counts
from ._keywords import model_word, varied
from ._model import ModelLike
from ._options import (
    BorrowingOptions,
    CalibrateOptions,
    ConvergenceOptions,
    File,
    IndexEstimateOptions,
    PredictOptions,
    PriorOptions,
    RunOptions,
    Theory,
    TightnessOptions,
    TruncationOptions,
    Vary,
)
from ._process import records
from .results import (
    BorrowingRow,
    Calibration,
    ConvergenceRow,
    Distance,
    Forecast,
    Index,
    IndexEstimate,
    Prediction,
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
    "borrowing": BorrowingRow,
}


def compute(kind: type[R], command: list[str], models: Iterable[object], options: Mapping[str, Any]) -> Results[R]:
    words = [model_word(model) for model in models if model is not None]
    with scratch() as folder:
        return Results(map(kind, records(command, words, with_counts(options, folder), folder)))


def sweep(kind: type[R], command: str, models: list[ModelLike | None], options: Mapping[str, Any]) -> R | Results[R]:
    """Return one result, or all those of a sweep. A list for the order or the index makes a sweep too."""
    lists = {key: values for key, values in options.items() if key in ("order", "index") and is_list(values)}
    vary = lists if options.get("vary") is None else {**varied(options["vary"]), **lists}
    given = {**options, **dict.fromkeys(lists), "vary": vary}
    results = compute(kind, [command], models, given)
    return results if vary or models[0] is None else results[0]


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0


@overload
def index(model: ModelLike, **options: Unpack[Theory]) -> Index: ...
@overload
def index(model: ModelLike, *, vary: Vary, **options: Unpack[Theory]) -> Results[Index]: ...
@overload
def index(*, atoms: Sample, **options: Unpack[IndexEstimateOptions]) -> IndexEstimate: ...
def index(model: ModelLike | None = None, *, atoms: Sample | None = None, **options: Any) -> object:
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
        words = [] if model is None else [model_word(model)]
        return IndexEstimate(records(["index"], words, {"from": file, **options}, folder)[0])


@overload
def distance(
    model: ModelLike, other: ModelLike | None = None, *, order: float = 2, **options: Unpack[Theory]
) -> Distance: ...
@overload
def distance(
    model: ModelLike,
    other: ModelLike | None = None,
    *,
    order: float | Iterable[float] = 2,
    vary: Vary = ...,
    **options: Unpack[Theory],
) -> Results[Distance]: ...
def distance(model: ModelLike, other: ModelLike | None = None, **options: Any) -> object:
    """Compute the extended distance W* between two models, and the bounds on their Wasserstein distance.

    The other model is by default the comonotone vector with the first one's marginals.
    """
    return sweep(Distance, "distance", [model, other], options)


@overload
def calibrate(
    model: ModelLike, other: ModelLike | None = None, *, index: float = ..., **options: Unpack[CalibrateOptions]
) -> Calibration: ...
@overload
def calibrate(
    model: ModelLike,
    other: ModelLike | None = None,
    *,
    index: float | Iterable[float] = ...,
    vary: Vary = ...,
    **options: Unpack[CalibrateOptions],
) -> Results[Calibration]: ...
def calibrate(model: ModelLike, other: ModelLike | None = None, **options: Any) -> object:
    """Find the parameter, left out of the model, that gives an ``index`` or that of the other model.

    With ``species`` and ``observations``, find the mass at which one group expects so many species.

    >>> round(calibrate("compound:d=3", index=0.5).value, 4)
    0.793
    """
    return sweep(Calibration, "calibrate", [model, other], options)


@overload
def run(
    model: ModelLike, other: ModelLike | None = None, *, order: float = 2, **options: Unpack[RunOptions]
) -> Validation: ...
@overload
def run(
    model: ModelLike,
    other: ModelLike | None = None,
    *,
    order: float | Iterable[float] = 2,
    vary: Vary = ...,
    **options: Unpack[RunOptions],
) -> Results[Validation]: ...
@overload
def run(*, suite: File = ..., **options: Unpack[RunOptions]) -> Results[Validation]: ...
def run(model: ModelLike | None = None, other: ModelLike | None = None, **options: Any) -> object:
    """Validate the theory for two models against simulation; with no model, a suite or the built-in one.

    With ``given=``, hold our posterior draws against the computed chances.
    The result is true only if every verdict is "pass".
    """
    return sweep(Validation, "run", [model, other], options)


@overload
def predict(model: ModelLike, **options: Unpack[PredictOptions]) -> Prediction: ...
@overload
def predict(model: ModelLike, *, observations: int | Iterable[int], **options: Unpack[PredictOptions]) -> Forecast: ...
@overload
def predict(model: ModelLike, *, vary: Vary, **options: Unpack[PredictOptions]) -> Results[Prediction]: ...
@overload
def predict(
    model: ModelLike, *, observations: int | Iterable[int], vary: Vary, **options: Unpack[PredictOptions]
) -> Results[Forecast]: ...
def predict(model: ModelLike, **options: Any) -> object:
    """Compute the evidence of a table of counts, and the chances of each group's next observation.

    ``given`` is a frame or an array with a row for each species and a column for each group, a
    long frame of group, species and perhaps count, or the name of a file. With ``observations``,
    also forecast the species in so many further observations; that needs no table.

    >>> round(predict("dirichlet:mass=2", given={"species": ["oak", "ash"], "north": [5, 1]}).new[0], 6)
    0.25
    """
    kind = Prediction if options.get("observations") is None else Forecast
    plot = options.pop("plot", None)
    result = sweep(kind, "predict", [model], options)
    if plot is not None:
        result.plot(plot)  # from the result, or the title would name the temporary file
    return result


@overload
def study(
    kind: Literal["truncation"], model: ModelLike, **options: Unpack[TruncationOptions]
) -> Results[TruncationRow]: ...
@overload
def study(
    kind: Literal["convergence"], model: ModelLike, **options: Unpack[ConvergenceOptions]
) -> Results[ConvergenceRow]: ...
@overload
def study(
    kind: Literal["tightness"], model: ModelLike, **options: Unpack[TightnessOptions]
) -> Results[TightnessRow]: ...
@overload
def study(kind: Literal["prior"], model: ModelLike, **options: Unpack[PriorOptions]) -> Results[PriorRow]: ...
@overload
def study(
    kind: Literal["borrowing"], model: ModelLike | Iterable[ModelLike], **options: Unpack[BorrowingOptions]
) -> Results[BorrowingRow]: ...
def study(kind: str, model: Any, **options: Any) -> object:
    """Run a study, and return its table: "truncation", "convergence", "tightness", "prior" or "borrowing".

    The last takes a list of models, each without its dependence parameter, and ``given`` as for `predict`.
    """
    if kind not in STUDIES:
        raise ValueError(f"{kind!r} is not a kind of study: give one of {', '.join(STUDIES)}")
    return compute(STUDIES[kind], ["study", kind], model if is_list(model) else [model], options)
