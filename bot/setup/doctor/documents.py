"""Reading every document, as `sodan index` does."""

from collections.abc import AsyncIterator
from pathlib import Path, PurePosixPath

from agents.knowledge.indexer import Problem
from agents.knowledge.readers import read_file
from agents.knowledge.readers.document import Unreadable
from bot.library import configured_folders, open_by_keyword
from bot.settings import Settings
from bot.setup.doctor.finding import Finding, broken, ok, warning


async def check(settings: Settings) -> AsyncIterator[Finding]:
    folders = configured_folders(settings)
    async with open_by_keyword(settings, folders) as library:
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
                if problem.folder == folder.name:
                    yield _explained(problem, folder.path / problem.document)


def _explained(problem: Problem, path: Path) -> Finding:
    name = PurePosixPath(problem.folder, problem.document)
    if path.is_symlink() or not path.is_file():
        ja = f"{name} を読めません。場所、中身、アクセス権を確認し、リンクは実体に替えてください。"
        return broken(ja=ja, en=str(problem), cause=problem.cause)
    try:
        read_file(path)  # the index keeps the cause in English only
    except Unreadable as error:
        return broken(ja=f"{name} を読めません。{error.cause('ja')}", en=str(problem))
    ja = f"{name} は一部しか読めません。読めた内容は sodan read で確認できます。"
    return warning(ja=ja, en=str(problem), cause=problem.cause)
