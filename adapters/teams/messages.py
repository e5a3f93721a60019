"""A post as Teams activities: one, unless it is too long for one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from botbuilder.core import CardFactory
from botbuilder.schema import Activity, ActivityTypes, Entity

from adapters.markup import Line, Table
from adapters.post import Post
from adapters.posts import source_name
from adapters.teams import card, text
from adapters.teams.layout import Block, blocks_of, clipped, pages
from agents.citations import cited_numbers
from agents.events import Citation

# A message may hold about 40,000 UTF-16 units. Half is kept for its citations and envelope.
BODY_UNITS = 20_000
MAX_CITATIONS = 20
NAME_UNITS = 80
ABSTRACT_UNITS = 160
MAX_URL = 500


@dataclass(frozen=True)
class Message:
    rich: Activity
    plain: Activity  # for when Teams refuses the rich one


class _WholeEntity(Entity):  # type: ignore[misc]
    """The SDK's Entity drops every field but `type` when it is sent."""

    _attribute_map = {
        **Entity._attribute_map,
        "additional_properties": {"key": "", "type": "{object}"},
    }


def messages_for(post: Post) -> list[Message]:
    blocks = blocks_of(post)
    # Teams would split text with a card into two messages, and return the id of neither.
    as_card = any(isinstance(block, Table) for block in blocks)
    size = _size_in_card if as_card else _size_in_text
    return [_message(post, page, as_card) for page in pages(blocks, size, BODY_UNITS)]


def _message(post: Post, blocks: list[Block], as_card: bool) -> Message:
    words = text.plain(blocks)
    rich = Activity(type=ActivityTypes.message)
    if as_card:
        rich.attachments = [CardFactory.adaptive_card(card.card(blocks))]
        rich.summary = post.heading or None  # what a notification shows
    else:
        rich.text = text.xml([block for block in blocks if isinstance(block, Line)])
        rich.text_format = "xml"
    if post.kind in ("reply", "conclusion"):
        here = cited_numbers(words)
        rich.entities = [_ai_label([c for c in post.citations if c.number in here], post)]
    return Message(rich, Activity(type=ActivityTypes.message, text=words, text_format="plain"))


def _ai_label(citations: Sequence[Citation], post: Post) -> Entity:
    entity = _WholeEntity(type="https://schema.org/Message")
    entity.additional_properties = {
        "@type": "Message",
        "@context": "https://schema.org",
        "additionalType": ["AIGeneratedContent"],
        "citation": [_claim(cited, post) for cited in citations[:MAX_CITATIONS]],
    }
    return entity


def _claim(cited: Citation, post: Post) -> dict[str, Any]:
    document = {
        "@type": "DigitalDocument",
        "name": clipped(source_name(cited, post.language), NAME_UNITS),
        "abstract": clipped(cited.quote, ABSTRACT_UNITS),
    }
    if cited.url and len(cited.url) <= MAX_URL:
        document["url"] = cited.url
    return {"@type": "Claim", "position": cited.number, "appearance": document}


def _size_in_card(block: Block) -> int:
    return _units(card.element(block)) + len(', "spacing": "Medium", ')


def _size_in_text(block: Block) -> int:
    assert isinstance(block, Line)
    return _units(text.xml([block])) + len("<br/>")


def _units(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode("utf-16-le")) // 2
