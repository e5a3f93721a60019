"""What comes with a message besides its text: files, pictures, and a quoted message."""

import html
import re
from collections.abc import Iterator

from botbuilder.schema import Activity

from adapters.job import Upload
from adapters.teams import wording
from agents.language import Language

_FILE = "application/vnd.microsoft.teams.file.download.info"
_QUOTED = re.compile(r"""<p itemprop=["'](?:preview|copy)["']>([^<]*)""")
_AUTHOR = re.compile(r"""itemprop=["']mri["'] itemid=["']8:orgid:([0-9a-f-]{36})""")


def uploads(activity: Activity, language: Language) -> Iterator[Upload]:
    """One with no address cannot be fetched, and is named as unread."""
    for item in filter(None, activity.attachments or []):
        kind = item.content_type or ""
        if kind == _FILE and isinstance(item.content, dict):
            url = str(item.content.get("downloadUrl") or "")
            yield Upload(name=item.name or "?", source={"url": url})
        elif kind.startswith("image/"):
            if "/emoticons/" not in (item.content_url or ""):  # some clients send emoji this way
                yield Upload(name=item.name or wording.PASTED_IMAGE(language), source={})
        elif item.name:  # the HTML copy of a message and a link's preview have none
            yield Upload(name=item.name, source={})


def quoted(activity: Activity) -> tuple[str, frozenset[str]]:
    """The start of the message replied to, and its author if the HTML copy names one."""
    previews = []
    for entity in filter(None, activity.entities or []):
        match entity.additional_properties:
            case {"quotedReply": {"preview": str(preview)}}:
                previews.append(preview)
    attachments = filter(None, activity.attachments or [])
    copy = "".join(str(item.content) for item in attachments if item.content_type == "text/html")
    text = "\n".join(previews or map(html.unescape, _QUOTED.findall(copy)))
    return text, frozenset(_AUTHOR.findall(copy))
