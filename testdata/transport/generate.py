"""Writes pot.json: clouds with their optimal costs from POT's emd2.

Run as `python generate.py` in this folder, with NumPy, SciPy and POT (0.9.6 made
the present file). Coordinates are rounded to four digits to keep the file small.
"""
import json

import numpy as np
import ot
from scipy.spatial.distance import cdist

ORDERS = [1, 1.5, 2, 3]
rng = np.random.default_rng(1)
rounded = np.vectorize(lambda x: float(f"{x:.4g}"))


def additive(n, d, z, mass):
    return rng.gamma(mass * (1 - z), size=(n, d)) + rng.gamma(mass * z, size=(n, 1))


def clustered(n):
    return 10 * rng.normal(size=(5, 2))[rng.integers(5, size=n)] + 0.1 * rng.normal(size=(n, 2))


def cost(a, b, wa, wb, order, extended):
    total = 1
    if extended:
        origin = np.zeros((1, a.shape[1]))
        a, b = np.vstack([a, origin]), np.vstack([b, origin])
        wa, wb = np.append(wa, wb.sum()), np.append(wb, wa.sum())
        total = wa.sum()
    return total * ot.emd2(wa / wa.sum(), wb / wb.sum(), cdist(a, b) ** order, numItermax=10**9)


def case(name, a, b, weighted=False, extended=False):
    a, b = rounded(a), rounded(b)
    wa, wb = (rounded(rng.exponential(size=len(x)) ** 3) if weighted else np.ones(len(x)) for x in (a, b))
    A, B = (
        {"Dim": x.shape[1], "Points": x.ravel().tolist(), "Weights": w.tolist() if weighted else None}
        for x, w in ((a, wa), (b, wb))
    )
    costs = [cost(a, b, wa, wb, order, extended) for order in ORDERS]
    return {"Name": name, "Extended": extended, "Orders": ORDERS, "Costs": costs, "A": A, "B": B}


cases = [
    case("gamma, mass 0.02", additive(200, 2, 0.2, 0.02), additive(200, 2, 0.7, 0.02)),
    case("gamma, mass 100", additive(150, 3, 0.2, 100), additive(101, 3, 0.7, 100)),
    case("Gaussian, weighted", rng.normal(size=(70, 5)), 1 + 2 * rng.normal(size=(90, 5)), weighted=True),
    case("clustered", clustered(170), clustered(170)),
    case("grid", rng.integers(9, size=(200, 2)), rng.integers(7, size=(130, 2))),
    case("line, extended", rng.normal(size=(40, 1)), 1 + rng.normal(size=(60, 1)), weighted=True, extended=True),
    case("gamma, extended", additive(100, 2, 0.2, 1), additive(120, 2, 0.7, 1), weighted=True, extended=True),
]
with open("pot.json", "w") as out:
    out.write("[\n" + ",\n".join(json.dumps(c, separators=(",", ":")) for c in cases) + "\n]\n")
