"""`sodan review`: the contract desk, told its task and asking nothing."""

import asyncio
import getpass
import sys
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from adapters import terminal
from agents.desks.contract import intake, wording
from agents.desks.contract.case import Case, Memory, Task
from agents.desks.contract.contract import Contract
from agents.desks.contract.loading import load
from agents.desks.contract.review import review
from agents.desks.files import is_spreadsheet
from agents.errors import SodanError
from agents.events import Conclusion, Event, File, Plan, Started
from agents.knowledge.folder import Audience
from agents.model import ModelError
from agents.question import Asker, Question
from agents.stages import Stages
from agents.team import Team
from agents.wording import TROUBLES
from bot.desk_files import check_destination, reading, save
from bot.settings import Settings
from bot.team import open_team


async def review_file(
    settings: Settings, path: Path, task: Task | None, party: str | None, out: Path | None
) -> bool:
    """False if the review failed, or left part of the contract unread."""
    task = task or ("redline" if out and _is_docx(out) else "summary")
    if out:
        check_destination(out, path)
        _check_suffix(out, task)
    contract = await asyncio.to_thread(_read, path, settings.config.desks.contract_chars)
    login, party = getpass.getuser(), (party or "").strip()
    text = f"Task: {task}." + (f" We are {party}." if party else "")
    question = Question(
        text, audience=Audience(private=True), asker=Asker("terminal", login, login)
    )
    async with open_team(settings) as team:
        if not team.models.available:
            raise SodanError(wording.NEEDS_MODEL(contract.language))
        if not intake.mentions(contract.text, party):
            party = await _party(question, contract, team)
        case = Case(contract, party, question, contract.language, team, Stages({}))
        events = await terminal.show(_events(case, task))
    conclusion = events[-1]
    if not isinstance(conclusion, Conclusion) or conclusion.status == "failed":
        return False
    await asyncio.to_thread(_save, events, conclusion, task, out)
    return not conclusion.partial


async def _events(case: Case, task: Task) -> AsyncIterator[Event]:
    yield Started(key="started", language=case.language)
    yield Plan(key="plan", language=case.language, experts={}, desk="contract")
    async for event in review(case, task, Memory(party=case.party), in_full=True):
        yield event


def _is_docx(path: Path) -> bool:
    return path.suffix.lower() == ".docx"


def _check_suffix(out: Path, task: Task) -> None:
    if task == "summary" and out.suffix.lower() not in (".md", ".txt"):
        raise SodanError("A summary is text. Give --out a name that ends in .md or .txt.")
    if task != "summary" and not _is_docx(out):
        raise SodanError("Edits are written to Word. Give --out a name that ends in .docx.")


def _read(path: Path, max_chars: int) -> Contract:
    with reading(path) as file:
        if is_spreadsheet(file):
            raise SodanError(f"{path} is a spreadsheet. To fill it in, use `sodan questionnaire`.")
        return load(file, max_chars)


async def _party(question: Question, contract: Contract, team: Team) -> str:
    try:
        request = await intake.read_request(question, contract, Memory(), team)
    except ModelError as error:
        raise SodanError(TROUBLES[error.trouble](contract.language)) from error
    if party := intake.our_party(request, question, contract, team):
        return party
    names = (name for name in request.parties if name.isprintable())
    choices = " or ".join(f'--party "{name}"' for name in names) or "--party NAME"
    raise SodanError(f"I cannot tell which party we are. Give {choices}.")


def _save(events: Sequence[Event], conclusion: Conclusion, task: Task, out: Path | None) -> None:
    data = next((event.data for event in events if isinstance(event, File)), None)
    if not out:
        note = "Give --out FILE.docx to get these as tracked changes." if data else ""
    elif task != "summary" and not data:
        note = f"With no edits, {out} was not written."
    else:
        sources = (f"[{each.number}] {each.label}" for each in conclusion.citations)
        save(out, data or "\n".join([conclusion.text, "", *sources, ""]).encode())
        note = f"Wrote {out}"
    if note:
        print(note, file=sys.stderr)
