"""The words that text is indexed and searched by."""

import re
import threading
import unicodedata

import Stemmer
from sudachipy import Dictionary, SplitMode

from agents.language import JAPANESE

_RUN = re.compile(f"(?P<japanese>[{JAPANESE}]{{1,4000}})|[^\\W_{JAPANESE}]+")
_CONTENT = {"名詞", "動詞", "形容詞", "形状詞"}
_STOP_WORDS = frozenset(
    "a about an and any are as at be by can could do does for from get how i if in is it many me "
    "much my of on or our please should tell that the there this to we what when where which who "
    "why will with would you your 事 物 教える 何 幾ら 言う 知る".split()
)


class _Tools(threading.local):
    """Neither library may be used by two threads at once."""

    def __init__(self) -> None:
        self.japanese = Dictionary().tokenizer()
        self.english = Stemmer.Stemmer("english")


_tools = _Tools()


def words(text: str) -> list[str]:
    found = []
    for run in _RUN.finditer(unicodedata.normalize("NFKC", text).casefold()):
        if run["japanese"]:
            for morpheme in _tools.japanese.tokenize(run[0], SplitMode.A):
                kind, detail, *_ = morpheme.part_of_speech()
                if kind in _CONTENT and detail != "非自立可能":
                    found.append(morpheme.normalized_form())
        elif run[0] not in _STOP_WORDS:
            found.append(_tools.english.stemWord(run[0]))
    return [word for word in found if word not in _STOP_WORDS]
