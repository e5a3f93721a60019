"""python -m benchmarks.faults [SCENARIO]... [--questions N] [--seed N]"""

import argparse
import asyncio
import os
import random
import sys
import time

from benchmarks.faults.scenarios import SCENARIOS

LIMIT = 3600  # seconds for one scenario
FAULTS = ("lost", "doubled", "stale", "damaged", "acknowledged while full")


async def passes(name, questions):
    scenario, usual = SCENARIOS[name]
    started = time.monotonic()
    figures = await asyncio.wait_for(scenario(questions or usual), LIMIT)
    figures |= {"seconds": round(time.monotonic() - started), "load": round(os.getloadavg()[1], 1)}
    print(f"{name}: " + ", ".join(f"{key} {value}" for key, value in figures.items()), flush=True)
    return not any(figures.get(fault) for fault in FAULTS)


parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("scenarios", nargs="*", help=", ".join(SCENARIOS))
parser.add_argument("--questions", type=int)
parser.add_argument("--seed", type=int, default=1)
arguments = parser.parse_args()
if unknown := set(arguments.scenarios) - set(SCENARIOS):
    parser.error(f"no such scenario: {', '.join(unknown)}")
random.seed(arguments.seed)
names = arguments.scenarios or SCENARIOS
results = [asyncio.run(passes(name, arguments.questions)) for name in names]
sys.exit(not all(results))
