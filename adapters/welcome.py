"""What Sodan says of itself on a first meeting, and on its home tab."""

from collections.abc import Callable

from adapters import wording
from adapters.post import Post
from agents.knowledge.folder import Audience
from agents.language import Language, language_of
from agents.team import Team
from agents.wording import HELP

Welcome = Callable[[Language], Post]

MAX_TITLES = 8


def welcome(team: Team, language: Language) -> Post:
    """It names company-wide documents only, so it is safe wherever it is shown."""
    known, updates = [], []
    for expert in team.experts.values():
        overview = team.library.overview(expert.folders_open_to(Audience()))
        if titles := sorted(overview.titles, key=lambda title: language_of(title) != language):
            some = wording.COMMA(language).join(titles[:MAX_TITLES])
            some += " …" if len(titles) > MAX_TITLES else ""
            known.append(
                wording.KNOWS(language, title=expert.title(language), count=len(titles), some=some)
            )
            updates += [overview.updated] if overview.updated else []
    if updates:
        known.append(wording.UPDATED(language, date=f"{max(updates):%Y-%m-%d}"))
    knowledge = "\n".join([wording.WHAT_I_KNOW(language), *known]) if known else ""
    parts = [HELP(language), knowledge, wording.WHO_CAN_SEE(language)]
    return Post("notice", language, "\n\n".join(filter(None, parts)), wording.WELCOME(language))
