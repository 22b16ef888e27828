"""Audit the diagnosis: `python -m tests.audit`. Is what it says true, and do its remedies help?"""

import argparse
import sys
from collections import Counter

import numpy as np

from tests.audit.claims import CLAIMS
from tests.audit.runs import Run
from tests.audit.situations import FRESH, TUNING, at_random, with_other_trainer

HELPS = 0.99  # of the squared miss on unseen data
ENOUGH = 0.95  # of the remedies


def audit(name, situation, seed, counts, verbose):
    drawn = situation.source(np.random.default_rng([seed, *name.encode()]))
    run = Run(situation.setup(drawn.data), drawn, seed)
    finding = run.fit.finding
    key = finding.remedy.key
    assert run.fit.overflowed or np.isclose(run.error, run.fit.errors[-1]), name
    faults = [f"FALSE: {c}" for c in (finding.name, *finding.remarks, key) if not CLAIMS[c](run)]
    counts["runs"] += 1
    counts["false"] += bool(faults)
    counts["diagnosis", finding.name] += 1
    if key:
        before, after = (each.squared_miss(drawn.unseen) for each in (run, run.remedied()))
        helped = bool(after < HELPS * before)
        counts.update(remedies=1, helped=helped)
        counts["remedy", key] += 1
        faults += [f"NO HELP: {before:.3g} to {after:.3g}"] * (not helped)
    if faults or verbose:
        print(f"{name}, seed {seed}: {finding.name}. {finding.evidence} {finding.advice}")
        print("   ", *faults, situation.design, situation.trainer, situation.epochs)


def report(title, counts):
    share = counts["helped"] / counts["remedies"] if counts["remedies"] else 1
    print(f"\n{title}: {counts['runs']} runs, {counts['false']} with a false claim.")
    print(f"{counts['helped']} of {counts['remedies']} remedies helped ({share:.1%}).")
    for kind in ("diagnosis", "remedy"):
        print(kind, {key[1]: count for key, count in counts.most_common() if key[0] == kind})
    return not counts["false"] and share >= ENOUGH


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="the situations it was tuned on")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(200, 210))
    parser.add_argument("--only", default="", help="a part of the situations' names")
    parser.add_argument("--verbose", action="store_true", help="print every finding")
    parser.add_argument("--random", type=int, default=50, help="random settings for each seed")
    parser.add_argument("--trainers", type=int, default=30, help="the same, for other trainers")
    options = parser.parse_args()
    situations, chosen, drawn = TUNING if options.tuning else FRESH, Counter(), Counter()
    others = Counter()
    for seed in options.seeds:
        cases = [(name, situation, chosen) for name, situation in situations.items()]
        for k in range(options.random):
            name, situation = at_random(situations, np.random.default_rng([seed, k]))
            cases.append((f"{name}, random {k}", situation, drawn))
        for k in range(options.trainers):
            name, situation = with_other_trainer(situations, np.random.default_rng([seed, k, 1]))
            cases.append((f"{name}, trainer {k}", situation, others))
        for name, situation, counts in cases:
            if options.only in name:
                with np.errstate(all="ignore"):
                    audit(name, situation, seed, counts, options.verbose)
    passed = [report("Chosen settings", chosen), report("Random settings", drawn)]
    passed.append(report("Other trainers", others))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
