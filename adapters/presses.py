"""The buttons under an answer: which are offered, and what each does."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from uuid import uuid4

from adapters import wording
from adapters.job import Action, Job, Platform, Press, Store, Submit
from adapters.markup import as_quote
from adapters.post import Button, Post
from adapters.posts import conclusion_post
from agents.citations import citation, excerpt
from agents.events import Citation, Conclusion, Event, Plan, Reply
from agents.knowledge.folder import Audience
from agents.language import Language
from agents.quotations import block_quote
from agents.team import Expert, Team

log = logging.getLogger(__name__)

MAX_REASON_CHARS = 1000
MAX_FORWARDED_PASSAGES = 3


async def pressed(
    press: Press, user: str, store: Store, submit: Submit, reason: str = ""
) -> str | None:
    """Take a press, quickly enough to acknowledge it. Returns a word for the presser alone."""
    job = await store.job(press.about)
    conclusion = (await store.events(press.about)).get("conclusion")
    if not job or not conclusion:
        return wording.EXPIRED
    if press.action in ("helpful", "unhelpful"):
        await store.rate(job.id, user, press.action == "helpful", reason[:MAX_REASON_CHARS])
        return wording.RATED(conclusion.language)
    if user != job.user:
        return wording.ASKER_ONLY(conclusion.language)
    # Each press is a job, so that one that failed can be repeated. Its post is made only once.
    attempt = f"{job.id}/{press.action}-{uuid4().hex}"
    work = {"id": attempt, "text": "", "uploads": (), "press": press}
    await submit(job.model_copy(update=work))
    return None


@dataclass(frozen=True)
class Answer:
    """A concluded job, and what may be done with it."""

    job: Job
    events: Sequence[Event]
    conclusion: Conclusion
    team: Team

    def buttons(self) -> tuple[Button, ...]:
        if self.conclusion.status in ("clarify", "refused") or self._is_personal:
            return ()
        actions: list[Action] = ["helpful", "unhelpful"]
        actions += ["ask_person"] if not self.conclusion.desk else []
        actions += ["share"] if self._may_share else []
        return tuple(map(self._button, actions))

    async def act(self, action: Action, platform: Platform) -> None:
        # Judged again now: a folder may have been restricted since the button was drawn.
        offered = {button.press.action for button in self.buttons()}
        if ("ask_person" if action == "confirm_ask" else action) not in offered:
            outcome = self._notice(wording.NOT_ALLOWED(self._language))
        elif action == "share":
            outcome = await self._share(platform)
        else:
            outcome = await self._ask_person(platform, confirmed=action == "confirm_ask")
        # The confirmation replaces the preview, and its button with it.
        key = "ask_person" if action == "confirm_ask" else action
        await (await platform.thread(self.job)).revise(key, outcome)

    async def _share(self, platform: Platform) -> Post:
        language, name = self._language, await platform.name_of(self.job)
        post, heading = conclusion_post(self.conclusion), wording.SHARED_BY(language, name=name)
        shared = replace(post, heading=heading, text=f"{as_quote(self.job.text)}\n\n{post.text}")
        try:
            if not (channel := await platform.share_thread(self.job)):
                return self._notice(wording.NOT_SHARED_OUTSIDE(language))
            await channel.add("shared", shared)
        except Exception as error:
            log.warning("The answer was not shared: %s", error)
            return self._notice(wording.NOT_SHARED(language))
        return self._notice(wording.SHARED(language))

    async def _ask_person(self, platform: Platform, confirmed: bool) -> Post:
        language, expert = self._language, self._expert_with_contact
        if not expert or not expert.contact:
            return self._notice(wording.NO_CONTACT(language))
        desk = await platform.contact_thread(self.job, [*expert.forward_to, expert.contact])
        if not desk:
            return self._notice(wording.ASK_DIRECTLY(language, contact=expert.contact))
        asked_by = wording.QUESTION_FROM(language, name=await platform.name_of(self.job))
        question, passages = as_quote(self.job.text), self._company_wide_passages()
        text = "\n\n".join([f"**{asked_by}**", question, *map(block_quote, passages)])
        message = Post("notice", language, text, citations=passages)
        preview = replace(message, buttons=(self._button("confirm_ask"),))
        if not confirmed and await desk.standing("forwarded") is None:
            return replace(preview, heading=wording.WILL_SEND(language, contact=expert.contact))
        try:
            await desk.add("forwarded", message)
        except Exception as error:
            log.warning("The question did not reach the %s contact: %s", expert.name, error)
            return replace(preview, heading=wording.NOT_SENT(language, contact=expert.contact))
        return replace(message, heading=wording.SENT(language, contact=expert.contact))

    def _company_wide_passages(self) -> tuple[Citation, ...]:
        replies = [event for event in self.events if isinstance(event, Reply)]
        citations = [*self.conclusion.citations, *(c for reply in replies for c in reply.citations)]
        cited = [each.passage for each in citations]
        found = [p for p in dict.fromkeys(cited) if p.folder in self._company_wide]
        return tuple(
            citation(passage, number, excerpt(passage.text, self.job.text))
            for number, passage in enumerate(found[:MAX_FORWARDED_PASSAGES], 1)
        )

    @property
    def _may_share(self) -> bool:
        replies = [event for event in self.events if isinstance(event, Reply)]
        return (
            self.job.shareable
            and self.conclusion.status != "failed"
            and not self.conclusion.desk
            and all(event.folders <= self._company_wide for event in self.events)
            and not any(p.origin == "tool" for reply in replies for p in reply.passages)
        )

    @property
    def _expert_with_contact(self) -> Expert | None:
        """The one whose documents the conclusion rests on, else one that answered or was asked."""
        names = [e.expert for e in self.events if isinstance(e, Reply) and e.citations]
        names += [name for e in self.events if isinstance(e, Plan) for name in e.experts]
        experts = [e for e in map(self.team.experts.get, names) if e and e.contact]
        owners = (
            expert
            for cited in self.conclusion.citations
            for expert in experts
            if any(folder.name == cited.folder for folder in expert.folders)
        )
        return next(chain(owners, experts), None)

    @property
    def _is_personal(self) -> bool:
        return any(isinstance(event, Plan) and event.personal for event in self.events)

    @property
    def _company_wide(self) -> set[str]:
        return {folder.name for folder in self.team.folders_open_to(Audience())}

    @property
    def _language(self) -> Language:
        return self.conclusion.language

    def _button(self, action: Action) -> Button:
        return Button(
            wording.BUTTONS[action](self._language), Press(action=action, about=self.job.id)
        )

    def _notice(self, text: str) -> Post:
        return Post("notice", self._language, text)
