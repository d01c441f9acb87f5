"""What a user of NumPy would write to draw the measures of equal sets, or a path.

    python sets_peers.py LAW MASS SETS N FORM

prints the seconds that its work took, imports aside. FORM holds any of the words
path, normalize and rate, which stands for the rate 1 + x.
"""

import sys
import time

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def steps(law: str, mass: float, sets: int, n: int, form: str) -> Array:
    """One variate a set. A rate that depends on x is taken at the middle of each set, which is not exact."""
    rng, share = np.random.default_rng(1), mass / sets
    rate = 1 + (np.arange(sets) + 0.5) / sets
    if law == "wald":
        return rng.wald(share / np.sqrt(rate) if "rate" in form else share, 2 * share * share, (n, sets))
    if law == "poisson":  # generalized gamma at sigma = -1/2
        return np.asarray(rng.standard_gamma(rng.poisson(2 * share, (n, sets)) / 2))
    if law == "mixed":  # the mass is Gamma(2), with that mean
        return rng.standard_gamma(rng.gamma(2, share / 2, (n, 1)), (n, sets))
    rows = rng.standard_gamma(share, (n, sets))
    if "rate" in form:
        rows /= rate
    return rows


def draw(law: str, mass: float, sets: int, n: int, form: str) -> Array:
    """The rows, in place wherever NumPy allows."""
    if law == "dirichlet":
        rows = np.random.default_rng(1).dirichlet(np.full(sets, mass / sets), n)
    else:
        rows = steps(law, mass, sets, n, form)
    if "path" in form:
        np.cumsum(rows, axis=1, out=rows)
    if "normalize" in form and law != "dirichlet":
        with np.errstate(invalid="ignore"):  # at a small mass a whole row can underflow
            rows /= rows[:, -1:].copy() if "path" in form else rows.sum(axis=1, keepdims=True)
    return rows


if __name__ == "__main__":
    start = time.perf_counter()
    np.save("x.npy", draw(sys.argv[1], float(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]), sys.argv[5]))
    print(time.perf_counter() - start)
