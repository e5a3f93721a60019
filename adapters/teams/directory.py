"""Who is a guest in the tenant, and who is in which Entra group.

Guests are told by the conversation's roster, which a bot may read with no administrator's consent.
Only groups need Microsoft Graph.
"""

import asyncio
from functools import partial
from typing import Any
from urllib.parse import quote

from aiohttp import ClientError, ClientSession

from adapters.delivery import ChatOptions
from adapters.job import Job
from adapters.lookups import Lookups, Unknown
from adapters.teams.login import Login
from adapters.teams.registration import Registration, guid

GRAPH_SCOPE = "https://graph.microsoft.com"
GROUPS_A_CALL = 20  # the most that checkMemberGroups takes


class Tenant:
    def __init__(self, registration: Registration, login: Login, options: ChatOptions) -> None:
        self._registration = registration
        self._logins = {"Teams": login, "Graph": Login(registration, GRAPH_SCOPE)}
        self._session: ClientSession | None = None
        self._outsiders = Lookups[bool]("Teams: cannot tell members from guests", options)
        self._groups = Lookups[frozenset[str]]("Teams: Entra groups open no folder", options)

    def group_id(self, written: str) -> str | None:
        return guid(written)

    async def is_outsider(self, job: Job) -> bool | None:
        return await self._outsiders.require(job.user, partial(self._fetch_outsider, job.address))

    async def groups_of(self, job: Job, among: frozenset[str]) -> frozenset[str]:
        if not among or not (user := guid(job.user)):
            return frozenset()
        joined = await self._groups.get(user, partial(self._fetch_groups, user, sorted(among)))
        return joined or frozenset()

    async def close(self) -> None:
        await self._outsiders.close()
        await self._groups.close()
        if self._session:
            await self._session.close()

    async def _fetch_outsider(self, address: dict[str, Any]) -> bool:
        conversation = quote(address["conversation"]["id"].partition(";")[0], safe="")
        path = f"v3/conversations/{conversation}/members/{quote(address['user']['id'], safe='')}"
        member = await self._ask("Teams", "GET", f"{address['serviceUrl'].rstrip('/')}/{path}")
        return bool(
            str(member.get("userRole")).lower() in ("guest", "anonymous")
            or member["tenantId"].lower() != self._registration.tenant_id
            # Teams has been seen to give a guest the role "user". Entra marks the name, though.
            or "#ext#" in member["userPrincipalName"].lower()
        )

    async def _fetch_groups(self, user: str, groups: list[str]) -> frozenset[str]:
        url = f"{self._registration.graph_url}/users/{user}/checkMemberGroups"
        batches = [groups[at : at + GROUPS_A_CALL] for at in range(0, len(groups), GROUPS_A_CALL)]
        answers = await asyncio.gather(
            *(self._ask("Graph", "POST", url, {"groupIds": batch}) for batch in batches)
        )
        return frozenset(group.lower() for answer in answers for group in answer["value"])

    async def _ask(self, service: str, method: str, url: str, body: object = None) -> Any:
        self._session = self._session or ClientSession(trust_env=True)
        try:
            headers = await self._logins[service].headers()
            async with self._session.request(
                method, url, json=body, headers=headers, allow_redirects=False
            ) as response:
                if (status := response.status) != 200:
                    raise Unknown(f"{service} answered {status}", status == 429 or status >= 500)
                return await response.json()
        except PermissionError as error:
            raise Unknown(f"Microsoft refused the login to {service}") from error
        except (ClientError, OSError, RuntimeError) as error:  # the last is MSAL's, for a 5xx
            raise Unknown(f"{service} did not answer ({type(error).__name__})", True) from error


class NoTenant:
    """A local test client has nobody to ask. Everyone is a member, and in no group."""

    def group_id(self, written: str) -> str | None:
        return None

    async def is_outsider(self, job: Job) -> bool | None:
        return False

    async def groups_of(self, job: Job, among: frozenset[str]) -> frozenset[str]:
        return frozenset()

    async def close(self) -> None:
        """Nothing was opened."""
