"""Prints the seconds that a peer takes for a posterior. The table is counts.csv.

gibbs N NAME PARAMETER...   N effective draws of a sampler of bench/gibbs, compiled by Numba
dirichlet N MASS            N draws by NumPy
reference MODEL             that case of testdata/reference/posterior.py
"""

import runpy
import sys
import time
from importlib import import_module
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).parents[2]


def read_counts() -> NDArray[np.int64]:
    return np.ascontiguousarray(np.loadtxt("counts.csv", np.int64, delimiter=",", skiprows=1, ndmin=2)[:, 1:])


def autocorrelation_time(chain: NDArray[np.float64]) -> float:
    """Geyer's (1992) initial positive sequence."""
    n = len(chain)
    covariances = np.fft.irfft(np.abs(np.fft.rfft(chain - chain.mean(), 2 * n)) ** 2)[:n]
    pairs = covariances.reshape(-1, 2).sum(axis=1) / covariances[0]
    return float(2 * pairs[: np.argmax(pairs <= 0)].sum() - 1)


def gibbs(n: str, name: str, *parameters: str) -> float:
    """A chain has as many effective draws as its slowest column. Compiling and warming up are free."""
    sweeps, warm_up = 20_000, 1_000
    sys.path.insert(0, str(ROOT / "bench" / "gibbs"))
    samplers = import_module("samplers")
    samplers.compile_all()
    run, arguments = getattr(samplers, name), (read_counts(), *map(float, parameters))
    rng = np.random.default_rng(1)
    run(*arguments, 1, rng)
    start = time.perf_counter()
    rows = run(*arguments, sweeps, rng)
    per_sweep = (time.perf_counter() - start) / sweeps
    return int(n) * per_sweep * max(autocorrelation_time(column) for column in rows[warm_up:].T if column.std() > 0)


def dirichlet(n: str, mass: str) -> float:
    shapes = np.append(read_counts(), float(mass))
    start = time.perf_counter()
    np.random.default_rng(1).dirichlet(shapes, int(n))
    return time.perf_counter() - start


def reference(model: str) -> float:
    cases = runpy.run_path(str(ROOT / "testdata" / "reference" / "posterior.py"))["CASES"]
    compute = next(compute for name, _, compute in cases if name == model)
    start = time.perf_counter()
    compute()
    return time.perf_counter() - start


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
