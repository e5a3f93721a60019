"""A text as claims, each with the passages that it cites or that its paragraph cites for it."""

import re
from dataclasses import dataclass

from agents.citations import cited_numbers, sentences, without_markers
from agents.numbers import pattern, plain

_ITEM = pattern(r"\s*(?:[-*+•] |[・|]|\(?\d{1,3}[.)](?!\d))")
_TABLE_RULE = pattern(r"[\s|:]*-[\s|:-]*")
_YES_OR_NO = re.compile(
    r"(?:\W|はい|いいえ|いえ|ええ|できます|できません|可能です|大丈夫です|そうです|違います|残念ながら"
    r"|(?<=[いえ]、)\w{1,5}(?:ます|ません)"
    r"|(?<=[so], )(?:it|you|they) (?:is|are|do|does|may)(?: not|n't)?"
    r"|yes|not quite|not always|no|unfortunately|correct|you can(?:not|['’]t)?|it depends"
    r"|場合によります)*+",
    re.IGNORECASE,
)
_LEADS_IN = pattern(
    r"^#|:$|(?:次|以下|下記)の(?:とおり|通り|よう)|によ(?:って|り)(?:異な|変わ|決ま)"
    r"|\bas follows\b|\bdepends on\b"
)
_LEAVES_OPEN = pattern(
    r"(?:記載|記述|定め|規定|明記|言及|情報|説明)[^。、]{0,10}(?:ません|ない|なく|なし)"
    r"|(?:書かれ|触れ|示され|載っ|定められ)[^。、]{0,6}(?:ません|ない)|不明|見つかりません|見当たりません"
    r"|(?:分か|わか)りません|(?:確認|判断|特定)できません"
    r"|(?:\bnot|n['’]t|\bcannot|\bneither \w+|\bnone of [\w ]{1,20}) (?:\w+ )?"
    r"(?:say|said|state|specif|mention|address|find|tell|list|spell|settle|define|explain|clear)"
    r"|\b(?:documents?|passages?|polic(?:y|ies)|rules?|handbook|text) (?:do|does)(?: not|n['’]t)"
    r" (?:give|cover|set|show|include|describe)"
    r"|\b(?:unclear|silent|nothing (?:about|on)|no mention)\b"
)
_REFERS_ON = pattern(
    r"(?:確認|相談|問い?合わ?せ|尋ね|聞いて|聞き)(?:して)?(?:み[^。]{0,2})?"
    r"(?:ください|下さい|を?おすすめ|を?お勧め|を?お願い|するのが|すると|が確実)"
    r"|^(?:詳しく|詳細|不明な?点|お?問い?合わ?せ先?)は.{1,30}(?:まで|へ|です)\W*$"
    r"|(?:^|\bplease |, |\bbest to |\bso )"
    r"(?:ask|contact|check with|confirm|consult|talk to|reach out)\b"
)
_COURTESY = pattern(
    r"(?:(?:(?:この(?:たび|度)は|心より|謹んで|誠に|どうぞ|ご(?:結婚|出産|質問|連絡))、?){0,3}"
    r"(?:お(?:悔やみ|見舞い)を?申し上げます|ご愁傷(?:さま|様)です|おめでとうございます"
    r"|ありがとうございます|お大事に(?:なさってください|してください)?|お疲れ(?:さま|様)です)"
    r"|(?:I(?: am|['’]m) )?(?:so |very )?sorry"
    r" (?:for your loss|to hear (?:that|this|(?:about|of) your \w+))"
    r"|congratulations(?: on (?:your|the)(?: new)? \w+)?|my condolences|get well soon|good luck"
    r"|thank(?:s| you)(?: for (?:asking|your question))?|have a (?:good|safe) trip"
    r"|(?:I )?hope (?:this|that) helps|(?:I hope you )?feel better soon)[.!。]*"
)
_CONDITION = pattern(
    r"必要(?:です|があります|になります|となります)|に限(?:り|られ)ます|が条件|なければなりません"
    r"|^(?:ただし|但し).*(?:対象外|除きます|ません|ください)"
    r"|\b(?:(?:is|are) (?:needed|required)|needs?|requires?|must|subject to"
    r"|only (?:if|when|with))\b"
)
_WAIVES = pattern(r"不要|必要[はが]?(?:ありません|ない)|\b(?:no|not|without)\b|n['’]t\b")


@dataclass(frozen=True)
class Claim:
    text: str  # in `plain` form
    cited: tuple[int, ...]

    @property
    def needs_source(self) -> bool:
        words = without_markers(self.text).strip()
        cues = (_LEADS_IN, _LEAVES_OPEN, _REFERS_ON)
        says_nothing = _YES_OR_NO.fullmatch(words) or _COURTESY.fullmatch(words)
        return not (says_nothing or any(cue.search(words) for cue in cues))


def claims_in(text: str) -> list[Claim]:
    """A marker covers the unmarked claims before it in its paragraph or list, and its own list.

    It also covers a condition that follows it, which can only narrow what was cited.
    """
    claims = []
    for block in _blocks(text):
        parts = [(part, line) for line in block for part in _parts(line)]
        ahead: list[tuple[int, ...]] = [()]
        for part, _ in reversed(parts):
            ahead.append(tuple(cited_numbers(part)) or ahead[-1])
        lead_in: tuple[int, ...] = ()
        for (part, line), cited in zip(parts, reversed(ahead), strict=False):
            if not _ITEM.match(line):
                lead_in = tuple(cited_numbers(part)) or lead_in
            elif not cited_numbers(part):
                cited += lead_in
            if not cited and _is_condition(part):
                cited = lead_in
            introduces = not cited_numbers(part) and _LEADS_IN.search(part)
            claims.append(Claim(part, () if introduces else cited))
    return claims


def _is_condition(sentence: str) -> bool:
    is_claim = Claim(sentence, ()).needs_source
    return is_claim and bool(_CONDITION.search(sentence)) and not _WAIVES.search(sentence)


def _parts(line: str) -> list[str]:
    return [line] if line.startswith("|") else sentences(line)


def _blocks(text: str) -> list[list[str]]:
    """Paragraphs. A list or table belongs with the line above it, and so does a lone marker."""
    blocks: list[list[str]] = [[]]
    after_gap = False
    for written in text.splitlines():
        line = plain(
            re.sub(r"^\s*(?:[①-⑳]|\*\*(?=[^*]{1,30}\*\*\s*$)(?!.*[。.\d]))", _as_mark, written)
        )
        line = line.strip()
        if line and _TABLE_RULE.fullmatch(line):
            if blocks[-1] and "|" in line:
                blocks[-1][-1] = f"# {blocks[-1][-1]}"  # a table's header is a heading
        elif line:
            if after_gap and not _ITEM.match(line) and len(without_markers(line)) > 4:
                blocks.append([])
            blocks[-1].append(line)
        after_gap = not line
    return blocks


def _as_mark(found: re.Match[str]) -> str:
    """A short line in bold is a heading, and ① is a bullet."""
    return "# " if found[0].endswith("*") else "- "
