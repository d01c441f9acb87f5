"""Prints the least seconds that NumPy or pandas takes to read a file, in tries that last about a second."""

import sys
import time

import numpy as np
import pandas


def main(path: str) -> None:
    read = np.load if path.endswith(".npy") else pandas.read_csv
    read(path)
    times: list[float] = []
    while sum(times) < 1 and len(times) < 20:
        start = time.perf_counter()
        read(path)
        times.append(time.perf_counter() - start)
    print(min(times))


if __name__ == "__main__":
    main(sys.argv[1])
