"""Links, mail addresses and phone numbers."""

import re

from agents.checks.figure import Figure, Spelling
from agents.checks.numbers import pattern
from agents.links import URL

ADDRESS_UNITS = ("link", "mail", "phone")

_HOST = r"(?:[a-z0-9-]{1,63}\.){1,6}"
# Chat clients make a link of a bare host name too.
_ENDINGS = "com|org|net|edu|gov|info|biz|io|co|ai|app|dev|me|ly|xyz|site|jp|uk|us|au|ca|eu|cn|ru"
_PATH = r"(?:/[\w\-.~:/?#@!$&+,;=%]*[\w\-~/#=%])?"


def _link(found: re.Match[str]) -> Figure:
    host, _, path = re.sub(r"(?i)^https?://", "", found[0]).partition("/")
    return Figure("link", f"{host.lower().removeprefix('www.')}/{path}".rstrip("/"))


def _phone(found: re.Match[str]) -> Figure | None:
    """The number without its country code or leading zero, which writers add and drop."""
    national = re.sub(r"^(?:\+1|1-|\+\d{2,3}(?=\D)|\+\d\d)", "", found[0])
    digits = re.sub(r"\D", "", national).lstrip("0")
    return Figure("phone", digits) if sum(map(str.isdigit, found[0])) >= 9 else None


ADDRESSES: list[Spelling] = [
    (pattern(URL.pattern), _link),
    (
        pattern(rf"(?<![\w.+-])[\w.+-]{{1,64}}@{_HOST}[a-z]{{2,24}}"),
        lambda found: Figure("mail", found[0].lower()),
    ),
    (pattern(r"(?<=\]\()(?!mailto:|tel:)[^\s()\0]{1,500}(?=\))"), _link),
    (pattern(rf"(?<![\w.-])(?:www\.{_HOST}[a-z]+|{_HOST}(?:{_ENDINGS}))\b{_PATH}"), _link),
    (
        pattern(
            r"(?<![\w.,])(?:\+\d{1,3}(?:[ .-]?\(?\d{1,4}\)?){2,5}"
            r"|(?:1-)?(?:\(\d{2,5}\) ?|\d{2,5}[-.(])\d{1,4}[-.)]\d{3,4}"
            r"|0\d{1,4} ?\d{3,4} ?\d{3,4})(?!\d)"
        ),
        _phone,
    ),
]
