"""What may go in a verdict cell, and whether a cell already holds an answer."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

_BOX = re.compile(r"([□☐]|\[ ?\])\s*([^□☐\[\]]*[^□☐\[\]\s/／・,、])")
_TICKED = re.compile(r"[■☑☒✓✔✅]|\[[xX]\]")
_TICKS = {"□": "■", "☐": "☑"}
_MARK = re.compile(
    r"[◎○〇◯△▲×✕✖]|対象外|該当なし|非該当|(?<![ぁ-ん])はい(?![ぁ-ん])|いいえ"
    r"|(?<![^\s/／、,・(（「])[-－―ー](?=[:：=＝」)）]|$)"
    r"|(?<![A-Za-z])(?:yes|no|partial(?:ly)?|n/?a|not applicable|(?-i:Y|N|OK|NG))(?![A-Za-z])",
    re.IGNORECASE,
)
_ALTERNATIVES = re.compile(r"[(（]([^()（）/／]{1,12}(?:[/／][^()（）/／]{1,12})+)[)）]")
# What tells (有/無) from (方式/頻度) and (12/25).
_DENIAL = re.compile(r"[無否未不非×]|なし|いいえ|\b(?:not?|non\W?\w+|fail|false)\b", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"(?:.{0,20}(?:選択|選んで|記入|入力|記載|回答)(?:して|を)?(?:ください|下さい|願います|お願いします)"
    r"|未(?:選択|回答|記入|入力)|選択|(?:回答|記入)欄|自由(?:記述|記入)|ここに(?:記入|入力)"
    r"|(?:please )?(?:select|choose)(?: one| an? \w+| from (?:the )?\w+)?|tbd|todo"
    r"|(?:please |click (?:here )?to )?(?:enter|type|insert) (?:your |an? )?"
    r"(?:answer|response|text|comment)s?(?: here)?)",
    re.IGNORECASE,
)


def is_unanswered(text: str) -> bool:
    """Empty, a line to write on, a prompt such as 選択してください, or boxes with no tick."""
    if boxes_in(text):
        return not _TICKED.search(text)
    plain = unicodedata.normalize("NFKC", text).strip()
    words = plain.strip("-―_.。…▼※*()[]<>【】 ")
    if not words:
        return plain not in ("-", "―")  # a lone dash is how people say "not applicable"
    return bool(_PLACEHOLDER.fullmatch(words)) or _is_menu(text)


def boxes_in(text: str) -> tuple[str, ...]:
    """The labels in □はい □いいえ."""
    return tuple(found[2] for found in _BOX.finditer(text))


def legend_in(text: str) -> tuple[str, ...]:
    """The marks in "○:実施済 △:一部 ×:未実施", "Yes/No" or "(有/無)", spelled as they are there."""
    marks: list[str] = []
    end = -2
    for found in _MARK.finditer(text):
        explains_the_last = found.start() == end + 1 and text[end] in ":：=＝…(（"
        if not explains_the_last:
            marks.append(found[0])
        end = found.end()
    listed = _ALTERNATIVES.search(text)
    if listed and _DENIAL.search(listed[1]) and not re.search(r"(?i)n/a|[:：=＝]", listed[1]):
        marks = [word.strip() for word in re.split("[/／]", listed[1])]
    return tuple(dict.fromkeys(marks)) if len(set(marks)) > 1 else ()


def fullest_legend(texts: Sequence[str]) -> str:
    """Of the notes around a table. A legend may also be laid out with one mark to a cell."""
    spread = " ".join(
        f"{text} {'' if _MARK.match(following) or not _MARK.fullmatch(text) else following}".strip()
        for text, following in pairwise([*texts, ""])
        if _MARK.match(text)
    )
    marked_notes = [text for text in [*texts, spread] if _MARK.search(text) and legend_in(text)]
    return max(marked_notes, key=lambda text: len(legend_in(text)), default="")


def in_cell(text: str) -> tuple[str, ...]:
    """The choices that a cell itself offers."""
    return boxes_in(text) or (legend_in(text) if _is_menu(text) else ())


def allowed(verdict: str, choices: Sequence[str]) -> str | None:
    """The sheet's own spelling of a verdict: ○, 〇 and ◯ look alike, but only one is counted."""
    return next((choice for choice in choices if _folded(choice) == _folded(verdict)), None)


def marked(text: str, verdict: str) -> str:
    """What a verdict cell becomes: its box is ticked, or else its text is replaced."""
    for box in _BOX.finditer(text):
        if box[2] == verdict:
            return text[: box.start()] + _TICKS.get(box[1], "[x]") + text[box.end(1) :]
    return verdict


def chosen(text: str) -> str:
    """The verdict in a cell that has been answered."""
    tick = _TICKED.search(text)
    return next(iter(boxes_in("□" + text[tick.end() :])), text) if tick else text


def _is_menu(text: str) -> bool:
    """As in はい・いいえ, of which one is to be left."""
    return bool(legend_in(text)) and not _MARK.sub("", text).strip(" 　/／・,、()（）")


def _folded(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold().strip()
    return plain.translate(str.maketrans("〇◯✕✖", "○○××"))
