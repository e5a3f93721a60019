"""The `[n]` markers in a model's text, and the quotations behind them."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable, Sequence

from agents.events import Citation
from agents.knowledge.passage import Passage

QUOTE_CHARS = 200

MARKER = re.compile(r"\[(\d{1,3})\]")
_LOOSE_MARKER = re.compile(r"[\[［【](\d{1,3}(?:\s?[,、，]\s?\d{1,3})*)[\]］】]")
_SENTENCE = re.compile(r"[^\n]+?(?:[。！？]|[.!?](?= [A-Z]| ?\[\d)|$)(?: ?\[\d+\])*", re.MULTILINE)


def tidy_markers(text: str) -> str:
    """Models also write 【1】 and [1, 2]."""
    return _LOOSE_MARKER.sub(
        lambda found: "".join(f"[{int(n)}]" for n in re.findall(r"\d+", found[1])), text
    )


def cited_numbers(text: str) -> list[int]:
    return list(dict.fromkeys(int(number) for number in MARKER.findall(text)))


def without_markers(text: str) -> str:
    return re.sub(rf" ?{MARKER.pattern}", "", text)


def renumbered(text: str, new_number: Callable[[int], int]) -> str:
    return MARKER.sub(lambda found: f"[{new_number(int(found[1]))}]", text)


def sentences(text: str) -> list[str]:
    """Each sentence or line, with the markers that follow it."""
    return [sentence.strip() for sentence in _SENTENCE.findall(text) if sentence.strip()]


def cite(text: str, passages: Sequence[Passage]) -> tuple[str, tuple[Citation, ...]]:
    """Number the cited passages from 1, so that every post stands alone, and quote each."""
    order = cited_numbers(text)
    citations = []
    for number, old in enumerate(order, 1):
        claims = " ".join(claim for claim in sentences(text) if f"[{old}]" in claim)
        passage = passages[old - 1]
        citations.append(citation(passage, number, excerpt(passage.text, claims)))
    return renumbered(text, lambda old: order.index(old) + 1), tuple(citations)


def citation(passage: Passage, number: int, quote: str) -> Citation:
    return Citation(**dict(passage), number=number, quote=quote)


def excerpt(text: str, claim: str) -> str:
    """The run of whole sentences, of about QUOTE_CHARS, that shares most with the claim."""
    spans = [found.span() for found in _SENTENCE.finditer(text)]
    ends = [end for _, end in spans]
    runs = [
        text[start : ends[bisect(ends, start + QUOTE_CHARS, lo=first + 1) - 1]].strip()
        for first, (start, _) in enumerate(spans)
    ]
    wanted = _letter_pairs(without_markers(claim))
    return max(runs, key=lambda run: len(wanted & _letter_pairs(run)), default=text)


def _letter_pairs(text: str) -> set[str]:
    letters = re.sub(r"\W", "", unicodedata.normalize("NFKC", text).casefold())
    return {letters[at : at + 2] for at in range(len(letters) - 1)}
