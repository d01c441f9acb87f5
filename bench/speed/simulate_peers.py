"""What a user of NumPy would write to draw totals, exactly or by a series.

    python simulate_peers.py NAME ARGUMENT...

runs one function and prints the seconds that its work took, imports aside.
"""

import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import exp1

Array = NDArray[np.float64]


def exact(law: str, mass: str, n: str, d: str, z: str) -> None:
    """An additive vector with gamma or inverse Gaussian marginals: one variate a ray."""
    rng = np.random.default_rng(1)

    def ray(share: float, columns: int) -> Array:
        m, shape = share * float(mass), (int(n), columns)
        return rng.gamma(m, size=shape) if law == "gamma" else rng.wald(m, 2 * m * m, shape)

    rows = ray(1 - float(z), int(d))
    if float(z) > 0:
        rows += ray(float(z), 1)
    np.save("x.npy", rows)


def kernel(kind: str, value: str, mass: str, jumps: str, n: str, d: str) -> None:
    """The largest gamma jumps by interpolation on a grid, each spread by a kernel."""
    rng, p, dim = np.random.default_rng(1), float(value), int(d)
    grid = np.geomspace(40, 1e-30, 2000)
    tails = float(mass) * exp1(grid)
    rows = np.empty((int(n), dim))
    step = max(1, 200_000 // (int(jumps) * dim))
    for first in range(0, len(rows), step):
        shape = (min(step, len(rows) - first), int(jumps))
        sizes = np.interp(rng.standard_exponential(shape).cumsum(axis=1), tails, grid)
        if kind == "hierarchical":
            block = rng.gamma(p * sizes[..., None], size=(*shape, dim)).sum(axis=1)
        elif kind == "thinned":
            block = np.einsum("ij,ijk->ik", sizes, rng.random((*shape, dim)) < p)
        elif kind == "scored":
            block = np.einsum("ij,ijk->ik", sizes, rng.standard_gamma(p, (*shape, dim)))
        else:
            block = np.einsum("ij,ijk->ik", sizes, rng.dirichlet(np.full(dim, p), shape))
        rows[first : first + step] = block
    np.save("x.npy", rows)


def hierarchical(alpha: str, mass: str, n: str, d: str) -> None:
    """Hierarchical totals with a gamma root, exactly: gamma variates given the root's total."""
    rng = np.random.default_rng(1)
    root = rng.gamma(float(mass), size=(int(n), 1))
    np.save("x.npy", rng.gamma(float(alpha) * root, size=(int(n), int(d))))


PEERS: dict[str, Callable[..., None]] = {f.__name__: f for f in (exact, kernel, hierarchical)}

if __name__ == "__main__":
    start = time.perf_counter()
    PEERS[sys.argv[1]](*sys.argv[2:])
    print(time.perf_counter() - start)
