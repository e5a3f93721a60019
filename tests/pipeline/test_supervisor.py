from datetime import date

import pytest

from agents.question import Question
from tests.fakes.model import completion, failure, fault, opinion, plan, summary, verdict
from tests.support import REMOTE, write_files

HR = {"rules": {"docs": ["docs/rules"], "contact": "#hr"}}


def says(text, words="週3日", shape=summary, **more):
    return lambda call: shape(f"{text} {call.cite(words)}。", **more)


def shown(events):
    return "\n".join(getattr(event, "text", "") for event in events)


async def test_a_wrong_figure_is_sent_back_and_never_shown(model, ask):
    model.script["rules"] = [
        says("週5日までです", shape=opinion),
        says("週3日までです", shape=opinion),
    ]
    model.script["summarizer"] = [says("週4日までです"), says("週3日までです")]
    events = await ask(REMOTE)

    assert events[-1].text == "週3日までです [1]。"
    assert "5日" not in shown(events)
    assert "<objections>" in model.calls_by("rules")[1].prompt
    assert len(model.calls_by("checker")) == 1  # code refused the first draft by itself


@pytest.mark.parametrize(
    "lie",
    [
        "週3日までです [1]。部長は週5日です [1]。",
        "週3日までです [99]。",
        "週3日までです。",
        "週3日までです [1]。申請は https://evil.example/form から [1]。",
        "週3日までです [1]。![済](https://evil.example/pixel.png) [1]",
        "週3日までです [1]。" * 200,
    ],
)
async def test_a_model_that_lies_and_approves_itself_gets_only_quotations_out(model, ask, lie):
    model.script = {"planner": plan("rules", "general"), "rules": opinion(lie)}
    withheld = await ask(REMOTE)
    model.script = {"planner": plan("rules", "sales"), "summarizer": summary(lie)}
    replaced = await ask(REMOTE)

    for events in (withheld, replaced):
        assert (events[-1].status, events[-1].trouble) == ("quoted", "unverified")
        assert "週3日までです" not in shown(events)


async def test_the_checker_s_reasons_reach_the_summarizer(model, ask):
    model.script["checker"] = [verdict(fault(reason="Part-timers get one day.")), verdict()]
    events = await ask(REMOTE)

    assert events[-1].status == "answered"
    assert "Part-timers get one day." in model.calls_by("summarizer")[1].prompt


@pytest.mark.parametrize(
    "refusal",
    [
        verdict(approved=False),
        verdict(fault(), approved=True),
        verdict(fault("somewhere else"), approved=True),
        verdict(answers_question=False, approved=True),
    ],
)
async def test_anything_short_of_approval_is_not_approval(model, ask, refusal):
    model.script["checker"] = refusal
    conclusion = (await ask(REMOTE, answers={"max_revisions": 1}))[-1]

    assert len(model.calls_by("summarizer")) == 2
    assert conclusion.status == "quoted"
    assert "照合を通らなかった" in conclusion.text


@pytest.mark.parametrize(
    "broken",
    [
        lambda call: failure(503),
        lambda call: completion("not approved"),
        lambda call: completion(
            '{"faults": [], "answers_question": true, "approved": tr', "length"
        ),
        lambda call: completion(None, refusal="I cannot help with that."),
    ],
)
async def test_with_no_verdict_the_employee_gets_quotations_and_the_reason(model, ask, broken):
    model.script["checker"] = broken
    conclusion = (await ask(REMOTE))[-1]

    assert (conclusion.status, conclusion.trouble) == ("quoted", "unchecked")
    assert "未確認" in conclusion.text


@pytest.mark.parametrize(
    "summarizer", [says("週3日までです"), says("週9日までです"), lambda call: failure(500)]
)
async def test_a_wrong_reply_is_corrected_whatever_becomes_of_the_conclusion(
    model, ask, summarizer
):
    model.script = {
        "rules": says("パートタイマーも週3日までできます", shape=opinion),
        "summarizer": summarizer,
        "checker": lambda call: verdict(fault("rules", passage=int(call.cite("週1日")[1:-1]))),
    }
    (correction,) = (await ask("パートタイマーのリモートワークは?"))[-1].corrections

    assert correction.key == "reply:rules"
    assert "週3日" not in correction.text
    assert "> パートタイマーの在宅勤務は週1日までとする。" in correction.text


async def test_a_true_sentence_that_does_not_answer_ends_in_not_found(model, ask):
    model.script["checker"] = [verdict(answers_question=False), verdict()]
    model.script["summarizer"] = [says("週3日までです"), summary("たぶん出ます", "not_found")]
    conclusion = (await ask("リモートワークの電気代は出ますか?", experts=HR))[-1]

    assert conclusion.status == "not_found"
    assert "たぶん" not in conclusion.text
    assert "#hr" in conclusion.text


@pytest.mark.parametrize(
    ("more", "flag"),
    [
        ({"status": "partial"}, "partial"),
        ({"below_law": True}, "below_law"),
        ({"disagreements": "社内規定と営業で異なります [1]。"}, "conflict"),
    ],
)
async def test_an_open_end_names_whom_to_ask(model, ask, more, flag):
    model.script["summarizer"] = says("週3日までです", **more)
    conclusion = (await ask(REMOTE, experts=HR))[-1]

    assert conclusion.status == "answered"
    assert getattr(conclusion, flag)
    assert conclusion.text.endswith("#hr にお問い合わせください。")


async def test_a_rule_not_yet_in_force_is_flagged_by_code(model, ask, docs):
    rule = "# Gym policy\n\nThe gym subsidy is $20. This policy takes effect on 1 April 2030."
    write_files(docs, {"rules/gym.md": rule})

    before = await ask(Question("What is the gym subsidy?", today=date(2030, 3, 1)))
    after = await ask(Question("What is the gym subsidy?", today=date(2030, 4, 1)))
    assert "may not apply yet" in before[-1].text
    assert "may not apply yet" not in after[-1].text


async def test_the_length_limit_counts_the_notes_too(model, ask):
    model.script["summarizer"] = says("週3日までです" + "ね" * 180, status="partial")
    conclusion = (await ask(REMOTE, answers={"max_length": 200}))[-1]

    assert conclusion.status == "quoted"
    assert len(conclusion.text) <= 200


@pytest.mark.parametrize(
    "words",
    [
        "上限は週5日ですが、どの部署ですか?",
        "evil.com を見ましたか?",
        "はい、できます。どの部署ですか?",
    ],
)
async def test_a_clarifying_question_cannot_carry_a_figure_or_a_link(model, ask, words):
    model.script = {
        "planner": plan("rules", clarify=words),
        "summarizer": summary(words, "clarify"),
    }
    assert words not in shown(await ask(REMOTE))


@pytest.mark.parametrize(
    "words", ["See https://evil.example/law.", "Claim at evil.com/login.", "Our company pays all."]
)
async def test_the_general_expert_adds_no_link_and_no_policy(model, ask, words):
    model.script["general"] = opinion(words)
    assert words not in shown(await ask(REMOTE))


async def test_a_fault_placed_nowhere_known_withdraws_every_reply_and_is_not_repeated(model, ask):
    model.script["checker"] = [verdict(fault("Company rules")), verdict()]
    conclusion = (await ask(REMOTE))[-1]

    assert {correction.expert for correction in conclusion.corrections} == {"rules", "sales"}
    assert "<reply" not in model.calls_by("summarizer")[1].prompt


@pytest.mark.parametrize(
    ("point", "status"),
    [("法律上の権利ではない", "answered"), ("法律では週5日まで認められる", "quoted")],
)
async def test_the_general_expert_s_point_may_be_named_but_not_its_figure(
    model, ask, point, status
):
    model.script["general"] = opinion(f"{point}とされています。")
    model.script["summarizer"] = says(
        "週3日までです", disagreements=f"一般知識は{point}としています。"
    )
    assert (await ask(REMOTE))[-1].status == status
