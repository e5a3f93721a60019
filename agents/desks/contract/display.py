"""How a review reads in a chat or a terminal."""

from collections.abc import Iterator, Sequence

from agents.citations import citation, excerpt
from agents.desks.contract import wording
from agents.desks.contract.case import Case
from agents.desks.contract.difference import inline, pieces
from agents.desks.contract.edits import Edit, Placed
from agents.desks.text import literal
from agents.events import Citation
from agents.knowledge.passage import Passage

CHAT_CHARS = 5000  # of edits in one message
CHAT_EDITS = 10
CHAT_ITEMS = 8  # in a list beside the review


def earlier_changes(case: Case, in_full: bool) -> str:
    changed = [paragraph for paragraph in case.contract.paragraphs if paragraph.tracked]
    authors = literal(", ".join(dict.fromkeys(a for each in changed for a in each.authors)))
    lines = [f"{wording.clause_name(p.clause)} {p.tracked}".strip() for p in changed]
    return _listed(case, wording.EARLIER_CHANGES(case.language, authors=authors), lines, in_full)


def links(case: Case, in_full: bool) -> str:
    return _listed(case, wording.LINKS(case.language), case.contract.links, in_full)


def unplaced(case: Case, edits: Sequence[Edit], in_full: bool) -> str:
    lines = [literal(f"“{edit.before}” → “{edit.after}”") for edit in edits]
    return _listed(case, wording.UNPLACED(case.language), lines, in_full)


def _listed(case: Case, heading: str, lines: Sequence[str], in_full: bool) -> str:
    shown = [f"- {line}" for line in (lines if in_full else lines[:CHAT_ITEMS])]
    if rest := len(lines) - len(shown):
        shown.append(f"- {wording.AND_MORE(case.language, count=rest)}")
    return "\n".join([heading, *shown]) if lines else ""


def edit_list(
    case: Case, edits: Sequence[Placed], comments: bool, in_full: bool
) -> tuple[str, tuple[Citation, ...]]:
    """Each edit inline, with its reason or else its comment, and the playbook that is cited."""
    blocks: list[str] = []
    cited: dict[Passage, Citation] = {}
    for edit in edits:
        if not in_full and (len(blocks) == CHAT_EDITS or sum(map(len, blocks)) > CHAT_CHARS):
            rest = len(edits) - len(blocks)
            blocks.append(wording.MORE_EDITS(case.language, count=rest, next=edit.number))
            break
        sources = () if comments else edit.sources
        for source in sources:
            quote = excerpt(source.text, edit.edit.reason)
            cited.setdefault(source, citation(source, len(cited) + 1, quote))
        markers = "".join(f"[{cited[source].number}]" for source in sources)
        blocks.append("\n".join(_edit_lines(case, edit, comments, markers)))
    return "\n\n".join(blocks), tuple(cited.values())


def _edit_lines(case: Case, placed: Placed, comments: bool, markers: str) -> Iterator[str]:
    language, edit = case.language, placed.edit
    paragraph = case.contract.by_id[placed.paragraph]
    where = wording.clause_name(paragraph.clause)
    if not placed.changes:
        where = wording.ADDED_AFTER(language, clause=where) if where else wording.ADDED(language)
    title = f"{placed.number}. {where}".strip()
    yield f"**{title}** · {wording.SEVERITIES[edit.severity](language)}"
    if placed.changes:
        yield f"> {inline(pieces(paragraph.text, placed.changes))}"
    yield from (f"> {inline([('inserted', line)])}" for line in placed.added)
    if comments:
        yield wording.COMMENT(language, text=literal(edit.comment))
    else:
        yield f"{wording.REASON(language, text=literal(edit.reason))} {markers}".strip()
    if placed.concedes:
        yield wording.CONCEDES(language)
    if placed.comment_withheld:
        yield wording.COMMENT_WITHHELD(language)
