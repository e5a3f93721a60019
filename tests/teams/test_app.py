import json
import struct
import subprocess
import sys

from agents.orchestrator import answer
from agents.question import Question
from tests.support import ROOT

APP = ROOT / "adapters" / "teams" / "app"
MANIFEST = json.loads((APP / "manifest.json").read_text(encoding="utf-8"))


def test_the_manifest_is_consistent():
    [bot] = MANIFEST["bots"]
    assert f"/v{MANIFEST['manifestVersion']}/" in MANIFEST["$schema"]
    assert (bot["botId"], bot["supportsFiles"]) == (MANIFEST["id"], True)
    assert bot["scopes"] == bot["commandLists"][0]["scopes"] == ["personal", "team", "groupChat"]


async def test_each_command_in_the_manifest_is_understood(team):
    commands = [each["title"] for each in MANIFEST["bots"][0]["commandLists"][0]["commands"]]
    sodan = await team()
    outcomes = [(await anext(answer(Question(text), sodan))).courtesy for text in commands]
    assert outcomes == commands


def test_the_icons_have_the_required_sizes():
    for icon, side in {"color": 192, "outline": 32}.items():
        png = (APP / MANIFEST["icons"][icon]).read_bytes()
        assert struct.unpack(">II", png[16:24]) == (side, side)


def test_with_teams_off_the_sdk_is_not_imported():
    program = (
        "import sys; from adapters.teams import teams_platform;"
        "print(teams_platform({}, None, None, None, None, dev=False), 'botbuilder' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert output.split() == ["None", "False"]
