"""Prints the predictive chances of the posterior cases in compare/builtin.toml, each as a ratio of two evidences.

A part has weights on a grid of latent sizes v and, for each of two groups, E[(us)^n exp(-us) | v] as
a function of v, n and log u. Every integral is by the trapezoid rule.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

Array = NDArray[np.float64]
Moment = Callable[[Array, int, Array], Array]
Part = tuple[Array, Moment, Moment]
Table = list[list[int]]

SIZE_STEP, RATE_STEP = 0.1, 0.02
SIZES = np.exp(np.arange(-70, 5, SIZE_STEP))[:, None]
GRID = np.arange(-4.2, 7, RATE_STEP)


def gengamma(sigma: float, rate: float, mass: float) -> Array:
    return np.asarray(SIZE_STEP * mass * SIZES**-sigma * np.exp(-rate * SIZES - gammaln(1 - sigma)))


def ray(v: Array, n: int, log_u: Array) -> Array:
    return np.asarray(np.exp(n * (np.log(v) + log_u) - v * np.exp(log_u)))


def absent(v: Array, n: int, log_u: Array) -> Array:
    return np.full((len(v), len(log_u)), float(n == 0))


def kept(keep: float) -> Moment:
    return lambda v, n, log_u: keep * ray(v, n, log_u) + (1 - keep) * (n == 0)


def gamma_moment(shape: Array | float, n: int, log_u: Array) -> Array:
    return np.asarray(np.exp(gammaln(shape + n) - gammaln(shape) + n * log_u - (shape + n) * np.logaddexp(0, log_u)))


def scored(shape: float) -> Moment:
    return lambda v, n, log_u: gamma_moment(shape, n, np.log(v) + log_u)


def hierarchical(alpha: float) -> Moment:
    return lambda v, n, log_u: gamma_moment(alpha * v, n, log_u)


def rates(total: int, exposure: float | None, further: bool) -> tuple[Array, Array]:
    """Return a group's nodes in log u, and their weights."""
    logs, widths = np.sinh(GRID), RATE_STEP * np.cosh(GRID)
    if exposure is None:
        return (logs, widths / np.exp(gammaln(total))) if total else (np.array([-700.0]), np.ones(1))
    if not further:
        return np.log([exposure]), np.array([exposure**-total])
    log_u = np.logaddexp(np.log(exposure), logs)
    return log_u, widths * np.exp(logs - total * log_u)


def evidence(parts: list[Part], table: Table, exposure: list[float] | None, further: int | None) -> float:
    (x, x_weights), (y, y_weights) = (
        rates(sum(row[i] for row in table), exposure[i] if exposure else None, i == further) for i in range(2)
    )
    log_density = np.zeros((len(x), len(y)))
    for weights, first, second in parts:
        none, other_shows = first(SIZES, 0, x), 1 - second(SIZES, 0, y)
        log_density -= (weights * (1 - none)).sum(axis=0)[:, None] + (weights * none).T @ other_shows
    density = np.exp(log_density)
    for a, b in table:
        density *= sum((weights * first(SIZES, a, x)).T @ second(SIZES, b, y) for weights, first, second in parts)
    return float(x_weights @ density @ y_weights)


def show(name: str, parts: list[Part], table: Table, exposure: list[float] | None = None) -> None:
    base, chances = evidence(parts, table, exposure, None), np.zeros((len(table) + 1, 2))
    for j, i in np.ndindex(chances.shape):
        longer = [list(row) for row in [*table, [0, 0]]]
        longer[j][i] += 1
        chances[j, i] = evidence(parts, [row for row in longer if any(row)], exposure, i) / base
    print(f"{name}: the sums are off 1 by {np.abs(chances.sum(axis=0) - 1).max():.0e}")
    print("chances =", chances.round(7).tolist())


if __name__ == "__main__":
    counts, gamma = [[6, 2], [3, 0], [0, 1]], gengamma(0, 1.7, 2.5)
    tempered = gengamma(0.35, 1.7, 2.5)
    show("additive", [(0.3 * tempered, ray, ray), (0.7 * tempered, ray, absent), (0.7 * tempered, absent, ray)], counts)
    show("hierarchical", [(gamma, hierarchical(2.6), hierarchical(2.6))], counts)
    show("scored", [(gamma, scored(1.8), scored(1.8))], counts, [3.5, 0.6])
    show("thinned", [(gamma / 0.7, kept(0.7), kept(0.7))], [[6, 0], [3, 0], [1, 0]])
