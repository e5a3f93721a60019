"""The Slack app, as manifest.yml describes it."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml

MANIFEST = Path(__file__).parents[2] / "manifest.yml"


def creation_link() -> str:
    """Opens Slack's "Create New App" with the manifest filled in."""
    manifest = json.dumps(_manifest(), ensure_ascii=False, separators=(",", ":"))
    return f"https://api.slack.com/apps?new_app=1&manifest_json={quote(manifest, safe='')}"


def needed_scopes() -> set[str]:
    return set(_manifest()["oauth_config"]["scopes"]["bot"])


def _manifest() -> Any:
    return yaml.safe_load(MANIFEST.read_bytes())
