"""Shortening a source's words for a chat, by whole sentences, so that no figure is cut in two."""

import re
from difflib import SequenceMatcher

from rich.cells import cell_len

from adapters.markup import plain
from agents.checks.figures import figures_in
from agents.citations import sentences
from agents.events import Citation

WIDTH = 200  # in Latin letters, of which a Japanese character takes two
_PROVISO = re.compile(r"ただし|但し|(?:However|Except|Provided|Unless)\b")  # stays with its rule


def abridged(cited: Citation, answer: str) -> str:
    """The sentences that best bear out the answer, on one line. "…" marks what is left out."""
    parts = sentences(plain(cited.quote))
    if len(parts) == 1:
        return " ".join(parts[0].split())
    claims = " ".join(claim for claim in sentences(answer) if f"[{cited.number}]" in claim)
    figures = set(figures_in(claims))

    def bearing(at: int) -> tuple[int, int]:
        alike = SequenceMatcher(None, claims, parts[at], autojunk=False).get_matching_blocks()
        shared = figures.intersection(figures_in(parts[at]))
        return len(shared), sum(run.size for run in alike if run.size > 1)

    bearings = list(map(bearing, range(len(parts))))
    most_shared, most_alike = max(bearings, default=(0, 0))
    kept: set[int] = set()
    room = WIDTH
    for at in sorted(range(len(parts)), key=bearings.__getitem__, reverse=True):
        room -= cell_len(parts[at])
        shared, alike = bearings[at]
        beside_the_point = not shared and (most_shared or 2 * alike < most_alike)
        if kept and (room < 0 or beside_the_point):
            break
        kept.add(at)
    kept |= {at for at, part in enumerate(parts) if at - 1 in kept and _PROVISO.match(part)}
    shown = [
        part if at in kept else "…"
        for at, part in enumerate(parts)
        if at in kept or at - 1 in kept or at == 0
    ]
    return " ".join(" ".join(shown).split())
