"""Plain Gibbs samplers for the posteriors of three models, given a table of counts.

`counts` has a row for each species and a column for each group, and every species has been seen.
A sampler returns a row for each sweep, laid out as `validate simulate --given` writes it. The first
sweeps are not stationary: drop them. The functions run as they are, or after `compile_all`.

    hierarchical(counts, alpha, mass, ...)     hierarchical:d=D,alpha=ALPHA,mass=MASS
    additive(counts, z, mass, ...)             additive:d=D,z=Z,mass=MASS
    gengamma(counts, z, sigma, mass, ...)      additive:d=D,z=Z,marginal=gengamma,sigma=SIGMA,mass=MASS

With one group the last is gengamma:sigma=SIGMA,mass=MASS, whatever z.
"""

import importlib
import inspect
import math

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Values = NDArray[np.float64]


def compile_all(module: str = __name__) -> None:
    """Replace a module's functions, by default this one's, by those that Numba compiles from them."""
    numba, members = importlib.import_module("numba"), vars(importlib.import_module(module))
    for name, value in list(members.items()):
        if inspect.isfunction(value) and value.__module__ == module and value is not compile_all:
            members[name] = numba.njit(value)


def write_row(jumps: Values, row: Values) -> None:
    """Normalise each group's jumps into a row."""
    sets, groups = jumps.shape
    for i in range(groups):
        total = jumps[:, i].sum()
        for j in range(sets):
            row[j * groups + i] = jumps[j, i] / total


# The hierarchical Dirichlet process, by direct assignment (Teh, Jordan, Beal and Blei 2006).
# The groups' concentration is alpha times the root's total, so its prior is Gamma(mass, rate 1/alpha).


def draw_tables(counts: Counts, concentration: float, root: Values, tables: Values, rng: Generator) -> None:
    """Seat each species' observations in each group, and count the species' tables."""
    for j in range(counts.shape[0]):
        strength = concentration * root[j]
        tables[j] = 0
        for i in range(counts.shape[1]):
            for seated in range(counts[j, i]):
                if seated == 0 or rng.random() * (strength + seated) < strength:
                    tables[j] += 1


def draw_concentration(
    sizes: Counts, concentration: float, tables: Values, alpha: float, mass: float, rng: Generator
) -> float:
    """Update the concentration through a beta variable for each group, as Escobar and West (1995) do."""
    rate = 1 / alpha
    for size in sizes:
        if size > 0:
            rate -= math.log(rng.beta(concentration, float(size)))
    return rng.standard_gamma(mass + tables.sum()) / rate


def draw_root(tables: Values, mass: float, root: Values, rng: Generator) -> None:
    """Draw the root's weights, which are Dirichlet given the tables."""
    for j in range(len(tables)):
        root[j] = rng.standard_gamma(tables[j])
    root[-1] = rng.standard_gamma(mass)
    root /= root.sum()


def draw_groups(counts: Counts, concentration: float, root: Values, jumps: Values, rng: Generator) -> None:
    """Draw gamma variables that normalise to each group's Dirichlet weights."""
    for i in range(counts.shape[1]):
        for j in range(counts.shape[0]):
            jumps[j, i] = rng.standard_gamma(concentration * root[j] + counts[j, i])
        jumps[-1, i] = rng.standard_gamma(concentration * root[-1])


def hierarchical(counts: Counts, alpha: float, mass: float, sweeps: int, rng: Generator) -> Values:
    """Run the chain of a hierarchical vector with a gamma root."""
    species, groups = counts.shape
    sizes = counts.sum(axis=0)
    concentration = float(alpha * mass)
    root, tables = np.full(species + 1, 1 / (species + 1)), np.ones(species)
    jumps, rows = np.empty((species + 1, groups)), np.empty((sweeps, (species + 1) * groups))
    for sweep in range(sweeps):
        draw_tables(counts, concentration, root, tables, rng)
        concentration = draw_concentration(sizes, concentration, tables, alpha, mass, rng)
        draw_root(tables, mass, root, rng)
        draw_groups(counts, concentration, root, jumps, rng)
        write_row(jumps, rows[sweep])
    return rows


# Each group's measure is a common one plus its own (Lijoi, Nipoti and Prünster 2014). Given a gamma
# variable u for each group, each of them has the posterior of James, Lijoi and Prünster (2009).


def tilted_total(mass: float, sigma: float, rate: float, rng: Generator) -> float:
    """Draw the total of a generalized gamma measure.

    It is a sum of stable variables (Kanter 1975), each accepted with chance exp(-x) (Hofert 2011).
    """
    if mass == 0:
        return 0.0
    if sigma == 0:
        return rng.standard_gamma(mass) / rate
    exponent = mass * math.pow(rate, sigma) / sigma
    if sigma == 0.5:
        return rng.wald(exponent / 2, exponent * exponent / 2) / rate
    pieces = math.ceil(exponent)
    scale = math.pow(exponent / pieces, 1 / sigma)
    total, accepted = 0.0, 0
    while accepted < pieces:
        angle = math.pi * (1 - rng.random())
        stable = math.sin(sigma * angle) / math.pow(math.sin(angle), 1 / sigma)
        stable *= math.pow(math.sin((1 - sigma) * angle) / rng.standard_exponential(), (1 - sigma) / sigma)
        if scale * stable < rng.standard_exponential():
            total += scale * stable
            accepted += 1
    return total / rate


def draw_rates(sizes: Counts, jumps: Values, u: Values, rng: Generator) -> None:
    """Draw each u, whose shape is the group's size and whose rate is its total mass."""
    for i in range(len(u)):
        u[i] = rng.standard_gamma(float(sizes[i])) / jumps[:, i].sum() if sizes[i] > 0 else 0.0


def draw_species(counts: Counts, u: Values, z: float, sigma: float, jumps: Values, rng: Generator) -> None:
    """Draw the measure that each species belongs to, and then its jump."""
    common_rate = 1 + u.sum()
    for j in range(counts.shape[0]):
        count, home = counts[j].sum(), counts[j].argmax()
        shape, own_chance = count - sigma, 0.0
        if counts[j, home] == count:
            common = z * math.pow((1 + u[home]) / common_rate, shape)
            own_chance = (1 - z) / (1 - z + common)
        if own_chance > 0 and rng.random() < own_chance:
            jumps[j, :] = 0
            jumps[j, home] = rng.standard_gamma(shape) / (1 + u[home])
        else:
            jumps[j, :] = rng.standard_gamma(shape) / common_rate


def draw_unseen(u: Values, z: float, sigma: float, mass: float, jumps: Values, rng: Generator) -> None:
    """Draw each group's mass on the species that nobody has seen."""
    common = tilted_total(z * mass, sigma, 1 + u.sum(), rng)
    for i in range(len(u)):
        jumps[-1, i] = common + tilted_total((1 - z) * mass, sigma, 1 + u[i], rng)


def gengamma(counts: Counts, z: float, sigma: float, mass: float, sweeps: int, rng: Generator) -> Values:
    """Run the chain of an additive vector with generalized gamma marginals, for sigma from 0 to below 1."""
    species, groups = counts.shape
    sizes = counts.sum(axis=0)
    u = sizes / mass
    jumps, rows = np.empty((species + 1, groups)), np.empty((sweeps, (species + 1) * groups))
    for sweep in range(sweeps):
        draw_species(counts, u, z, sigma, jumps, rng)
        draw_unseen(u, z, sigma, mass, jumps, rng)
        draw_rates(sizes, jumps, u, rng)
        write_row(jumps, rows[sweep])
    return rows


def additive(counts: Counts, z: float, mass: float, sweeps: int, rng: Generator) -> Values:
    """Run the chain of an additive vector with gamma marginals."""
    return gengamma(counts, z, 0.0, mass, sweeps, rng)
