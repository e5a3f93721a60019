"""Who is a guest in the workspace, and who is in which user group."""

import asyncio
import re
from functools import partial

from adapters.delivery import ChatOptions
from adapters.job import Job
from adapters.lookups import Lookups, Unknown
from adapters.slack.api import Api, Json, Refused, SlackError

_GROUP_ID = re.compile(r"S[A-Z0-9]+")
_OUTSIDER_FLAGS = ("is_restricted", "is_ultra_restricted", "is_stranger")


class Workspace:
    def __init__(self, api: Api, identity: Json, options: ChatOptions) -> None:
        self._api = api
        self._team = identity["team_id"]
        self._enterprise = identity.get("enterprise_id")
        self._outsiders = Lookups[bool]("Slack: cannot tell members from guests", options)
        self._members = Lookups[frozenset[str]]("Slack: a user group opens no folder", options)

    def group_id(self, written: str) -> str | None:
        group = written.strip().upper()
        return group if _GROUP_ID.fullmatch(group) else None

    async def is_outsider(self, job: Job) -> bool | None:
        return await self._outsiders.require(job.user, partial(self._fetch_outsider, job.user))

    async def is_outside(self, user: str) -> bool | None:
        return await self._outsiders.get(user, partial(self._fetch_outsider, user))

    async def groups_of(self, job: Job, among: frozenset[str]) -> frozenset[str]:
        """Slack lists a group's members, so one look-up serves every asker."""
        lists = await asyncio.gather(
            *(self._members.get(group, partial(self._fetch_members, group)) for group in among)
        )
        members = zip(among, lists, strict=True)
        return frozenset(group for group, users in members if users and job.user in users)

    async def close(self) -> None:
        await self._outsiders.close()
        await self._members.close()

    async def _fetch_outsider(self, user_id: str) -> bool:
        user = (await self._ask("users.info", {"user": user_id}))["user"]
        # In Enterprise Grid, a colleague's home may be another of the company's workspaces.
        enterprise = (user.get("enterprise_user") or {}).get("enterprise_id")
        same_grid = self._enterprise and enterprise == self._enterprise
        elsewhere = user.get("team_id", self._team) != self._team and not same_grid
        return elsewhere or any(user.get(flag) for flag in _OUTSIDER_FLAGS)

    async def _fetch_members(self, group: str) -> frozenset[str]:
        found = await self._ask("usergroups.users.list", {"usergroup": group}, f" for {group}")
        return frozenset(found["users"])

    async def _ask(self, method: str, arguments: Json, about: str = "") -> Json:
        try:
            return await self._api.call_once(method, arguments)
        except SlackError as error:
            raise Unknown(f"{error}{about}", passing=not isinstance(error, Refused)) from error
