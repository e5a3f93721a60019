"""Which experts there are, and which folders each reads."""

from dataclasses import replace
from pathlib import Path

from agents.errors import SodanError
from agents.knowledge.folder import Folder
from agents.language import Phrase
from agents.team import DEFAULT_EXPERTS, Expert
from bot.config import ExpertTable, FolderTable
from bot.settings import Settings
from bot.tools import load_tool

SAMPLE = Path(__file__).parent / "sample"
RESERVED = ("planner", "summarizer", "checker", "grader", "contract", "questionnaire", "conclusion")


def experts_of(settings: Settings) -> dict[str, Expert]:
    experts = {expert.name: expert for expert in DEFAULT_EXPERTS}
    for name, table in settings.config.experts.items():
        experts[name] = _configured(name, table, experts.get(name), settings.base)
    if settings.uses_sample:
        experts["rules"] = replace(experts["rules"], folders=(_sample("rules"),))
        experts["sales"] = replace(
            experts["sales"], folders=(_sample("sales"), _sample("external"))
        )
    elif settings.docs:
        experts |= _reading(settings.docs, experts)
    folders = [*folders_read_by(experts), *playbook_of(settings)]
    if not folders and not any(expert.tools for expert in experts.values()):
        raise SodanError('No expert has documents. Under [experts.rules], add docs = ["a/folder"].')
    _check_folders(folders)
    return experts


def playbook_of(settings: Settings) -> tuple[Folder, ...]:
    if settings.uses_sample:
        return (_sample("playbook"),)
    return tuple(_folder(table, settings.base) for table in settings.config.desks.playbook)


def folders_read_by(experts: dict[str, Expert]) -> list[Folder]:
    return list(dict.fromkeys(folder for expert in experts.values() for folder in expert.folders))


def _sample(name: str) -> Folder:
    return Folder(f"sample/{name}", SAMPLE / name, external=name == "external")


def _configured(name: str, table: ExpertTable, default: Expert | None, base: Path) -> Expert:
    if name in RESERVED:
        raise SodanError(f"experts.{name} has the name of a part of Sodan. Choose another name.")
    if name == "general" and (table.docs or table.tools):
        raise SodanError("experts.general cannot have docs or tools. Give them to another expert.")
    if not default and not (table.description and (table.docs or table.tools)):
        raise SodanError(f"experts.{name} needs a description and docs. Add them to sodan.toml.")
    expert = default or Expert(name, Phrase(ja=name, en=name), "")
    return replace(
        expert,
        title=table.title or expert.title,
        description=table.description or expert.description,
        instructions=table.instructions,
        folders=tuple(_folder(docs, base) for docs in table.docs),
        tools=tuple(load_tool(tool.function, tool.personal, base) for tool in table.tools),
        contact=table.contact,
        forward_to=tuple(table.forward_to),
        timeout=table.timeout,
    )


def _folder(table: FolderTable, base: Path) -> Folder:
    written = Path(table.path.replace("\\", "/"))
    path = (base / written).resolve()
    return Folder(
        written.as_posix(), path, frozenset(table.groups or ()), table.url, table.external
    )


def _reading(docs: Path, experts: dict[str, Expert]) -> dict[str, Expert]:
    """--docs replaces the folders of rules and sales, but lifts no restriction on any."""
    root = docs.resolve()
    if not root.is_dir():
        raise SodanError(f"There is no folder {docs}. Give --docs the folder of your documents.")
    configured = {folder.path: folder for folder in folders_read_by(experts)}

    def folder(path: Path) -> Folder:
        nearest = next((configured[p] for p in (path, *path.parents) if p in configured), None)
        groups = nearest.groups if nearest else frozenset()
        return configured.get(path) or Folder(path.as_posix(), path, groups, external=not groups)

    inside = {path.name.lower(): path for path in root.iterdir() if path.is_dir()}
    changed = {}
    for name, paths in {"rules": [root], "sales": []}.items():
        paths += [inside[name]] if name in inside else []
        paths += [f.path for f in experts[name].folders if f.path.is_relative_to(root)]
        changed[name] = replace(experts[name], folders=tuple(map(folder, dict.fromkeys(paths))))
    return changed


def _check_folders(folders: list[Folder]) -> None:
    seen: dict[Path, Folder] = {}
    for folder in folders:
        if not folder.path.is_dir():
            raise SodanError(f"There is no folder {folder.path}. Create it, or correct sodan.toml.")
        if seen.setdefault(folder.path, folder) != folder:
            raise SodanError(f"{folder.name} is listed twice, differently. Make the entries equal.")
