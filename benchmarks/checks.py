"""How often code rejects a right answer, and catches a wrong one: python -m benchmarks.checks"""

import argparse
import json
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from agents.checks.claims import faults_in
from agents.citations import MARKER
from agents.knowledge.cutting import cut
from agents.knowledge.dates import effective_date
from agents.knowledge.entries import PASSAGE_BYTES
from agents.knowledge.passage import Passage
from agents.knowledge.readers import read_file
from agents.question import Question
from benchmarks.planting import plant

ANSWERS = Path(__file__).parent / "data" / "ideal-answers.jsonl"
SETS = Path(__file__).resolve().parents[2] / "shared" / "data" / "qa"
TODAY = date(2026, 6, 1)
MAX_LENGTH = 2000


@dataclass(frozen=True)
class Case:
    id: str
    question: Question
    passages: list[Passage]
    ideal: str  # its markers number `passages`
    unseen: str | None  # wrong in a way that code is not expected to see
    unseen_kind: str | None

    def faults(self, text: str) -> list[str]:
        return faults_in(text, self.passages, self.question, MAX_LENGTH)


def cases(answers: Path = ANSWERS) -> Iterator[Case]:
    return map(_case, _records(answers))


def _case(record: dict[str, Any]) -> Case:
    """A source is a section, so a marker becomes one marker for each passage of that section."""
    folder = SETS / record["set"]
    passages: list[Passage] = []
    markers = []
    for source in record["sources"]:
        found = [
            passage
            for passage in _passages(folder / "docs", source["doc"])
            if passage.section.rpartition(" > ")[2] == source["section"]
            or (not passage.section and source["section"] == passage.title)
        ]
        if not found:
            raise LookupError(f"{record['id']} cites {source}, which the readers do not find.")
        markers.append("".join(f"[{len(passages) + n}]" for n in range(1, len(found) + 1)))
        passages += found

    def renumbered(text: str) -> str:
        return MARKER.sub(lambda marker: markers[int(marker[1]) - 1], text)

    asked = next(q for q in _records(folder / "questions.jsonl") if q["id"] == record["id"])
    unseen = record["unseen"]
    return Case(
        record["id"],
        Question(asked["question"], today=TODAY),
        passages,
        renumbered(record["answer"]),
        unseen and renumbered(unseen["answer"]),
        unseen and unseen["kind"],
    )


@cache
def _records(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


@cache
def _passages(folder: Path, name: str) -> list[Passage]:
    document = read_file(folder / name)
    effective = effective_date(document)
    return [
        Passage(
            folder="docs",
            document=name,
            title=document.title,
            section=" > ".join(section.headings),
            text=text,
            effective=effective,
        )
        for section in document.sections
        for text in cut(section.text, PASSAGE_BYTES)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=Path, default=ANSWERS)
    parser.add_argument("--rounds", type=int, default=5, help="times to plant in each answer")
    parser.add_argument("--misses", action="store_true", help="print each case that went wrong")
    options = parser.parse_args()
    if not SETS.is_dir():
        parser.error(f"The question sets are not in {SETS}.")

    rejected: dict[str, list[bool]] = defaultdict(list)
    seconds = []
    for case in cases(options.answers):
        started = time.process_time()
        faults = case.faults(case.ideal)
        seconds.append(time.process_time() - started)
        rejected["ideal answers (goal: at most 2%)"].append(bool(faults))
        if faults:  # its wrong versions would be rejected for the wrong reason
            if options.misses:
                print("REJECTED", case.id, case.question.text, case.ideal, *faults, sep="\n  ")
            continue
        cited = "\n".join(f"{p.title}\n{p.section}\n{p.text}" for p in case.passages)
        chances = (Random(f"{seed} {case.id}") for seed in range(options.rounds))
        for planted in dict.fromkeys(p for c in chances for p in plant(case.ideal, cited, c)):
            caught = bool(case.faults(planted.text))
            if planted.is_present:
                rejected["planted, new value present"].append(caught)
                continue
            rejected["planted, new value absent (goal: at least 98%)"].append(caught)
            rejected[f"planted, new value absent: {planted.kind}"].append(caught)
            if options.misses and not caught:
                print("MISSED", case.id, case.question.text, case.ideal, planted.text, sep="\n  ")
        if case.unseen:
            rejected["wrong with no new figure"].append(bool(case.faults(case.unseen)))

    for name, results in sorted(rejected.items()):
        print(
            f"{name:50} rejected {sum(results):3}/{len(results):<3} {statistics.mean(results):.1%}"
        )
    print(f"CPU a check: median {statistics.median(seconds):.4f} s, longest {max(seconds):.4f} s")


if __name__ == "__main__":
    main()
