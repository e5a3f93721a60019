"""Microsoft Teams. The only package that imports the Bot Framework SDK."""

from collections.abc import Mapping

from adapters.delivery import ChatOptions
from adapters.job import Platform, Store, Submit
from adapters.teams.registration import read_registration
from adapters.welcome import Welcome


def teams_platform(
    environ: Mapping[str, str],
    options: ChatOptions,
    submit: Submit,
    store: Store,
    welcome: Welcome,
    *,
    dev: bool,
) -> Platform | None:
    """None if Teams is not set up. `dev` takes unsigned activities, and uses no credentials."""
    registration = None if dev else read_registration(environ)
    if not registration and not dev:
        return None
    from adapters.teams.platform import Teams

    return Teams(registration, options, submit, store, welcome)
