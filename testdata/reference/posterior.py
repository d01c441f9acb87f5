"""Writes posterior.csv: the evidence and the predictive law of a table of counts.

Every family is a list of parts. A part has weights on a grid of latent sizes and, for each group, the
tilted moment log E[s^n exp(-u s) | size]. The latent U is integrated by the trapezoid rule in log u.
`abs_err` is how far a group's predictive chances are from adding up to 1, which no step here forces.
"""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, gammaln, log_expit, logsumexp

Values = NDArray[np.float64]
Counts = NDArray[np.int64]
Table = Sequence[tuple[int, ...]]
Sizes = tuple[Values, Values]
Kernel = Callable[[Values, int, Values], Values]
Part = tuple[Sizes, list[Kernel]]
Result = tuple[float, list[Values]]

TABLES: dict[str, Table] = {
    "two": [(12, 5), (7, 0), (3, 3), (0, 9), (2, 0), (1, 1), (1, 0), (0, 1), (0, 2)],
    "three": [(6, 2, 0), (3, 3, 4), (0, 5, 1), (2, 0, 0), (0, 0, 3), (1, 0, 1), (0, 1, 0)],
    "one": [(20,), (9,), (4,), (2,), (2,), (1,), (1,), (1,)],
}


def gengamma(sigma: float, mass: float, low: float = -45.0) -> Sizes:
    """Sizes and log-weights of mass · s^(-1-σ) exp(-s) / Γ(1-σ)."""
    y = np.arange(low / (1 - sigma), 5.5, 0.08)
    return np.exp(y), np.log(0.08 * mass) - sigma * y - np.exp(y) - gammaln(1 - sigma)


def directing(phi: float, sigma: float, mass: float) -> Sizes:
    """The directing measure that gives a compound vector generalized gamma marginals."""
    y = np.arange(-45 / (1 - sigma), 36 / (sigma + phi), 0.08)
    constant = gammaln(phi) - gammaln(sigma + phi) - gammaln(1 - sigma)
    return expit(y), np.log(0.08 * mass) + constant - sigma * log_expit(y) + (sigma + phi) * log_expit(-y)


def ray(v: Values, n: int, u: Values) -> Values:
    return n * np.log(v) - u * v


def absent(v: Values, n: int, u: Values) -> Values:
    return np.full(np.broadcast(v, u).shape, -np.inf if n else 0.0)


def kept(keep: float) -> Kernel:
    return lambda v, n, u: np.log(keep) + ray(v, n, u) if n else np.log1p(keep * np.expm1(-u * v))


def gamma_score(shape: float) -> Kernel:
    return lambda v, n, u: gammaln(shape + n) - gammaln(shape) + n * np.log(v) - (shape + n) * np.log1p(u * v)


def on(sizes: Sizes, groups: Sequence[int], d: int) -> Part:
    return sizes, [ray if i in groups else absent for i in range(d)]


def additive(d: int, z: float, sigma: float, mass: float) -> list[Part]:
    return [on(gengamma(sigma, z * mass), range(d), d)] + [
        on(gengamma(sigma, (1 - z) * mass), [i], d) for i in range(d)
    ]


def thinned(d: int, keep: float, sigma: float, mass: float) -> list[Part]:
    return [(gengamma(sigma, mass / keep), [kept(keep)] * d)]


def compound(d: int, phi: float, sigma: float, mass: float) -> list[Part]:
    return [(directing(phi, sigma, mass), [gamma_score(phi)] * d)]


def scored(d: int, shape: float, sigma: float, mass: float) -> list[Part]:
    return [(gengamma(sigma, mass), [gamma_score(shape)] * d)]


def contract(weights: Values, factors: list[Values]) -> Values:
    """Σ over sizes of weight · Π factor[i][size, u_i], on the tensor grid."""
    if len(factors) == 1:
        return weights @ factors[0]
    if len(factors) == 2:
        return (factors[0] * weights[:, None]).T @ factors[1]
    return np.stack([contract(weights * column, factors[1:]) for column in factors[0].T])


def tau(parts: list[Part], counts: Counts, u: Values) -> Values:
    """∫ Π (u_i s_i)^n_i exp(-u_i s_i) / n_i! dν: the expected number of atoms with these Poisson counts."""
    return np.asarray(
        sum(
            contract(
                np.exp(w),
                [
                    np.exp(k(v[:, None], n, u) + n * np.log(u) - gammaln(n + 1))
                    for k, n in zip(kernels, counts, strict=True)
                ],
            )
            for (v, w), kernels in parts
        )
    )


def psi(parts: list[Part], u: Values) -> Values:
    """The Laplace exponent, by 1 - Π a_i = Σ_i (1 - a_i) Π_{j<i} a_j, which does not cancel."""
    total: Values = np.zeros(())
    for (v, w), kernels in parts:
        logs = [k(v[:, None], 0, u) for k in kernels]
        for i in range(len(logs)):
            total = total + contract(
                np.exp(w),
                [np.exp(x) for x in logs[:i]] + [-np.expm1(logs[i])] + [np.ones_like(x) for x in logs[i + 1 :]],
            )
    return total


def posterior(
    parts: list[Part], rows: Table, step: float = 0.16, top: float = 19.0, mass_prior: tuple[float, float] | None = None
) -> Result:
    """log evidence, and for each group the chances of each species and of a new one.

    mass_prior is the shape and rate of a gamma variable that multiplies the mass.
    """
    table = np.array(rows)
    sizes, d = table.sum(0), table.shape[1]
    u = np.exp(np.arange(-5, top, step))
    taus = [tau(parts, row, u) for row in table]
    exponent = psi(parts, u)
    mean_mass: Values | float = 1.0
    if mass_prior:
        (a, b), k = mass_prior, len(table)
        mean_mass = (a + k) / (b + exponent)
        exponent = (a + k) * np.log(b + exponent) - a * np.log(b) - gammaln(a + k) + gammaln(a)
    with np.errstate(divide="ignore"):
        log_density = sum(np.log(t) for t in taus) - exponent
    norm = logsumexp(log_density)
    weights, chances = np.exp(log_density - norm), []
    for i, unit in enumerate(np.eye(d, dtype=int)):
        old = [
            (row[i] + 1) * np.sum(weights * tau(parts, row + unit, u) / np.maximum(t, 1e-300))
            for row, t in zip(table, taus, strict=True)
        ]
        chances.append(np.array([*old, np.sum(weights * mean_mass * tau(parts, unit, u))]) / sizes[i])
    return norm + d * np.log(step) + gammaln(table + 1).sum() - gammaln(sizes).sum(), chances


def stirling(n: int) -> Values:
    """Unsigned Stirling numbers of the first kind, by the number of tables."""
    row = np.ones(1)
    for m in range(n):
        row = np.convolve(row, [m, 1])
    return row


def hierarchical_evidence(table: Counts, alpha: float, sigma: float, mass: float) -> float:
    """With w_i = log(1 + u_i), the Laplace transform of a root jump depends on Σ w_i alone."""
    step = 0.1
    w = np.exp(np.arange(-4, 36, step))
    grids = np.meshgrid(*[w] * table.shape[1], indexing="ij", sparse=True)
    tilt = 1 + alpha * sum(grids)
    log_density = -mass * (np.log(tilt) if sigma == 0 else (tilt**sigma - 1) / sigma)
    for size, g in zip(table.sum(0), grids, strict=True):
        log_density = log_density + (size - 1) * np.log(-np.expm1(-g)) + np.log(g * step) - gammaln(size)
    for row in table:
        tables = np.ones(1)
        for n in row:
            tables = np.convolve(tables, stirling(n))
        m = np.arange(1, len(tables))
        terms = tables[1:] * np.exp(gammaln(m - sigma) - gammaln(1 - sigma))
        log_density = (
            log_density + np.log(mass * np.polyval(np.append(terms[::-1], 0), alpha / tilt)) + sigma * np.log(tilt)
        )
    return float(logsumexp(log_density))


def by_ratios(evidence: Callable[[Counts], float], table: Counts) -> Result:
    """The same results as posterior, from the evidence of each table with one more observation."""
    base, chances = evidence(table), []
    for unit in np.eye(table.shape[1], dtype=int):
        longer = [table + np.outer(np.arange(len(table)) == j, unit) for j in range(len(table))] + [
            np.vstack([table, unit])
        ]
        chances.append(np.exp([evidence(t) - base for t in longer]))
    return base, chances


def hierarchical(table: Table, alpha: float, sigma: float, mass: float) -> Result:
    return by_ratios(lambda t: hierarchical_evidence(t, alpha, sigma, mass), np.array(table))


ONE, TWO, THREE = TABLES["one"], TABLES["two"], TABLES["three"]
CASES: list[tuple[str, Table, Callable[[], Result]]] = [
    ("gamma:mass=3", ONE, lambda: posterior([on(gengamma(0, 3), [0], 1)], ONE)),
    ("gengamma:sigma=0.4,mass=2", ONE, lambda: posterior([on(gengamma(0.4, 2), [0], 1)], ONE)),
    (
        "pitman-yor:sigma=0.3,theta=5",
        ONE,
        lambda: posterior([on(gengamma(0.3, 1), [0], 1)], ONE, mass_prior=(5 / 0.3, 1 / 0.3)),
    ),
    (
        "compound:d=2,phi=1.5,mass~gamma(12,3)",
        TWO,
        lambda: posterior(compound(2, 1.5, 0, 1), TWO, top=30, mass_prior=(12, 3)),
    ),
    ("additive:d=2,z=0.6,mass=3", TWO, lambda: posterior(additive(2, 0.6, 0, 3), TWO)),
    ("additive:d=2,z=0.3,marginal=gengamma,sigma=0.25,mass=2", TWO, lambda: posterior(additive(2, 0.3, 0.25, 2), TWO)),
    ("compound:d=2,phi=1.5,mass=3", TWO, lambda: posterior(compound(2, 1.5, 0, 3), TWO)),
    ("compound:d=2,phi=0.7,marginal=gengamma,sigma=0.3,mass=2", TWO, lambda: posterior(compound(2, 0.7, 0.3, 2), TWO)),
    ("scored:d=2,shape=2,directing=gengamma,sigma=0.2,mass=2", TWO, lambda: posterior(scored(2, 2, 0.2, 2), TWO)),
    ("hierarchical:d=2,alpha=2,mass=3", TWO, lambda: hierarchical(TWO, 2, 0, 3)),
    ("hierarchical:d=2,alpha=1.5,root=gengamma,sigma=0.3,mass=2", TWO, lambda: hierarchical(TWO, 1.5, 0.3, 2)),
    ("thinned:d=3,keep=0.6,mass=3", THREE, lambda: posterior(thinned(3, 0.6, 0, 3), THREE, 0.2, 14)),
    ("compound:d=3,phi=1,mass=3", THREE, lambda: posterior(compound(3, 1, 0, 3), THREE, 0.2, 14)),
    (
        "gamma:mass=2,on=1+2;gamma:mass=1.5,on=2+3;gamma:mass=1,on=1+2+3",
        THREE,
        lambda: posterior(
            [on(gengamma(0, m), g, 3) for m, g in [(2, [0, 1]), (1.5, [1, 2]), (1, [0, 1, 2])]], THREE, 0.2, 14
        ),
    ),
]


def write(path: Path) -> None:
    with open(path, "w", newline="") as file:
        out = csv.writer(file, lineterminator="\n")
        out.writerow(["model", "counts", "log_evidence", "group", "first_species", "last_species", "new", "abs_err"])
        for model, table, compute in CASES:
            evidence, chances = compute()
            for i, c in enumerate(chances):
                counts = " / ".join(" ".join(map(str, row)) for row in table)
                out.writerow(
                    [
                        model,
                        counts,
                        f"{evidence:.10f}",
                        i + 1,
                        *(f"{x:.10f}" for x in (c[0], c[-2], c[-1])),
                        f"{abs(c.sum() - 1):.0e}",
                    ]
                )


if __name__ == "__main__":
    write(Path(__file__).with_name("posterior.csv"))
