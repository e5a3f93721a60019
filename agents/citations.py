"""The `[n]` markers in a model's text, and the quotations behind them."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import add

from agents.checks.evidence import evidence_in
from agents.checks.figures import figures_in
from agents.events import Citation
from agents.knowledge.passage import Passage

QUOTE_CHARS = 200

MARKER = re.compile(r"\[([1-9]\d{0,2})\]")  # not [0], which is code
_LOOSE_MARKER = re.compile(r"[\[［【](\d{1,3}(?:\s?[,、，]\s?\d{1,3})*)[\]］】]")
_LIST_NUMBER = r"[ \t]*\(?\d{1,3}(?:\.\d{1,2})*[.)．](?!\d)[ \t]*"
_ASIDE_ENDS = r"[^（）\n]{0,200}(?<!\d)）[^\s\[]"  # as in （在宅勤務を含む。）を行う
_FULL_STOP = rf"[。！？](?!{_ASIDE_ENDS})[」）)]?|[.!?](?= [A-Z]| ?\[\d)"
_SENTENCE = re.compile(
    rf"(?:{_LIST_NUMBER})?+[^\n]+?(?:{_FULL_STOP}|$)(?: ?\[\d+\])*",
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


def renumbered(text: str, new_numbers: Callable[[int], Iterable[int]]) -> str:
    """Replace each marker by others, and repeat none within a run."""

    def rewritten(run: re.Match[str]) -> str:
        numbers = [new for old in cited_numbers(run[0]) for new in new_numbers(old)]
        return "".join(f"[{number}]" for number in dict.fromkeys(numbers))

    return re.sub(rf"(?:{MARKER.pattern})+", rewritten, text)


def sentences(text: str) -> list[str]:
    """Each sentence or line, with the markers that follow it."""
    return [sentence.strip() for sentence in _SENTENCE.findall(text) if sentence.strip()]


def cite(text: str, passages: Sequence[Passage]) -> tuple[str, tuple[Citation, ...]]:
    """Number the cited sections from 1, so that every post stands alone, and quote each.

    Passages of one section share a number: a reader sees one source, not the index's pieces.
    """
    sections: dict[Passage, list[int]] = {}
    for old in cited_numbers(text):
        sections.setdefault(passages[old - 1].whereabouts, []).append(old)
    numbers = {old: new for new, olds in enumerate(sections.values(), 1) for old in olds}
    citations, said = [], sentences(text)
    for section, olds in sections.items():
        claims = " ".join(claim for claim in said if f"[{olds[0]}]" in claim)
        whole = section.model_copy(update={"text": "\n".join(passages[n - 1].text for n in olds)})
        quote = excerpt(passages[olds[0] - 1].text, claims)
        citations.append(citation(whole, numbers[olds[0]], quote))
    return renumbered(text, lambda old: [numbers[old]]), tuple(citations)


def citation(passage: Passage, number: int, quote: str) -> Citation:
    return Citation(**dict(passage), number=number, quote=quote)


@lru_cache(maxsize=512)  # a conclusion is written up to measure it, and again to post it
def excerpt(text: str, claim: str) -> str:
    """The run of whole sentences, of about QUOTE_CHARS, that best bears out the claim.

    Its figures count first, since they are the same in any language, and then its wording.
    """
    found = [sentence for sentence in _SENTENCE.finditer(text) if re.search(r"\w", sentence[0])]
    if not found:
        return text
    ends = [sentence.end() for sentence in found]
    if len(found) == 1 or ends[-1] <= found[0].start() + QUOTE_CHARS:  # there is nothing to choose
        return text[found[0].start() : ends[-1]].strip()
    figures, wording = set(figures_in(claim)), _letter_pairs(without_markers(claim))
    held = [set(filter(evidence_in(s[0]).holds, figures)) if figures else set() for s in found]
    echoed = [wording & _letter_pairs(sentence[0]) for sentence in found]

    def run(first: int) -> tuple[tuple[int, int, int], str]:
        start = found[first].start()
        stop = bisect(ends, start + QUOTE_CHARS, lo=first + 1)
        shared = len(set().union(*held[first:stop])), len(set().union(*echoed[first:stop]))
        return (*shared, -first), text[start : ends[stop - 1]].strip()

    return max(map(run, range(len(found))))[1]


def _letter_pairs(text: str) -> set[str]:
    letters = re.sub(r"\W", "", unicodedata.normalize("NFKC", text).casefold())
    return set(map(add, letters, letters[1:]))
