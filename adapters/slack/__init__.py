"""Slack, over Socket Mode or HTTP."""

from collections.abc import Mapping

from adapters.delivery import ChatOptions
from adapters.job import Platform, Store, Submit
from adapters.slack.credentials import Credentials
from adapters.welcome import Welcome


def slack_platform(
    environ: Mapping[str, str], options: ChatOptions, submit: Submit, store: Store, welcome: Welcome
) -> Platform | None:
    """None if Slack is not set up."""
    credentials = Credentials.read(environ)
    if credentials is None:
        return None
    from adapters.slack.platform import Slack  # Bolt is slow to import

    return Slack(credentials, options, submit, store, welcome)
