"""The Azure bot that Sodan runs as."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from uuid import UUID

from agents.errors import SodanError

_VARIABLES = ("TEAMS_APP_ID", "TEAMS_APP_PASSWORD", "TEAMS_TENANT_ID")
GRAPH_URL = "https://graph.microsoft.com/v1.0"


@dataclass(frozen=True)
class Registration:
    app_id: str
    password: str = field(repr=False)
    tenant_id: str
    graph_url: str


def read_registration(environ: Mapping[str, str]) -> Registration | None:
    values = {name: environ.get(name, "").strip() for name in _VARIABLES}
    if not any(values.values()):
        return None
    if missing := [name for name, value in values.items() if not value]:
        raise SodanError(f"Teams is half set up. Also set {' and '.join(missing)} (docs/teams.md).")
    return Registration(
        _required_guid("TEAMS_APP_ID", values),
        values["TEAMS_APP_PASSWORD"],
        _required_guid("TEAMS_TENANT_ID", values),
        environ.get("TEAMS_GRAPH_URL", "").strip().rstrip("/") or GRAPH_URL,
    )


def guid(text: str) -> str | None:
    """In lower case, as tokens and activities spell it."""
    try:
        return str(UUID(text.strip()))
    except ValueError:
        return None


def _required_guid(name: str, values: Mapping[str, str]) -> str:
    if found := guid(values[name]):
        return found
    raise SodanError(
        f"{name} is not a GUID. Copy the id from the app registration's Overview page."
    )
