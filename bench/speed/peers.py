"""What a user of NumPy, SciPy, pandas and POT would write for each benchmark.

    python peers.py NAME ARGUMENT...

runs one function and prints the seconds that its work took, imports and the
reading of inputs aside.
"""
import sys
import time

import numpy as np


class Clock:
    """Adds up the time spent inside its with-blocks."""
    total = 0.0

    def __enter__(self):
        self.start = time.perf_counter()

    def __exit__(self, *_):
        Clock.total += time.perf_counter() - self.start


def save(path, rows):
    if path.endswith(".csv"):
        np.savetxt(path, rows, delimiter=",", fmt="%.17g")
    else:
        np.save(path, rows)


def series(mass, jumps, n, d, split, out):
    """The largest gamma jumps by interpolation on a grid, each spread over d coordinates."""
    from scipy.special import exp1
    mass, jumps, n, d = float(mass), int(jumps), int(n), int(d)
    with Clock():
        rng = np.random.default_rng(1)
        sizes = np.geomspace(40, 1e-30, 2000)
        tails = mass * exp1(sizes)
        rows = np.empty((n, d))
        step = max(1, 200_000 // (jumps * (1 if split == "rays" else d)))
        for first in range(0, n, step):
            count = min(step, n - first)
            arrivals = rng.standard_exponential((count, jumps)).cumsum(axis=1)
            if split == "clayton":
                spread = arrivals[..., None] / rng.standard_exponential((count, jumps, d)) ** 0.5
                block = np.interp(spread, tails, sizes).sum(axis=1)
            elif split == "compound":
                block = np.einsum("ij,ijk->ik", np.interp(arrivals, tails, sizes), rng.dirichlet(np.ones(d), (count, jumps)))
            elif d == 1:
                block = np.interp(arrivals, tails, sizes).sum(axis=1, keepdims=True)
            else:
                cell = rng.integers(d, size=(count, jumps)) + d * np.arange(count)[:, None]
                block = np.bincount(cell.ravel(), np.interp(arrivals, tails, sizes).ravel(), count * d).reshape(count, d)
            rows[first:first + count] = block
        save(out, rows)


def theory():
    """Propositions 4 and 5 by nested adaptive quadrature, at SciPy's default tolerances."""
    from functools import cache
    from scipy.integrate import quad
    from scipy.optimize import brentq
    from scipy.special import exp1, gammaincc

    def inverse(t):
        if t < 1e-300:
            return 700.0
        if t > 30:
            return np.exp(-t - np.euler_gamma)
        return np.exp(brentq(lambda y: exp1(np.exp(y)) - t, -32, 6.6))

    def distance_sq(d, tail):
        return 2 * d - 2 * quad(lambda s: np.exp(-inverse(tail(s))), 0, 40 * d, points=[1, d])[0]

    @cache
    def additive_sq(d, z):
        return distance_sq(d, lambda s: d * (1 - z) * exp1(s) + z * exp1(s / d))

    def compound_sq(d, phi):
        def tail(s):
            return quad(lambda u: gammaincc(d * phi, s / u) * (1 - u) ** (phi - 1) / u, 0, 1)[0]
        return distance_sq(d, tail)

    def index(model, d, value):
        return 1 - (additive_sq if model == "additive" else compound_sq)(d, value) / additive_sq(d, 0)

    return index, inverse, quad, brentq


def indices():
    index = theory()[0]
    with Clock():
        for d in range(2, 5):
            for z in np.linspace(0, 1, 20):
                index("additive", d, z)
        for d in range(2, 6):
            for phi in np.linspace(0.1, 5, 30):
                index("compound", d, phi)


def one_index(model, d, value):
    index = theory()[0]
    with Clock():
        index(model, int(d), float(value))


def calibrate(d, target):
    index, _, _, brentq = theory()
    with Clock():
        brentq(lambda phi: index("compound", int(d), phi) - float(target), 0.1, 25, xtol=1e-6)


def distance():
    _, inverse, quad, _ = theory()
    with Clock():
        quad(lambda t: (inverse(t) - inverse(t / 2)) ** 2, 0, np.inf)


def transport(a, b, order):
    import ot
    x, y, order = np.load(a), np.load(b), float(order)
    with Clock():
        if x.shape[1] == 1:
            ot.wasserstein_1d(x[:, 0], y[:, 0], p=order)
        else:
            cost = ot.dist(x, y)
            ot.emd2([], [], cost if order == 2 else cost ** (order / 2), numItermax=10**9)


def check(path, mass):
    """Reads a sample and tests its marginals, which is less than validate check does."""
    import pandas
    from scipy import stats
    with Clock():
        for column in pandas.read_csv(path).to_numpy().T:
            stats.kstest(column, stats.gamma(float(mass)).cdf)


def start():
    """Nothing: the time to start Python and import NumPy."""


if __name__ == "__main__":
    import warnings
    warnings.simplefilter("ignore")
    globals()[sys.argv[1]](*sys.argv[2:])
    print(Clock.total)
