"""Prints the least seconds that a function of the Python package takes, with the command in this folder."""

import os
import sys
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd


def main(function: str, model: str, rows: int) -> None:
    os.environ["CRVSIM_VALIDATE"] = str(Path("validate").resolve())
    sys.path.insert(0, str(Path(__file__).parents[2] / "clients" / "python" / "src"))
    import crvsim

    if function in ("check", "wasserstein"):
        x, y = (crvsim.simulate(model, rows, seed=seed) for seed in (1, 2))
    if function in ("predict", "posterior", "borrowing", "forecast"):
        counts = pd.read_csv("counts.csv", index_col="species")
    if function == "wide":
        breaks = np.random.default_rng(1).beta(1, 2, size=(rows, 50))
        weights = breaks / (1 - breaks) * np.cumprod(1 - breaks, axis=1)
    calls: dict[str, Callable[[], object]] = {
        "index": lambda: crvsim.index(model),
        "simulate": lambda: crvsim.simulate(model, rows),
        "check": lambda: crvsim.check(model, x),
        "wasserstein": lambda: crvsim.wasserstein(x, y),
        "predict": lambda: crvsim.predict(model, given=counts).to_frame(),
        "posterior": lambda: crvsim.simulate(model, rows, given=counts),
        "borrowing": lambda: crvsim.study("borrowing", model, given=counts, indexes=[0.2, 0.8]).to_frame(),
        "sticks": lambda: crvsim.simulate(model, rows, atoms=True, sticks=50),
        "wide": lambda: crvsim.check(model, weights, wide=True, normalize=True),
        "forecast": lambda: crvsim.predict(model, given=counts, observations=20, draws=rows),
        "species": lambda: crvsim.calibrate(model, species=15, observations=rows),
    }
    print(min(timeit.repeat(calls[function], number=1, repeat=5)))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
