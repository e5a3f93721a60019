"""The routes that a load balancer and a monitor call."""

import asyncio

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from bot.metrics import Metrics
from bot.store.database import Unavailable
from bot.store.schedule import Lane, Schedule

TIMEOUT = 2


def health_routes(schedule: Schedule, metrics: Metrics) -> list[web.RouteDef]:
    async def depths() -> dict[Lane, int] | None:
        try:
            return await asyncio.wait_for(schedule.depths(), TIMEOUT)
        except (Unavailable, TimeoutError):
            return None

    async def alive(request: web.Request) -> web.Response:
        return web.Response(text="ok")

    async def ready(request: web.Request) -> web.Response:
        if await depths() is None:
            raise web.HTTPServiceUnavailable(text="The database does not answer.")
        return web.Response(text="ok")

    async def measured(request: web.Request) -> web.Response:
        headers = {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
        return web.Response(body=metrics.page(await depths()), headers=headers)

    return [web.get("/healthz", alive), web.get("/readyz", ready), web.get("/metrics", measured)]
