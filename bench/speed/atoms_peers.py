"""What a user of NumPy would write to draw atoms.

    python atoms_peers.py MODEL MASS CUT VALUE N FORM OUT

prints the seconds that its work took, imports aside. CUT is jumps or threshold, and FORM is
plain or normalized. OUT is a .npy or .csv file, for the rows that validate writes, or "memory".
"""

import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import erfc, exp1

Array = NDArray[np.float64]
Shape = tuple[int, int]
# A sampler returns the locations and the jumps of a block of draws, and their sizes.
Sampler = Callable[[Shape], tuple[Array, Array, Array]]

BLOCK_ATOMS = 30_000  # a block stays in the cache, which is quicker than one large array
DIMENSIONS = {"compound": 2, "additive": 2}
rng = np.random.default_rng(1)


def tails_of(model: str, mass: float, grid: Array) -> Array:
    """The expected number of jumps above each size."""
    tails: Array
    if model == "gengamma":  # sigma = 1/2
        tails = 2 * (np.exp(-grid) / np.sqrt(np.pi * grid) - erfc(np.sqrt(grid)))
    elif model == "beta":  # c = 2
        below = np.minimum(grid, 1)
        tails = 2 * (below - 1 - np.log(below))
    else:
        tails = exp1(grid) * (1.5 if model == "additive" else 1)
    return mass * tails


def sampler(model: str, mass: float) -> Sampler:
    """Stick-breaking, or the largest jumps by interpolation on a grid."""
    grid = np.geomspace(40, 1e-30, 2000)
    tails = tails_of(model, mass, grid)

    def sticks(shape: Shape) -> tuple[Array, Array, Array]:
        left = np.exp(rng.standard_exponential(shape).cumsum(axis=1) / -mass)  # quicker than rng.beta
        weights = -np.diff(left, axis=1, prepend=1)
        return rng.random(shape), weights[..., None], weights

    def series(shape: Shape) -> tuple[Array, Array, Array]:
        sizes = np.interp(rng.standard_exponential(shape).cumsum(axis=1), tails, grid)
        locations, jumps = rng.random(shape), sizes[..., None]
        if model == "rate":  # 1 + x; the jumps are left in nearly their order
            jumps = (sizes / (1 + locations))[..., None]
        elif model == "compound":  # phi = 1
            first = sizes * rng.random(shape)
            jumps = np.stack([first, sizes - first], axis=2)
        elif model == "additive":  # z = 1/2
            ray = rng.integers(3, size=shape)
            jumps = np.stack([sizes * (ray != 0), sizes * (ray != 1)], axis=2)
        return locations, jumps, sizes

    return sticks if model == "sticks" else series


def atoms(model: str, mass: float, cut: str, value: float, n: int, form: str, out: str) -> None:
    """Fills one array, block by block. Under a threshold it draws enough jumps, and drops the small ones."""
    draw, dim, count = sampler(model, mass), DIMENSIONS.get(model, 1), int(value)
    if cut == "threshold":
        mean = float(tails_of(model, mass, np.array([value]))[0])
        count = int(mean + 5 * np.sqrt(mean) + 1)
    numbered = int(out != "memory")
    rows, filled, step = np.empty((n * count, numbered + 1 + dim)), 0, max(1, BLOCK_ATOMS // count)
    for first in range(0, n, step):
        shape = (min(step, n - first), count)
        locations, jumps, sizes = draw(shape)
        if form == "normalized":
            jumps /= np.einsum("ijk->ik", jumps)[:, None]
        kept = (sizes > value).ravel() if cut == "threshold" else slice(None)
        columns = [np.arange(first + 1, first + 1 + shape[0]).repeat(count)] if numbered else []
        columns = [column.ravel()[kept] for column in (*columns, locations, *np.moveaxis(jumps, 2, 0))]
        for j, column in enumerate(columns):
            rows[filled : filled + len(column), j] = column
        filled += len(columns[0])
    if out.endswith(".csv"):
        np.savetxt(out, rows[:filled], delimiter=",", fmt="%.17g")
    elif numbered:
        np.save(out, rows[:filled])


if __name__ == "__main__":
    start, words = time.perf_counter(), sys.argv[1:]
    atoms(words[0], float(words[1]), words[2], float(words[3]), int(words[4]), words[5], words[6])
    print(time.perf_counter() - start)
