"""The shape of sodan.toml."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, ValidationError, model_validator

from adapters.delivery import ChatOptions
from agents.desks.options import DeskOptions
from agents.errors import SodanError
from agents.knowledge.options import SearchOptions
from agents.knowledge.readers.decoding import decode
from agents.knowledge.readers.document import Unreadable
from agents.language import Phrase
from agents.model import ModelOptions
from agents.records import Options
from agents.team import Limits
from bot.jobs.options import JobOptions
from bot.setup.mistake import Mistake

WebAddress = Annotated[str, StringConstraints(pattern=r"^https?://")]


class FolderTable(Options):
    path: str
    groups: Annotated[list[str], Field(min_length=1)] | None = None
    url: WebAddress | None = None
    external: bool = False

    @model_validator(mode="before")
    @classmethod
    def _a_path_is_enough(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value


class ToolTable(Options):
    function: str
    personal: bool = False

    @model_validator(mode="before")
    @classmethod
    def _a_name_is_enough(cls, value: Any) -> Any:
        return {"function": value} if isinstance(value, str) else value


class WebTable(Options):
    provider: Literal["brave", "searxng"] | None = None
    url: WebAddress | None = None
    timeout: float = Field(8, gt=0)


class ExpertTable(Options):
    title: Phrase | None = None
    description: str | None = None
    instructions: str = ""
    contact: str | None = None
    forward_to: list[str] = []
    docs: list[FolderTable] = []
    tools: list[ToolTable] = []
    model: str | None = None
    timeout: float | None = Field(None, gt=0)


class DesksTable(DeskOptions):
    playbook: list[FolderTable] = []


class PrivacyTable(Options):
    retention_days: int = Field(90, ge=1, le=36_500)


class Config(Options):
    experts: dict[Annotated[str, StringConstraints(pattern=r"^[\w-]+$")], ExpertTable] = {}
    models: ModelOptions = ModelOptions()
    search: SearchOptions = SearchOptions()
    glossary: dict[str, str | list[str]] = {}
    answers: Limits = Limits()
    desks: DesksTable = DesksTable()
    jobs: JobOptions = JobOptions()
    web: WebTable = WebTable()
    chat: ChatOptions = ChatOptions()
    privacy: PrivacyTable = PrivacyTable()


def read_config(path: Path) -> Config:
    try:
        text = decode(path.read_bytes()).replace("\xa0", " ")  # as pasted from a web page
        return Config.model_validate(tomllib.loads(text))
    except OSError as error:
        raise SodanError(f"Cannot open {path}: {error.strerror}. Check SODAN_CONFIG.") from error
    except Unreadable as error:
        raise SodanError(f"{path}: {error}") from error
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        raise Mistake(
            ja=f"{path} の{f' {line[1]} 行目' if line else '末尾'}の書式が誤っています。"
            "空白と引用符は半角に、パスの区切りは / にしてください。",
            en=f"{path} is not valid TOML: {error}. "
            "Use plain spaces, straight quotes, and / in paths.",
        ) from error
    except ValidationError as error:
        raise _first_mistake(error, path) from error


def _first_mistake(error: ValidationError, path: Path) -> Mistake:
    mistake = error.errors()[0]
    place = ".".join(map(str, mistake["loc"]))

    def told(ja: str, en: str) -> Mistake:
        return Mistake(ja=f"{path}: {place} {ja}", en=f"{path}: {place} {en}")

    if mistake["type"] != "extra_forbidden":
        return told(f"の値が誤っています（{mistake['msg']}）。", f"is wrong. {mistake['msg']}.")
    schema = Config.model_json_schema()
    known = {key for table in [schema, *schema["$defs"].values()] for key in table["properties"]}
    key = str(mistake["loc"][-1])
    if key in known:
        return told(
            "は書く場所が違います。docs/settings.md で確認してください。",
            "is in the wrong table. See docs/settings.md for where it belongs.",
        )
    if guesses := difflib.get_close_matches(key.lower(), known, n=1):
        return told(
            f"という設定はありません。{guesses[0]} の誤りではありませんか。",
            f"is not a setting. Did you mean {guesses[0]}?",
        )
    return told("という設定はありません。削除してください。", "is not a setting. Remove it.")
