"""Checks draws that plain NumPy code makes of each kind of model.

    python compare/internal/errorrates/check/numpy_draws.py [VALIDATE]

VALIDATE is the command, `validate` by default. The draws must pass as their own
model, and fail as the same model with its dependence parameter 10% off either way.
The script prints a Markdown table, and exits with status 1 if any does not.
"""

import itertools
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
ROWS = 200_000
rng = np.random.default_rng(1)


def series(
    dim: int, rate: float, propose: Callable[[int], Array], keep: Callable[[Array], Array], spread: Callable[[Array], Array]
) -> Array:
    """Adds up Poisson(rate) proposed sizes a row, each kept with some chance and then spread over the coordinates."""
    totals = np.zeros((ROWS, dim))
    left = rng.poisson(rate, ROWS)
    while (rows := np.flatnonzero(left > 0)).size:
        sizes = propose(rows.size)
        kept = rng.random(rows.size) < keep(sizes)
        totals[rows[kept]] += spread(sizes[kept])
        left -= 1
    return totals


def log_uniform(dim: int, top: float, height: float, keep: Callable[[Array], Array], spread: Callable[[Array], Array]) -> Array:
    """The series of the density height * keep(s) / s, from top down to 1e-9 of it."""
    depth = math.log(1e9)
    return series(dim, height * depth, lambda n: top * np.exp(-depth * rng.random(n)), keep, spread)


def tempered(dim: int, sigma: float, spread: Callable[[Array], Array]) -> Array:
    """The series of the generalised gamma measure, by thinning the stable one above 1e-7."""
    least = 1e-7
    rate = least**-sigma / sigma / math.gamma(1 - sigma)
    return series(dim, rate, lambda n: least * rng.random(n) ** (-1 / sigma), lambda s: np.exp(-s), spread)


def scores(dim: int, draw: Callable[[tuple[int, int]], Array]) -> Callable[[Array], Array]:
    return lambda sizes: sizes[:, None] * draw((sizes.size, dim))


def alone(sizes: Array) -> Array:
    return sizes[:, None]


def gamma(mass: float, dim: int = 1) -> Array:
    return rng.gamma(mass, size=(ROWS, dim))


def thinned(dim: int, keep: float) -> Array:
    totals = np.zeros((ROWS, dim))
    for moved in itertools.product([0, 1], repeat=dim):
        totals += gamma(keep ** (sum(moved) - 1) * (1 - keep) ** (dim - sum(moved))) * moved
    return totals


def hierarchical(dim: int, alpha: float, root: Array) -> Array:
    return rng.gamma(alpha * root, size=(ROWS, dim))


def beta(c: float) -> Array:
    return log_uniform(1, 1, c, lambda s: (1 - s) ** (c - 1), alone)


def hjort() -> Array:
    """The beta process with c = 1 + x."""

    def keep(sizes: Array) -> Array:
        x = rng.random(sizes.size)
        return (1 + x) / 2 * (1 - sizes) ** x

    return log_uniform(1, 1, 2, keep, alone)


def decays(sizes: Array) -> Array:
    return np.exp(-sizes)


# Each model has a place for its parameter, and comes with that parameter's true value.
CASES: list[tuple[str, float, Callable[[], Array]]] = [
    ("thinned:d=3,keep={}", 0.5, lambda: thinned(3, 0.5)),
    (
        "scored:d=3,scores=gamma,shape={},directing=gengamma,sigma=0.2",
        0.5,
        lambda: tempered(3, 0.2, scores(3, lambda shape: rng.gamma(0.5, size=shape))),
    ),
    (
        "scored:d=2,scores=lognormal,sdlog={}",
        0.5,
        lambda: log_uniform(2, 40, 1, decays, scores(2, lambda shape: rng.lognormal(0, 0.5, shape))),
    ),
    ("scored:d=2,scores=beta,a=1,b={}", 2, lambda: log_uniform(2, 40, 1, decays, scores(2, lambda shape: rng.beta(1, 2, shape)))),
    ("hierarchical:d=3,alpha={}", 2, lambda: hierarchical(3, 2, gamma(1))),
    ("hierarchical:d=3,alpha={},root=gengamma,sigma=0.25", 0.5, lambda: hierarchical(3, 0.5, tempered(1, 0.25, alone))),
    ("gamma:mass={},on=1+2;beta:c=2,on=2+3", 1, lambda: gamma(1) * [1, 1, 0] + beta(2) * [0, 1, 1]),
    ("additive:d=2,z={},scale=1+3", 0.5, lambda: (gamma(0.5) + gamma(0.5, 2)) * [1, 3]),
    (
        "compound:d=2,phi={},scale=1+2",
        1,
        lambda: log_uniform(2, 1, 1, np.ones_like, scores(2, lambda shape: rng.exponential(size=shape))) * [1, 2],
    ),
    (
        "additive:d=2,z={},marginal=levy,density=exp(-s^2)/s",
        0.5,
        lambda: (parts := [log_uniform(1, 8, 0.5, lambda s: np.exp(-(s**2)), alone) for _ in range(3)])[0] + np.hstack(parts[1:]),
    ),
    ("gamma:rate={}*(1+x)", 1, lambda: log_uniform(1, 40, 1, decays, lambda s: alone(s / (1 + rng.random(s.size))))),
    ("beta:c={}*(1+x)", 1, hjort),
    ("additive:d=3,z={}*x", 0.9, lambda: gamma(0.45) + gamma(0.55, 3)),
]


def verdict(command: str, model: str, path: Path) -> str:
    done = subprocess.run([command, "check", model, str(path), "--format", "json"], capture_output=True, text=True, check=False)
    if not done.stdout:
        raise RuntimeError(done.stderr)
    return str(json.loads(done.stdout)["verdict"])


def main(command: str) -> int:
    print("| Model | Right | 10% lower | 10% higher |\n|---|---|---|---|")
    kept = True
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "draws.npy"
        for model, value, draw in CASES:
            np.save(path, draw())
            verdicts = [verdict(command, model.format(f"{value * factor:g}"), path) for factor in (1, 0.9, 1.1)]
            print(f"| `{model.format(value)}` | {' | '.join(verdicts)} |", flush=True)
            kept = kept and verdicts == ["pass", "fail", "fail"]
    return 0 if kept else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1] if len(sys.argv) > 1 else "validate"))
