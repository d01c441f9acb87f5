"""The results of the commands. Their attributes are the JSON keys that docs/commands.md describes."""

from typing import Any, Literal, TypeAlias

from ._arrays import Floats
from ._keywords import options_of
from ._options import File
from ._plot import Picture, draw
from ._process import Error
from ._result import Record, declared_keys, frame
from ._result import Results as Results

Verdict: TypeAlias = Literal["pass", "fail", "inconclusive"]


class Result(Record):
    """The keys that every result has."""

    _unshown = frozenset(("format", "version", "kind", "seed", "command", "job", "case", "cases", "shard", "replay"))

    format: int
    version: str
    kind: str
    seed: int
    command: str
    set: str | None
    # These place a result in its sweep, suite or study.
    job: str | None
    case: int | None
    cases: int | None
    shard: str | None
    replay: str | None
    name: str | None
    vary: dict[str, float | str] | None

    def plot(self, file: File | None = None) -> Picture | None:
        """Draw the command's plot in an .svg, .png or .pdf file. With no file, return it for a notebook to show."""
        return draw([self._stored], file)

    def _row(self) -> dict[str, Any]:
        # These keys give no column where they are absent.
        optional = ("set", "name", "unseen", "plan", "potentials")
        return {key: value for key, value in super()._row().items() if value is not None or key not in optional}


class Unplotted(Result):
    """A result of a command that has no plot and no sweep."""

    def plot(self, file: File | None = None) -> Picture | None:
        """Raise an `Error`."""
        raise Error(f"this result ({self.kind}) is a single value, and has no plot")


class Index(Result):
    """A model's index of dependence, from 0 for independence to 1 for a comonotone vector."""

    model: str
    index: float
    distance_sq: float
    independence_sq: float
    error: float


class IndexEstimate(Unplotted):
    """The index of a sampler's atoms, with a 95% interval."""

    index: float
    lower: float
    upper: float
    cut: float
    draws: int
    atoms: int
    file: str
    columns: list[str]


class Distance(Result):
    """The extended distance W* between two models, and the bounds ``lower`` and ``bound`` on W."""

    model: str
    other: str
    order: float
    extended: float
    error: float
    cost: float
    cost_error: float
    cost_lower: float
    cost_upper: float
    quadrature_error: float
    sup_lower: float | None
    sup_upper: float | None
    mean_gap: float
    lower: float
    bound: float
    hypothesis: str
    method: str


class Calibration(Result):
    """The ``value`` of a ``parameter`` that gives an index. In a sweep, it is NaN where there is a ``problem``."""

    model: str
    parameter: str
    value: float
    error: float
    index: float
    index_error: float
    other: str | None
    species: float | None
    observations: int | None
    mass: float | None
    mass_error: float | None
    problem: str | None
    note: str | None


class Check(Record):
    """One test of a validation: an estimate against its target, within a margin."""

    name: str
    estimate: float
    target: float
    margin: float
    side: Literal["=", "<=", ">="]
    verdict: Verdict
    note: str | None


class Unseen(Record):
    """The errors that a sample of this size could have hidden."""

    scale: float | None
    correlation: float | None
    mass: float | None
    chance: float | None
    distribution: float | None
    weight: float | None


class Validation(Result):
    """The outcome of `run` or `check`. It is true only if the verdict is "pass"."""

    verdict: Verdict
    model: str
    other: str | None
    file: str | None
    given: str | None
    form: str | None
    columns: list[str]
    draws: int
    thin: int | None
    pairs: int | None
    needed_draws: int | None
    order: float
    empirical: float | None
    extended: float | None
    error: float | None
    lower: float | None
    bound: float | None
    index: float | None
    claim: float | None
    level: float
    resolution: float | None
    unseen: Unseen | None
    findings: list[str]
    checks: list[Check]

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def to_frame(self) -> Any:
        """Return a pandas frame with a row for each of the ``checks``."""
        return frame(self.checks, columns=list(declared_keys(Check)))


class Prediction(Result):
    """The evidence of a table of counts, and the chances of each group's next observation.

    ``chances[i][k]`` is that of ``species[k]`` in ``groups[i]``, and ``new[i]`` that of a new species.
    """

    model: str
    given: str | None
    exposure: list[float]
    log_evidence: float
    evidence_error: float
    groups: list[str]
    species: list[str]
    new: list[float]
    chances: list[list[float]]
    error: float

    def to_frame(self) -> Any:
        """Return the chances as a pandas frame: a column a group, a row a species, and a last row "(new)"."""
        columns = {group: [*seen, new] for group, seen, new in zip(self.groups, self.chances, self.new, strict=True)}
        return frame(columns, index=[*self.species, "(new)"]).rename_axis("species")

    def _row(self) -> dict[str, Any]:
        return super()._row() | self._by_group("new", self.new)

    def _by_group(self, name: str, values: list[float]) -> dict[str, float]:
        return {f"{name}_in_{group}": value for group, value in zip(self.groups, values, strict=True)}


class Forecast(Prediction):
    """A prediction, and what further ``observations`` will show. ``count_law[k]`` is the chance of k new species."""

    observations: list[int]
    new_species: list[float]
    shared_species: float
    count_law: list[float]
    count_error: float
    count_law_error: float
    count_draws: int

    def to_frame(self) -> Any:
        """Return a pandas frame with a row for each group. `Prediction.to_frame` gives the chances."""
        columns = {"group": self.groups, "observations": self.observations, "new_species": self.new_species}
        return frame(columns | {"count_error": self.count_error})

    def _row(self) -> dict[str, Any]:
        return super()._row() | self._by_group("new_species", self.new_species)


class Wasserstein(Unplotted):
    """The exact distance between two samples.

    If asked for, ``plan`` has the columns from, to and mass, and ``potentials`` has
    sample, row and potential. Rows count from 1 there, and row 0 is the origin.
    """

    distance: float
    cost: float
    gap: float
    method: str
    order: float
    reservoir: bool
    dim: int
    file: str
    rows: int
    columns: list[str]
    weights: str | None
    other_file: str
    other_rows: int
    other_columns: list[str]
    other_weights: str | None
    plan: Floats | None
    potentials: Floats | None


class TruncationRow(Result):
    """The error of one cut of the series, and the ``options`` that make `simulate` use it."""

    model: str
    method: str
    remainder: str
    jumps: float | None
    threshold: float | None
    exact: float | None
    simulated: float | None
    low: float | None
    high: float | None
    empirical: float | None
    draws: int
    verdict: str
    tolerance: float | None
    unit: str
    observations: int | None
    notice: float | None
    note: str | None
    flags: str
    level: float

    @property
    def options(self) -> dict[str, Any]:
        """The keywords for this cut, as in ``simulate(model, 100, **row.options)``. Sticks come with ``atoms``."""
        if not self.flags:
            raise Error(f"this row advises no cut: {self.note or 'none reaches its tolerance'}")
        options = options_of(self.flags)
        if "sticks" in options:
            options["atoms"] = True
        if self.set:
            options["set"] = self.set
        return options


class ConvergenceRow(Result):
    """One estimate at one sample size, over its replicates."""

    model: str
    series: str
    size: float | None
    replicates: int
    mean: float | None
    spread: float | None
    p10: float | None
    p90: float | None
    target: float | None
    rmse: float | None
    rate: float | None
    lower: float | None
    bound: float | None
    above_bound: float | None
    note: str | None


class TightnessRow(Result):
    """The true distance beside its bounds, at one mass."""

    model: str
    mass: float
    lower: float
    distance: float | None
    bound: float
    ratio: float | None
    distance_sq: float | None
    error: float | None
    note: str | None


class PriorRow(Result):
    """One quantile of a prior: the parameter's value, and the index there. Each row repeats the summary."""

    model: str
    prior: str | None
    index_prior: str | None
    probability: float
    value: float
    index: float
    correlation: float
    error: float
    fitted: float | None
    parameter: str
    mean_index: float
    mean_correlation: float
    mean_error: float
    closest: str
    distance: float | None
    outside: float


class BorrowingRow(Result):
    """One group under one family at one index: the chances that its next species is ``new``, or ``borrowed``."""

    family: str
    model: str
    index: float
    log_evidence: float
    evidence_error: float
    group: str
    new: float
    borrowed: float
    error: float
    note: str | None
