"""python -m benchmarks.faults [SCENARIO]... [--questions N] [--seed N]"""

import argparse
import asyncio
import os
import random
import sys
import time

from benchmarks.faults.scenarios import SCENARIOS

LIMIT = 3600  # seconds for one scenario
AT_MOST = {
    **dict.fromkeys(("lost", "doubled", "stale", "damaged", "acknowledged while full"), 0),
    "all answered after (s)": 30,
    "acknowledged p99 (ms)": 500,
    "growth in the second half": 1.05,
}


async def passes(name, questions):
    scenario, usual = SCENARIOS[name]
    started = time.monotonic()
    figures = await asyncio.wait_for(scenario(questions or usual), LIMIT)
    figures |= {"seconds": round(time.monotonic() - started), "load": round(os.getloadavg()[1], 1)}
    print(f"{name}: " + ", ".join(f"{key} {value}" for key, value in figures.items()), flush=True)
    return all(figures.get(key, 0) <= most for key, most in AT_MOST.items())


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
