"""What a user of NumPy, SciPy and pandas would write in place of the studies.

    python study_peers.py NAME ARGUMENT...

runs one function and prints the seconds that it took, imports aside.
"""

import importlib
import sys
import time
import warnings
from collections.abc import Callable

import numpy as np
import pandas
from scipy.special import exp1


def atoms(path: str) -> None:
    """Reads atoms and takes the index of the pooled jumps, with no interval."""
    jumps = pandas.read_csv(path).to_numpy()[:, 2:]
    d = jumps.shape[1]
    sums = np.sort(jumps.sum(axis=1))[::-1]
    coordinates = np.sort(jumps, axis=None)[::-1]
    partners = coordinates.reshape(-1, d).mean(axis=1)
    squares = coordinates @ coordinates
    index = 1 - (squares - sums @ partners) / (squares - coordinates[: len(partners)] @ partners)
    assert 0 < index < 1


def prior() -> None:
    """The index of compound:d=3 at 23 quantiles of a lognormal phi, with no mean and no fit."""
    index = importlib.import_module("peers").theory()[0]
    for phi in np.exp(np.linspace(-2.33, 2.33, 23)):
        index("compound", 3, phi)


def truncation(mass: str, draws: str, normalize: str) -> None:
    """Simulates the error of ten Ferguson-Klass cuts of a gamma process, with no formula and no margin."""
    rng = np.random.default_rng(1)
    sizes = np.geomspace(40, 1e-40, 2000)
    log_sizes, tails = np.log(sizes), float(mass) * exp1(sizes)
    totals = np.zeros(10)
    for _ in range(int(draws) // 5000):
        jumps = np.exp(np.interp(rng.exponential(size=(5000, 150)).cumsum(axis=1), tails, log_sizes))
        left = jumps[:, ::-1].cumsum(axis=1)[:, ::-1]
        at_cuts = left[:, 5:55:5]
        totals += (at_cuts / left[:, :1] if normalize == "yes" else at_cuts**2).sum(axis=0)


def figures() -> None:
    """The points of Figure 2 alone, with no drawing."""
    index = importlib.import_module("peers").theory()[0]
    for d in range(2, 6):
        for step in range(1, 51):
            index("compound", d, step / 10)
            if d < 5:
                index("additive", d, step / 50)


PEERS: dict[str, Callable[..., None]] = {"atoms": atoms, "prior": prior, "truncation": truncation, "figures": figures}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    start = time.perf_counter()
    PEERS[sys.argv[1]](*sys.argv[2:])
    print(time.perf_counter() - start)
