"""Taking a button's press, and the reason for a thumbs-down."""

import json
import re
from dataclasses import dataclass
from typing import get_args

from slack_bolt.async_app import AsyncAck, AsyncApp

from adapters import wording
from adapters.job import Action, Press, Store, Submit
from adapters.presses import MAX_REASON_CHARS, pressed
from adapters.slack.api import Api, Json
from adapters.slack.blocks import label
from agents.language import Language

REASON = "reason"


@dataclass(frozen=True)
class Buttons:
    api: Api
    store: Store
    submit: Submit

    def listen(self, app: AsyncApp) -> None:
        app.action(re.compile(f"^({'|'.join(get_args(Action))})$"))(self.press)
        app.view(REASON)(self.reason)

    async def press(self, action: Json, body: Json, ack: AsyncAck) -> None:
        press, user = Press(action=action["action_id"], about=action["value"]), body["user"]["id"]
        where = {"channel": body["channel"]["id"]}
        if thread_ts := body.get("message", {}).get("thread_ts"):
            where["thread_ts"] = thread_ts
        word = await pressed(press, user, self.store, self.submit)
        await ack()
        if press.action == "unhelpful" and await self._ask_why(press, where, body["trigger_id"]):
            return
        await self._whisper(word, user, where)

    async def reason(self, view: Json, body: Json, ack: AsyncAck) -> None:
        about, where = json.loads(view["private_metadata"])
        press, user = Press(action="unhelpful", about=about), body["user"]["id"]
        reason = view["state"]["values"][REASON][REASON].get("value") or ""
        word = await pressed(press, user, self.store, self.submit, reason)
        await ack()
        await self._whisper(word, user, where)

    async def _ask_why(self, press: Press, where: Json, trigger_id: str) -> bool:
        if not (conclusion := (await self.store.events(press.about)).get("conclusion")):
            return False
        view = _form(conclusion.language) | {"private_metadata": json.dumps([press.about, where])}
        opened = await self.api.try_quickly("views.open", {"trigger_id": trigger_id, "view": view})
        return bool(opened)

    async def _whisper(self, word: str | None, user: str, where: Json) -> None:
        if word:
            await self.api.try_quickly("chat.postEphemeral", where | {"user": user, "text": word})


def _form(language: Language) -> Json:
    box = {"type": "plain_text_input", "action_id": REASON, "multiline": True}
    field = {
        "type": "input",
        "block_id": REASON,
        "optional": True,
        "label": label(wording.WHAT_WAS_WRONG(language)),
        "element": box | {"max_length": MAX_REASON_CHARS},
    }
    return {
        "type": "modal",
        "callback_id": REASON,
        "title": label("Sodan"),
        "submit": label(wording.SEND(language)),
        "blocks": [field],
    }
