"""What a user of NumPy would write to break sticks.

    python sticks_peers.py SIGMA THETA STICKS DRAWS OUT

draws the weights and the locations of a Pitman–Yor process, whose last stick takes the rest,
saves them unless OUT is memory, and prints the seconds that this took, imports aside.
"""

import sys
import time

import numpy as np


def break_sticks(sigma: float, theta: float, sticks: int, draws: int, out: str) -> None:
    rng = np.random.default_rng(1)
    second_shapes = theta + sigma * np.arange(1, sticks + 1) if sigma else theta
    weights = rng.beta(1 - sigma, second_shapes, (draws, sticks))
    weights[:, -1] = 1
    weights[:, 1:] *= np.cumprod(1 - weights[:, :-1], axis=1)
    locations = rng.random((draws, sticks))
    if out != "memory":
        np.save(out, weights)
        np.save("locations.npy", locations)


if __name__ == "__main__":
    start = time.perf_counter()
    break_sticks(float(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]), sys.argv[5])
    print(time.perf_counter() - start)
