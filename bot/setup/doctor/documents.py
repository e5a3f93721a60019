"""Reading every document, as `sodan index` does."""

from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import PurePosixPath

from agents.knowledge.indexer import Problem
from agents.knowledge.readers import SAVE_AS
from bot.library import configured_folders, open_library
from bot.settings import Settings
from bot.setup.doctor.finding import Finding, broken, ok, warning


async def check(settings: Settings) -> AsyncIterator[Finding]:
    folders = configured_folders(settings)
    by_keyword = replace(settings, environ={**settings.environ, "SODAN_EMBEDDINGS": "off"})
    async with open_library(by_keyword, folders, wait=True, watch=False) as library:
        for folder in folders:
            if count := library.overview([folder]).count:
                yield ok(
                    ja=f"{folder.name} の {count} 件を読み込みました。",
                    en=f"Read {count} in {folder.name}.",
                )
            else:
                yield warning(
                    ja=f"{folder.name} に読める文書がありません。ファイルを入れてください。",
                    en=f"{folder.name} has no readable document. Put your files in it.",
                )
        for problem in library.problems:
            yield _unread(problem)


def _unread(problem: Problem) -> Finding:
    path = PurePosixPath(problem.folder, problem.document)
    if suffix := SAVE_AS.get(path.suffix.lower()):
        ja = f"{path} は対応していない形式です。開いて {suffix} で保存し直してください。"
        return broken(ja=ja, en=str(problem))
    if problem.in_part:
        ja = f"{path} は一部しか読めません。sodan read で、読めた内容を確認してください。"
        return warning(ja=ja, en=str(problem), cause=problem.cause)
    ja = (
        f"{path} を読めません。開けることを確かめ、パスワードは解除し、"
        "スキャン画像は OCR にかけて、保存し直してください。"
    )
    return broken(ja=ja, en=str(problem), cause=problem.cause)
