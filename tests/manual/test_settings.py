import json
import re
import tomllib

import pytest

from agents.records import Options
from bot.config import Config, ExpertTable, FolderTable
from tests.manual.pages import PAGES, ROOT, code_blocks, page, table_rows

REFERENCE = page("docs/settings.md")
SECTIONS = dict(re.findall(r"^##+ ([^\n]+)\n(.*?)(?=^##|\Z)", REFERENCE, re.DOTALL | re.MULTILINE))
TABLES = {
    "`[experts.NAME]`": ExpertTable,
    "A folder": FolderTable,
    **{f"`[{name}]`": type(table) for name, table in Config() if isinstance(table, Options)},
}
VARIABLE = r"(?:SODAN|SLACK|TEAMS|OPENAI|AZURE|BRAVE)_[A-Z_]+"


@pytest.mark.parametrize("heading", TABLES)
def test_the_reference_has_each_key_with_its_default(heading):
    fields, rows = TABLES[heading].model_fields, table_rows(SECTIONS[heading])
    assert set(rows) == set(fields)
    for key, field in fields.items():
        if isinstance(field.default, int | float | str) and field.default != "":
            assert rows[key].strip() == f"`{json.dumps(field.default)}`", key


def test_the_reference_has_each_variable_that_the_code_reads():
    source = "".join(
        path.read_text(encoding="utf-8")
        for package in ("agents", "adapters", "bot")
        for path in (ROOT / package).rglob("*.py")
    )
    read = set(re.findall(f'"({VARIABLE})"', source))
    assert set(re.findall(f"`({VARIABLE})`", SECTIONS["Environment"])) == read


def test_every_example_of_settings_is_accepted():
    examples = [block for path in PAGES for block in code_blocks(page(path), "toml")]
    assert examples
    for example in examples:
        Config.model_validate(tomllib.loads(example))
