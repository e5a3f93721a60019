import json
import struct
import subprocess
import sys

from tests.support import ROOT

APP = ROOT / "adapters" / "teams" / "app"


def test_the_manifest_has_three_scopes_and_icons_of_the_required_sizes():
    manifest = json.loads((APP / "manifest.json").read_text(encoding="utf-8"))

    assert manifest["bots"][0]["scopes"] == ["personal", "team", "groupChat"]
    for icon, side in {"color": 192, "outline": 32}.items():
        png = (APP / manifest["icons"][icon]).read_bytes()
        assert struct.unpack(">II", png[16:24]) == (side, side)


def test_with_teams_off_the_sdk_is_not_imported():
    program = (
        "import sys; from adapters.teams import teams_platform;"
        "print(teams_platform({}, None, None, None, None, dev=False), 'botbuilder' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert output.split() == ["None", "False"]
