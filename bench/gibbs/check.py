"""Runs `validate check --given --thin auto` on plain Gibbs samplers, right and wrong.

    python bench/gibbs/check.py VALIDATE             each right chain must pass, and each planted bug fail
    python bench/gibbs/check.py VALIDATE --alarms N  N short right chains of each model, at level 0.01

VALIDATE is the path of the command. The exit status is 1 if a verdict is not as it must be. With
--numba the samplers are compiled, which gives the same draws sooner.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import faults
import numpy as np
import samplers
from samplers import Values
from scipy.stats import binom

COUNTS = np.array([[7, 2], [4, 0], [0, 3], [1, 1], [1, 0], [0, 1]])
BURN_IN = 500
ALARM_LEVEL = 0.01


@dataclass(frozen=True)
class Case:
    model: str
    right: Callable[..., Values]
    parameters: tuple[float, ...]
    wrong: Callable[..., Values]
    wrong_parameters: tuple[float, ...]
    bugs: tuple[str, ...]


def cases() -> list[Case]:
    shared = (faults.LATENT, faults.ORDER)
    return [
        Case("hierarchical:d=2,alpha=2.5,mass=1.5", samplers.hierarchical, (2.5, 1.5), faults.hierarchical, (2.5, 1.5), shared),
        Case("additive:d=2,z=0.4,mass=1.5", samplers.additive, (0.4, 1.5), faults.gengamma, (0.4, 0.0, 1.5), shared),
        Case(
            "additive:d=2,z=0.4,marginal=gengamma,sigma=0.3,mass=1.5",
            samplers.gengamma,
            (0.4, 0.3, 1.5),
            faults.gengamma,
            (0.4, 0.3, 1.5),
            (faults.DISCOUNT, *shared),
        ),
    ]


def check(command: str, model: str, chain: Values, level: float = 1e-6) -> tuple[str, list[str]]:
    """Return the verdict on a chain after its burn-in, and the findings."""
    with tempfile.TemporaryDirectory() as folder:
        draws, counts = Path(folder, "draws.npy"), Path(folder, "counts.csv")
        np.save(draws, chain[BURN_IN:])
        np.savetxt(counts, COUNTS, fmt="%d", delimiter=",", header="north,south", comments="")
        flags = ["--given", str(counts), "--thin", "auto", "--level", str(level), "--format", "json"]
        done = subprocess.run([command, "check", model, str(draws), *flags], capture_output=True, text=True, check=False)
    if not done.stdout:
        sys.exit(done.stderr)
    result = json.loads(done.stdout)
    return result["verdict"], result["findings"]


def verdicts_are_right(command: str, sweeps: int, seed: int) -> bool:
    right = True
    for case in cases():
        print(case.model)
        for bug in ("", *case.bugs):
            rng = np.random.default_rng(seed)
            if bug:
                chain = case.wrong(bug, COUNTS, *case.wrong_parameters, BURN_IN + sweeps, rng)
            else:
                chain = case.right(COUNTS, *case.parameters, BURN_IN + sweeps, rng)
            verdict, findings = check(command, case.model, chain)
            expected = "fail" if bug else "pass"
            print(f"  {bug or 'right'}: {verdict}" + ("" if verdict == expected else f", BUT MUST {expected.upper()}"))
            print("".join(f"      {finding}\n" for finding in findings), end="", flush=True)
            right = right and verdict == expected
    return right


def alarms_are_rare(command: str, chains: int, seed: int) -> bool:
    """The chains' lengths run from far too short for a verdict to long enough."""
    rng, failures = np.random.default_rng(seed), 0
    for case in cases():
        verdicts: Counter[str] = Counter()
        for sweeps in np.geomspace(300, 30_000, chains).astype(int):
            chain = case.right(COUNTS, *case.parameters, BURN_IN + int(sweeps), rng)
            verdicts[check(command, case.model, chain, ALARM_LEVEL)[0]] += 1
        print(f"{case.model}: " + ", ".join(f"{verdicts[v]} {v}" for v in ("pass", "inconclusive", "fail")), flush=True)
        failures += verdicts["fail"]
    return bool(failures <= binom.ppf(0.999, chains * len(cases()), ALARM_LEVEL))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("validate")
    parser.add_argument("--sweeps", type=int, default=400_000)
    parser.add_argument("--alarms", type=int, metavar="N")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--numba", action="store_true")
    args = parser.parse_args()
    if args.numba:
        samplers.compile_all()
        samplers.compile_all("faults")
    if args.alarms:
        sys.exit(not alarms_are_rare(args.validate, args.alarms, args.seed))
    sys.exit(not verdicts_are_right(args.validate, args.sweeps, args.seed))


if __name__ == "__main__":
    main()
