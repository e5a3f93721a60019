"""The date on which a document says that it takes effect."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date

from agents.knowledge.readers.document import Document
from agents.numbers import ERAS, value_of

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()

_N = "[0-9〇一二三四五六七八九十千元]{1,5}"
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DATE = re.compile(
    rf"(?:(?P<era>令和|平成|昭和|\b[rhs]) ?)?(?<!\d)(?P<year>{_N}) ?"
    r"(?:年(?:\(\w{2,6}\))?|\(\w{2,6}\)年|[./-]) ?"
    rf"(?P<month>{_N}) ?[月./-] ?(?P<day>{_N})(?: ?日)?"
    rf"|\b(?P<month_first>{_MONTH}) (?P<then_day>\d\d?)(?:st|nd|rd|th)?,? (?P<us_year>\d{{4}})"
    rf"|\b(?P<day_first>\d\d?)(?:st|nd|rd|th)?(?: of)?[ -](?P<then_month>{_MONTH}),?[ -]"
    r"(?P<uk_year>\d{4})"
)
_SPELLING = {
    "year": ("year", "us_year", "uk_year"),
    "month": ("month", "month_first", "then_month"),
    "day": ("day", "then_day", "day_first"),
}

_CHANGE = "(?:一部|全部|全面|最終)?(?:施行|改定|改訂|改正|制定|発効)"
_LABEL = (
    rf"(?:{_CHANGE}|最終更新|適用開始)(?:年月日|期日|日)?|更新日|適用日|実施日"
    r"|effective(?: date| as of| from| on)?|date effective|revision date"
    r"|(?:last )?(?:revised|amended|updated)(?: on| date)?"
)
_GAP = r"[\s:|()\[\]【】,、.*・-]*"
# It is said as "Effective: DATE", as "DATE 改定", or in a sentence about the document itself.
_LABEL_BEFORE = re.compile(rf"(?:^|[|(/]|\d日? ){_GAP}(?:\d\. )?(?:{_LABEL}){_GAP}$")
_ALONE_AFTER = re.compile(rf"\s*(?:$|[|)/。.;]|{_CHANGE}|version|by )")
_NOTHING_BEFORE = re.compile(rf"(?:^|[|(]|{_CHANGE} )(?:{_GAP}|\d{{1,2}}\.? |[附付] ?則 ?)$")
_LABEL_AFTER = re.compile(
    rf"{_GAP}(?:から|より|付け?)?{_GAP}(?:{_CHANGE}){{1,2}}(?:する|します)?(?:$|[\s|)。])"
)
_ITSELF = re.compile(
    r"(?:この|本)[^\s、。]{0,14}?(?:規則|規程|規定|規約|細則|内規|基準|方針"
    r"|要領|要綱|協定|改定|改正|改訂|ガイドライン|ポリシー"
    r"|マニュアル|書|法律|条例)[^。]{0,20}$"
    r"|\b(?:this|these) (?:[\w-]+ ){0,4}?(?:polic(?:y|ies)|rules|regulations?|guidelines?|document"
    r"|handbook|manual|procedures?|standard|code|agreement|terms|revision|version|whitepaper|paper"
    r"|playbook) (?:[\w-]+ ){0,3}?(?:effect|effective|force|revised|amended|updated|appl(?:y|ies))"
    r"(?: on| from| as of)? (?:the )?$"
)
_TAKES_EFFECT = re.compile(
    rf" ?(?:から|より|に|付けで|をもって)[、,]? ?(?:これを)?(?:{_CHANGE}|実施|適用|効力)"
)
REACH = 100  # characters either side of a date


def effective_date(document: Document) -> date | None:
    """The latest date on which the document itself took effect or was revised."""
    dates = [*_stated(_plain(document.title), history=False)]
    for section in document.sections:
        headings = _plain(" ".join(section.headings))
        history = bool(re.search(r"[附付] ?則|改[定訂正]履歴|(revision|version) history", headings))
        for line in [*(section.headings if history else ()), *section.text.splitlines()]:
            dates += _stated(_plain(line), history=history)
    return max(dates, default=None)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _stated(line: str, *, history: bool) -> Iterator[date]:
    """`history` is for the part of a document that lists its own revisions."""
    for found in _DATE.finditer(line):
        before = line[max(found.start() - REACH, 0) : found.start()]
        after = line[found.end() : found.end() + REACH]
        itself = _ITSELF.search(before)
        alone = _NOTHING_BEFORE.search(before)
        if (
            (_LABEL_BEFORE.search(before) and _ALONE_AFTER.match(after))
            or (alone and (_LABEL_AFTER.match(after) or (history and after[:1] in " :")))
            or ((itself or history) and _TAKES_EFFECT.match(after))
            or (itself and itself[0].isascii())
        ) and (day := _date(found)):
            yield day


def _date(found: re.Match[str]) -> date | None:
    year, month, day = (next(filter(None, found.group(*names))) for names in _SPELLING.values())
    era = ERAS[found["era"].upper()] if found["era"] else 0
    try:
        number = _MONTHS.index(month[:3]) + 1 if month[:3] in _MONTHS else _number(month)
        result = date(_number(year) + era, number, _number(day))
    except ValueError:
        return None
    return result if 1900 < result.year < 2200 else None


def _number(text: str) -> int:
    return int(value_of(text.replace("元", "1")))
