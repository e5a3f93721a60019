import re

from tests.fakes.slack import MANIFEST, FakeSlack, scopes_for
from tests.support import ROOT

SOURCE = "".join(path.read_text("utf-8") for path in (ROOT / "adapters/slack").glob("*.py"))
METHODS = set(
    re.findall(r'"((?:chat|conversations|files|reactions|users|usergroups|views)\.[\w.]+)"', SOURCE)
)
EVENT_SCOPES = {
    "app_home_opened": set(),
    "app_mention": {"app_mentions:read"},
    **{f"message.{kind}": {f"{kind}:history"} for kind in ("channels", "groups", "im", "mpim")},
}


def test_the_fake_knows_every_method_that_the_code_calls():
    assert all(hasattr(FakeSlack, f"_{name.replace('.', '_').lower()}") for name in METHODS)


def test_the_manifest_has_exactly_the_events_and_scopes_that_the_code_uses():
    events = MANIFEST["settings"]["event_subscriptions"]["bot_events"]
    assert {name.split(".")[0] for name in events} == set(re.findall(r'\.event\("(\w+)"', SOURCE))
    commands = [entry["command"] for entry in MANIFEST["features"]["slash_commands"]]
    assert commands == re.findall(r'\.command\("(.+?)"', SOURCE)

    used = {"commands"}.union(*map(scopes_for, METHODS), *map(EVENT_SCOPES.get, events))
    assert sorted(MANIFEST["oauth_config"]["scopes"]["bot"]) == sorted(used)
