"""Reading the manual, as its tests need to."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def code_blocks(text, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE)


def table_rows(text):
    """Each row that begins with a name in code, as that name and the row's next cell."""
    return dict(re.findall(r"^\| `([^`]+)` \|([^|]*)\|", text, re.MULTILINE))
