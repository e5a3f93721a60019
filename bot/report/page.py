"""The report as one HTML page, with no script and nothing to fetch."""

from datetime import date

from jinja2 import Environment, PackageLoader, StrictUndefined

from agents.language import Language
from bot.report.charts import stacked
from bot.report.shape import Report
from bot.report.wording import WORDS

ROWS = {"unanswered": 20, "findings": 10, "documents": 10}  # CSV and JSON have them all


def as_page(report: Report, language: Language) -> bytes:
    def say(key: str, **blanks: object) -> str:
        return WORDS[key](language, **blanks)

    def day(when: date, year: bool = False) -> str:
        return say("full_date" if year else "short_date", date=when)

    pages = Environment(
        loader=PackageLoader("bot.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.globals |= {"say": say, "stacked": stacked, "report": report, "rows": ROWS}
    pages.filters |= {"day": day, "number": _number, "brief": _brief}
    return pages.get_template("page.html").render(language=language).encode()


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:,.1f}".removesuffix(".0")


def _brief(value: float) -> str:
    """Short enough for an axis."""
    size, mark = next(
        each for each in ((1e6, "M"), (1e3, "k"), (1, "")) if max(value, 1) >= each[0]
    )
    return f"{_number(value / size)}{mark}"
