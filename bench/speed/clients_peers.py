"""Prints the least seconds that a function of the Python package takes, with the command in this folder."""

import os
import sys
import timeit
from collections.abc import Callable
from pathlib import Path


def main(function: str, model: str, rows: int) -> None:
    os.environ["CRVSIM_VALIDATE"] = str(Path("validate").resolve())
    sys.path.insert(0, str(Path(__file__).parents[2] / "clients" / "python" / "src"))
    import crvsim

    x, y = (crvsim.simulate(model, max(rows, 1), seed=seed) for seed in (1, 2))
    calls: dict[str, Callable[[], object]] = {
        "index": lambda: crvsim.index(model),
        "simulate": lambda: crvsim.simulate(model, rows),
        "check": lambda: crvsim.check(model, x),
        "wasserstein": lambda: crvsim.wasserstein(x, y),
    }
    print(min(timeit.repeat(calls[function], number=1, repeat=5)))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
