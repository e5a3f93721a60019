"""From a Teams message to a job."""

import hashlib
import html
import re
from typing import Any

from botbuilder.core import TurnContext
from botbuilder.schema import Activity

from adapters.job import Job

_BOT_ID_PREFIX = "28:"
_MENTION_TAG = re.compile(r"</?at(?: [^<>]{0,100})?>")
_ENTITY = re.compile(r"&#?\w{1,10};")  # with its semicolon, so that ?a=1&copy=2 stays an address


def is_question(activity: Activity) -> bool:
    """Not if a bot wrote it, or if people are talking among themselves."""
    sender = activity.from_property
    if sender.role == "bot" or sender.id.startswith(_BOT_ID_PREFIX):
        return False
    shared = activity.conversation.conversation_type in ("channel", "groupChat")
    return not shared or bool(_own_mentions(activity))


def job_for(activity: Activity, platform: str) -> Job:
    # A channel's conversation id ends ";messageid=<root>", so whole it names one thread.
    conversation = f"{platform}:{activity.conversation.id}"
    digest = hashlib.sha256(f"{conversation}\n{activity.id}".encode()).hexdigest()
    return Job(
        id=f"teams-{digest[:20]}",
        platform=platform,
        conversation=conversation,
        user=activity.from_property.aad_object_id or activity.from_property.id,
        text=_typed_text(activity),
        private=activity.conversation.conversation_type == "personal",
        address=TurnContext.get_conversation_reference(activity).serialize(),
        external=_in_shared_channel(activity),
    )


def _in_shared_channel(activity: Activity) -> bool:
    """A message does not say with whom its channel is shared, so any shared one counts."""
    match activity.channel_data:
        case {"channel": {"type": str(kind)}}:
            return kind.lower() == "shared"
    return False


def _typed_text(activity: Activity) -> str:
    """Without Sodan's mention. The SDK's way would also delete its name from the question."""
    text: str = activity.text or ""
    for mention in _own_mentions(activity):
        name = mention["mentioned"].get("name") or activity.recipient.name
        text = text.replace(str(mention.get("text") or f"<at>{name}</at>"), "")
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), _MENTION_TAG.sub("", text))
    whole = text.encode(errors="replace").decode()  # half an emoji cannot be stored
    return whole.replace("\xa0", " ").strip()


def _own_mentions(activity: Activity) -> list[dict[str, Any]]:
    entities = filter(None, activity.entities or [])
    mentions = [entity.additional_properties for entity in entities if entity.type == "mention"]
    return [
        mention
        for mention in mentions
        if isinstance(who := mention.get("mentioned"), dict)
        and who.get("id") == activity.recipient.id
    ]
