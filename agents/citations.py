"""The `[n]` markers in a model's text, and the quotations behind them."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable, Sequence

from agents.checks.evidence import evidence_in
from agents.checks.figures import figures_in
from agents.events import Citation
from agents.knowledge.passage import Passage

QUOTE_CHARS = 200

MARKER = re.compile(r"\[(\d{1,3})\]")
_LOOSE_MARKER = re.compile(r"[\[［【](\d{1,3}(?:\s?[,、，]\s?\d{1,3})*)[\]］】]")
_LIST_NUMBER = r"[ \t]*\(?\d{1,3}(?:\.\d{1,2})*[.)．](?!\d)[ \t]*"
_SENTENCE = re.compile(
    rf"(?:{_LIST_NUMBER})?+[^\n]+?(?:[。！？][」）)]?|[.!?](?= [A-Z]| ?\[\d)|$)(?: ?\[\d+\])*",
    re.MULTILINE,
)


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
    """The run of whole sentences, of about QUOTE_CHARS, that best bears out the claim.

    Its figures count first, since they are the same in any language, and then its wording.
    """
    found = [sentence for sentence in _SENTENCE.finditer(text) if re.search(r"\w", sentence[0])]
    ends = [sentence.end() for sentence in found]
    figures, wording = set(figures_in(claim)), _letter_pairs(without_markers(claim))
    held = [set(filter(evidence_in(s[0]).holds, figures)) if figures else set() for s in found]

    def run(first: int) -> tuple[tuple[int, int, int], str]:
        start = found[first].start()
        stop = bisect(ends, start + QUOTE_CHARS, lo=first + 1)
        words = text[start : ends[stop - 1]].strip()
        shared = len(set().union(*held[first:stop])), len(wording & _letter_pairs(words))
        return (*shared, -first), words

    return max(map(run, range(len(found))))[1] if found else text


def _letter_pairs(text: str) -> set[str]:
    letters = re.sub(r"\W", "", unicodedata.normalize("NFKC", text).casefold())
    return {letters[at : at + 2] for at in range(len(letters) - 1)}
