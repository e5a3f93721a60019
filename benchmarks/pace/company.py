"""The documents and the questions, which both sides share."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from agents.prompts import numbered
from agents.team import Limits
from bot.experts import experts_of
from bot.library import configured_folders, open_library
from bot.settings import Settings
from tests.support import SHARED, toml

DOCUMENTS = {
    "rules": SHARED / "qa/work-rules-ja/docs",
    "sales": SHARED / "corpora/gitlab-ja-mt/sales/commercial",
}
INDEX = user_cache_path("sodan-speed", False)  # kept, since embedding takes most of a minute
WARM_UP = "年次有給休暇の決まりを教えてください。"


@dataclass(frozen=True)
class Asked:
    text: str
    search: str  # the planner's rewrite


def questions():
    lines = (SHARED / "qa/work-rules-ja/questions.jsonl").read_text("utf-8").splitlines()
    return [Asked(q["question"], q["search"]) for q in map(json.loads, lines) if q["doc"]]


def reworded(asked):
    """The same question in text that no cache has seen."""
    return Asked(f"すみません、{asked.text}", " ".join(reversed(asked.search.split())))


def configure(home: Path, **tables):
    home.mkdir(parents=True, exist_ok=True)
    experts = {name: {"docs": [str(folder)]} for name, folder in DOCUMENTS.items()}
    (home / "sodan.toml").write_text(toml({"experts": experts, **tables}), "utf-8")
    return home / "sodan.toml"


async def indexed_and_searched(asked):
    """Build the index. For the peer, return what each expert's search finds for each question."""
    environ = {"SODAN_HOME": str(INDEX), "SODAN_CONFIG": str(configure(INDEX))}
    settings = Settings.load(environ)
    experts, budget = experts_of(settings), Limits().passage_chars
    folders = configured_folders(settings)
    async with open_library(settings, folders, wait=True, watch=False) as library:

        async def found(each, name):
            queries = [each.text, each.search]
            return numbered(await library.context(queries, experts[name].folders, budget))

        return {each.text: {name: await found(each, name) for name in DOCUMENTS} for each in asked}


def cache_environ():
    """What a child process needs to find the embedding model."""
    return {name: os.environ[name] for name in ("HOME", "XDG_CACHE_HOME") if name in os.environ}
