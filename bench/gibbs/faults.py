"""The chains of samplers.py, each with a bug that is easy to make.

A sweep whose order depends on the state is wrong though each of its steps is right. The bias is small: on
the table of check.py, it moves a mean weight by about 0.01 or 0.02.
"""

import numpy as np
import samplers
from numpy.random import Generator
from samplers import Counts, Values

DISCOUNT = "forgotten discount"
LATENT = "latent variable not updated"
ORDER = "order depends on the state"


def hierarchical(bug: str, counts: Counts, alpha: float, mass: float, sweeps: int, rng: Generator) -> Values:
    species, groups = counts.shape
    sizes = counts.sum(axis=0)
    concentration = float(alpha * mass)
    root, tables = np.full(species + 1, 1 / (species + 1)), np.ones(species)
    jumps, rows = np.empty((species + 1, groups)), np.empty((sweeps, (species + 1) * groups))
    for sweep in range(sweeps):
        tables_first = bug != ORDER or tables.sum() < 2 * species
        if tables_first:
            samplers.draw_tables(counts, concentration, root, tables, rng)
        if bug != LATENT:
            concentration = samplers.draw_concentration(sizes, concentration, tables, alpha, mass, rng)
        samplers.draw_root(tables, mass, root, rng)
        if not tables_first:
            samplers.draw_tables(counts, concentration, root, tables, rng)
        samplers.draw_groups(counts, concentration, root, jumps, rng)
        samplers.write_row(jumps, rows[sweep])
    return rows


def gengamma(bug: str, counts: Counts, z: float, sigma: float, mass: float, sweeps: int, rng: Generator) -> Values:
    species, groups = counts.shape
    sizes = counts.sum(axis=0)
    u = sizes / mass
    jumps, rows = np.ones((species + 1, groups)), np.empty((sweeps, (species + 1) * groups))
    for sweep in range(sweeps):
        rates_first = bug == ORDER and u[0] / sizes[0] > u[-1] / sizes[-1]
        if rates_first:
            samplers.draw_rates(sizes, jumps, u, rng)
        samplers.draw_species(counts, u, z, 0.0 if bug == DISCOUNT else sigma, jumps, rng)
        samplers.draw_unseen(u, z, sigma, mass, jumps, rng)
        if bug != LATENT and not rates_first:
            samplers.draw_rates(sizes, jumps, u, rng)
        samplers.write_row(jumps, rows[sweep])
    return rows
