"""Times POT on two .npy files, in which a column after the coordinates holds weights.

A quick solve is repeated, so that its time is not that of a first call.
"""

import sys
import time

import numpy as np
import ot  # type: ignore[import-untyped]


def main(first: str, second: str, dim: int, order: float) -> None:
    tables = [np.load(path) for path in (first, second)]
    x, y = (np.ascontiguousarray(table[:, :dim]) for table in tables)
    a, b = (
        table[:, dim] if table.shape[1] > dim else np.ones(len(table))
        for table in tables
    )
    times: list[float] = []
    while sum(times) < 0.2 and len(times) < 20:
        start = time.perf_counter()
        cost = ot.dist(x, y)
        ot.emd2(
            a / a.sum(),
            b / b.sum(),
            cost if order == 2 else cost ** (order / 2),
            numItermax=10**9,
        )
        times.append(time.perf_counter() - start)
    print(min(times))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]), float(sys.argv[4]))
