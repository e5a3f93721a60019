from pydantic import Field

from agents.records import Options


class DeskOptions(Options):
    """The `[desks]` table of sodan.toml."""

    max_turns: int = Field(3, ge=1)  # desks that one message may pass through
    company: tuple[str, ...] = ()  # our names, as contracts spell them
    answer_chars: int = Field(400, ge=20)  # in one answer to a questionnaire
    max_rows: int = Field(1000, ge=1)  # questions in one questionnaire
    contract_chars: int = Field(600_000, ge=1)  # about 200 pages of English
