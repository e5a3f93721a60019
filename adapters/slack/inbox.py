"""Turning what people send into jobs."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from slack_bolt.async_app import AsyncAck, AsyncApp

from adapters.job import Job, Submit
from adapters.slack import wording
from adapters.slack.api import Api, Json, SlackError
from adapters.slack.text import as_typed, mentioned
from agents.language import language_of

NAME = "slack"
MAX_NAMES = 10  # looked up for one message; other people stay as ids
NAME_SECONDS = 1  # Slack wants its acknowledgement within three
_SPOKEN = (None, "file_share", "thread_broadcast")  # other subtypes are edits, joins and the like


@dataclass(frozen=True)
class Inbox:
    api: Api
    submit: Submit
    team: str
    bot: str  # its user id

    def listen(self, app: AsyncApp) -> None:
        app.event("app_mention")(self.message)
        app.event("message")(self.message)
        app.command("/policy")(self.command)

    async def message(self, event: Json, body: Json) -> None:
        if event.get("bot_id") or event.get("subtype") not in _SPOKEN or "user" not in event:
            return
        text, direct = event.get("text") or "", event.get("channel_type") == "im"
        if event["user"] == "USLACKBOT" or not (direct or self.bot in mentioned(text)):
            return
        channel, user, thread_ts = event["channel"], event["user"], event.get("thread_ts")
        thread_ts = thread_ts or event["ts"]
        job = Job(
            # Not the event's id: one message raises several events, and more when it is edited.
            id=self._id(channel, event["ts"]),
            platform=NAME,
            conversation=self._id(user) if direct else self._id(channel, thread_ts),
            user=user,
            text=await self._typed(text),
            private=direct,
            address={"channel": channel, "thread_ts": thread_ts},
            external=bool(body.get("is_ext_shared_channel")),
        )
        await self.submit(job)

    async def command(self, command: Json, ack: AsyncAck) -> None:
        """The acknowledgement's text is shown to the asker alone."""
        text = await self._typed(command.get("text") or "")
        if not text:
            await ack(f"{wording.COMMAND_HELP.ja}\n\n{wording.COMMAND_HELP.en}")
            return
        job = Job(
            id=self._id(command["trigger_id"]),
            platform=NAME,
            conversation=self._id(command["user_id"]),
            user=command["user_id"],
            text=text,
            private=True,
            address={
                "typed_in": command["channel_id"],
                "response_url": command.get("response_url"),
            },
        )
        await self.submit(job)
        await ack(wording.SEE_DM(language_of(text)))

    def _id(self, *parts: str) -> str:
        return "-".join([NAME, self.team, *parts])

    async def _typed(self, text: str) -> str:
        names: dict[str, str] = {}

        async def look_up(user: str) -> None:
            with suppress(SlackError, TimeoutError):
                async with asyncio.timeout(NAME_SECONDS):
                    found = await self.api.call_once("users.info", {"user": user})
                profile = found["user"].get("profile", {})
                names[user] = profile.get("display_name") or profile.get("real_name") or user

        others = [user for user in mentioned(text) if user != self.bot]
        await asyncio.gather(*map(look_up, others[:MAX_NAMES]))
        return as_typed(text, self.bot, names)
