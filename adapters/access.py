"""Who is answered, and from which folders. The rules are the same on every platform."""

import asyncio
from dataclasses import dataclass

from adapters import wording
from adapters.job import Directory, Job, Unconfirmed
from agents.knowledge.folder import Audience
from agents.language import Phrase


@dataclass(frozen=True)
class Refusal:
    reason: Phrase


@dataclass(frozen=True)
class Access:
    groups: frozenset[str]  # all that the folders name, as the settings spell them
    allow_outsiders: bool

    async def decide(self, job: Job, directory: Directory) -> Audience | Refusal:
        company_wide = Audience(private=job.private)
        if job.external:
            return company_wide if self.allow_outsiders else Refusal(wording.SHARED_CHANNEL)
        ids = self._group_ids(directory) if job.private else {}
        if self.allow_outsiders and not ids:
            return company_wide
        outsider, joined = await asyncio.gather(
            self._is_outsider(job, directory), directory.groups_of(job, frozenset(ids.values()))
        )
        if outsider is False:
            groups = frozenset(written for written, id in ids.items() if id in joined)
            return Audience(private=job.private, groups=groups)
        if self.allow_outsiders:
            return company_wide
        # Someone unknown may be a guest, and a leak is worse than having to ask again.
        return Refusal(wording.MEMBERS_ONLY if outsider else wording.NOT_CONFIRMED)

    async def _is_outsider(self, job: Job, directory: Directory) -> bool | None:
        try:
            return await directory.is_outsider(job)
        except Unconfirmed:
            if self.allow_outsiders:
                return None
            raise

    def _group_ids(self, directory: Directory) -> dict[str, str]:
        return {written: id for written in self.groups if (id := directory.group_id(written))}
