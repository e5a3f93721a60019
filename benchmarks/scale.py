"""Speed and memory: at 100,000 passages, and at one and ten times a real handbook.

python -m benchmarks.scale [COPIES]...

The corpus is copies of the handbook. Its vectors are random, which costs a search the same, and
queries go through the real model.
"""

import asyncio
import resource
import shutil
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from agents.knowledge.embedders import LOCAL_MODEL
from agents.knowledge.folder import Folder
from agents.knowledge.index import Index
from benchmarks.search import SHARED, questions_of
from bot.config import Config
from bot.library import open_library
from bot.settings import Settings

HANDBOOK = SHARED / "data" / "corpora" / "gitlab"
PASSAGES = 100_000
DIMENSIONS = 384


def opened(root, embeddings):
    environ = {"SODAN_HOME": str(root), "SODAN_EMBEDDINGS": embeddings}
    return open_library(Settings(Config(), None, root, environ), at(root), wait=True, watch=False)


def at(root):
    return [Folder("docs", root / "docs")]


async def build(root):
    started, cpu = time.perf_counter(), time.process_time()
    async with opened(root, "off"):
        took = f"{time.perf_counter() - started:.1f} s ({time.process_time() - cpu:.1f} s of CPU)"
    index, random = Index(root, at(root)), np.random.default_rng(0)
    memory = peak_memory()
    texts = index.unembedded(LOCAL_MODEL)
    vectors = random.standard_normal((len(texts), DIMENSIONS), np.float32) / DIMENSIONS**0.5
    index.add_vectors(LOCAL_MODEL, texts, vectors)
    return len(index.shelf(*at(root), None).pieces), took, memory


async def restart(root):
    questions = [question["question"] for question in questions_of("handbook-faq-en")]
    started, times = time.perf_counter(), []
    async with opened(root, "local") as library:
        await library.search(["ready?"], at(root))
        ready, cpu = time.perf_counter() - started, time.process_time()
        for question in questions:
            started = time.perf_counter()
            await library.search([question], at(root))
            times.append(time.perf_counter() - started)
    cpu = (time.process_time() - cpu) / len(times)
    search = f"{statistics.median(times) * 1000:.0f} ms ({cpu * 1000:.0f} ms of CPU)"
    return f"{ready:.1f} s", search, peak_memory()


def peak_memory():
    unit = 1 if sys.platform == "darwin" else 1024
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6:.0f} MB"


def run(step, root):
    return asyncio.run(step(root))


def measure(copies):
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        root = Path(scratch)
        for copy in range(copies):
            for path in HANDBOOK.rglob("*.md"):
                target = root / "docs" / str(copy) / path.relative_to(HANDBOOK)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)
        passages, *built = fresh.submit(run, build, root).result()
        cells = [f"{copies}×", f"{passages:,}", *built, *fresh.submit(run, restart, root).result()]
    print(f"| {' | '.join(cells)} |", flush=True)
    return passages


if __name__ == "__main__":
    print("| Size | Passages | First index | Its memory | Restart | Median search | Memory |")
    print("|---|---|---|---|---|---|---|")
    in_one = measure(1)
    for copies in [*map(int, sys.argv[1:])] or [10, -(-PASSAGES // in_one)]:
        measure(copies)
