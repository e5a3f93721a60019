import json
import logging

from aiohttp import ClientSession
from prometheus_client.parser import text_string_to_metric_families

from bot.logs import JsonFormatter
from bot.store.database import sql
from tests.jobs.support import idle
from tests.support import REMOTE


async def get(url):
    async with ClientSession() as session, session.get(url) as response:
        return response.status, await response.text()


async def test_metrics_count_outcomes_steps_tokens_and_depth(start, slack, model, hold):
    released = hold("planner")
    address = await start()

    async def measured():
        families = text_string_to_metric_families((await get(f"{address}/metrics"))[1])
        return {(s.name, *sorted(s.labels.values())): s.value for f in families for s in f.samples}

    question = await slack.mention(REMOTE)
    assert (await measured())["sodan_queue_depth", "questions"] == 1
    released.set()
    await slack.answered(question)
    for _ in range(2000):
        if ("sodan_questions_total", "answered") in (figures := await measured()):
            break
    assert figures["sodan_questions_total", "answered"] == 1
    assert figures["sodan_step_seconds_count", "reply"] == 3
    assert figures["sodan_tokens_total", "input", "scripted"] == 120 * len(model.calls)


async def test_without_its_database_it_is_not_ready_and_acknowledges_nothing(start, slack, journal):
    address = await start()
    assert await get(f"{address}/readyz") == (200, "ok")

    await journal.transact(lambda db: sql(db, "ALTER TABLE jobs RENAME TO away"))
    statuses = [(await get(f"{address}/{route}"))[0] for route in ("healthz", "readyz", "metrics")]
    assert statuses == [200, 503, 200]
    assert (await slack.event(slack.event_for(slack.write("<@U0SODAN> Hi")))).status == 500


async def test_the_log_names_the_job_and_not_the_question(start, slack, journal, caplog):
    caplog.set_level(logging.INFO, "bot")
    caplog.set_level(logging.INFO, "agents")
    caplog.handler.setFormatter(JsonFormatter({}))
    await start()
    question = await slack.mention(REMOTE)
    await idle(journal)

    entries = [json.loads(line) for line in caplog.text.splitlines()]
    calls = [entry for entry in entries if entry["message"].startswith("model call")]
    assert {entry["job"] for entry in calls} == {f"slack-T0TEAM-{question.channel}-{question.ts}"}
    assert "リモートワーク" not in caplog.text


def test_a_secret_is_redacted_before_it_is_escaped():
    record = logging.makeLogRecord({"msg": 'it is pass"word-1\nsecond line'})
    line = JsonFormatter({"TEAMS_APP_PASSWORD": 'pass"word-1'}).format(record)
    assert json.loads(line)["message"] == "it is [secret]\nsecond line"
