"""What code adds to a conclusion, so that no model can forget it."""

from dataclasses import dataclass

from agents import wording
from agents.citations import cite, cited_numbers, without_markers
from agents.events import Conclusion, Plan
from agents.language import joined
from agents.question import Question
from agents.quotations import whom_to_ask
from agents.summarizer import Summary, Testimony
from agents.team import Team


@dataclass(frozen=True)
class Finisher:
    question: Question
    plan: Plan
    testimony: Testimony
    team: Team

    def written_up(self, draft: Summary) -> Conclusion:
        """A draft with its notes and its citations."""
        language, text = self.plan.language, draft.text(self.plan.language)
        if draft.status == "clarify":
            return Conclusion(language=language, status="clarify", text=without_markers(text))
        if draft.status == "not_found":
            said = wording.NOT_SETTLED(language) if self.testimony.from_company else text
            text = joined(language, said, whom_to_ask(self.question, self.plan, self.team))
        elif notes := joined(language, *self._notes(draft)):
            text += f"\n\n{notes}"
        text, citations = cite(text, self.testimony.passages)
        return Conclusion(
            language=language,
            status="answered" if draft.status == "partial" else draft.status,
            text=text,
            citations=citations,
            trouble=next((reply.trouble for reply in self.testimony.unheard), None),
            partial=draft.status == "partial",
            conflict=bool(draft.disagreements),
            below_law=draft.below_law,
        )

    def sealed(self, conclusion: Conclusion) -> Conclusion:
        """Any conclusion, with every folder behind it and a word on a personal matter."""
        language, text = self.plan.language, conclusion.text
        if self.plan.personal:
            contact = self.team.limits.personal_contact
            whom = wording.PERSONAL_CONTACT(language, contact=contact) if contact else ""
            text += "\n\n" + joined(language, wording.PERSONAL(language), whom)
        folders = conclusion.folders.union(*(reply.folders for reply in self.testimony.replies))
        return conclusion.model_copy(update={"text": text, "folders": folders})

    def _notes(self, draft: Summary) -> list[str]:
        language, passages = self.plan.language, self.testimony.passages
        if draft.status == "general":
            return [wording.GENERAL(language)]
        cited = [passages[number - 1] for number in cited_numbers(draft.text(language))]
        notes = [
            wording.NOT_YET_IN_FORCE(language, title=passage.title, date=passage.effective)
            for passage in cited
            if passage.effective and passage.effective > self.question.today
        ]
        if unheard := self.testimony.unheard:
            notes.append(wording.UNHEARD(language, titles=", ".join(r.title for r in unheard)))
        if draft.below_law:
            notes.append(wording.BELOW_LAW(language))
        if draft.below_law or draft.disagreements or draft.status == "partial":
            notes.append(whom_to_ask(self.question, self.plan, self.team))
        return list(dict.fromkeys(notes))
