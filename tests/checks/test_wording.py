"""Pairs of answers that hold the same figures, and differ in what they say of them."""

from datetime import date

import pytest

from agents.checks.claims import faults_in, unsupported
from agents.knowledge.passage import Passage
from agents.question import Question

SICK = "年10日まで病気休暇を取得できる。連続して4日以上休むときは、診断書を提出する。"
HOTEL = "A hotel costs up to 14,000 yen a night in Tokyo, and up to 25,000 yen abroad."
APPROVAL = "| 金額 | 承認者 |\n| --- | --- |\n| 30,000円以上200,000円未満 | 部長 |"
REMOTE = "所属長の承認を得て週3日まで行える。1日につき250円を支給する。"
EXPENSES = "支出した月の翌月の第3営業日までに申請する。その月の25日に振り込む。"
TRIP = "出張1日につき2,500円を支給する。"


def faults(source, asked, text):
    passage = Passage(folder="rules", document="a.md", title="規程", section="", text=source)
    return faults_in(text, [passage], Question(asked, today=date(2026, 12, 25)), 2000)


@pytest.mark.parametrize(
    ("source", "asked", "right", "wrong"),
    [
        (SICK, "30日ですよね？", "30日ではありません[1]。", "はい、30日は問題ありません[1]。"),
        (SICK, "7日か30日休みたい", "7日なら構いません[1]。", "30日なら構いません[1]。"),
        (SICK, "7日か30日休みたい", "7日は問題ありません[1]。", "30日は大丈夫です[1]。"),
        (SICK, "30日取れますか", "30日なら診断書が必要です[1]。", "30日あるので安心です[1]。"),
        (SICK, "30 days, right?", "No, it is 10 days [1].", "Yes, that is correct [1]."),
        (SICK, "30日ですよね？", "いいえ[1]。", "はい、そのとおりです。診断書も要ります[1]。"),
        (SICK, "30 days?", "30 days is over 10 days [1].", "Yes, 30 days, more than 10 days [1]."),
        (
            HOTEL,
            "It is 20,000 yen, right?",
            "20,000 yen is not the limit [1].",
            "Yes, 20,000 yen is not a problem [1].",
        ),
        (
            HOTEL,
            "Is 20,000 yen OK?",
            "20,000 yen is within the 25,000 yen limit [1].",
            "20,000 yen is within the 14,000 yen limit [1].",
        ),
        (HOTEL, "2万円は？", "2万円は14,000円を超えます[1]。", "2万円は14,000円以内です[1]。"),
        (APPROVAL, "5万円は？", "5万円の備品は承認が必要です[1]。", "5万円から承認が必要です[1]。"),
        (
            APPROVAL,
            "Who approves 50,000 yen?",
            "A 50,000 yen monitor needs prior approval [1].",
            "You get a 50,000 yen budget [1].",
        ),
        (
            SICK,
            "I was off 2 days",
            "No. A 2-day absence needs no certificate [1].",
            "A 2-day absence is the limit [1].",
        ),
        (TRIP, "2泊3日です", "2泊3日の日当は、3日 × 2,500円 = 7,500円[1]。", "上限は2泊です[1]。"),
        (TRIP, "2泊です", "3日 × 2,500円 = 7,500円[1]", "4日 × 2,500円 = 10,000円[1]"),
        (REMOTE, "", "Three days a week [1].", "Three days a month [1]."),
        (REMOTE, "", "日額250円です[1]。", "月額250円です[1]。"),
        (REMOTE, "", "週3日までです[1]。", "週1回までです[1]。"),
        (SICK, "", "年に10日です[1]。", "1か月あたり10日です[1]。"),
        (HOTEL, "", "It is 14,000 yen a day [1].", "The weekly limit is 14,000 yen [1]."),
        (REMOTE, "", "往復で250円 × 2 = 500円です[1]。", "250円 × 2 = 500円です[1]。"),
        (HOTEL, "", "A week is 14,000 yen × 7 = 98,000 yen [1].", "¥14,000 × 7 = ¥98,000 [1]."),
        (
            EXPENSES,
            "12月の経費は？",
            "12月分は1月の第3営業日までに申請し、1月25日に支払われます[1]。",
            "12月分は2月25日に支払われます[1]。",
        ),
        (EXPENSES, "I paid on Dec 10", "On January 25 [1].", "On January 20 [1]."),
        (REMOTE, "", "明日（12月26日）の分は今日中です[1]。", "明日（12月27日）の分です[1]。"),
        (
            REMOTE,
            "",
            "週3日です[1]。ただし承認が必要です。",
            "週3日です[1]。ただし承認は不要です。",
        ),
        (REMOTE, "", "3 days [1]. Approval is needed.", "3 days [1]. No approval is needed."),
        (REMOTE, "", "週3日です[1]。承認が必要です。", "週3日です[1]。2名の承認が必要です。"),
        (
            SICK,
            "",
            "お悔やみ申し上げます。\n\n10日です[1]。",
            "お悔やみ申し上げますが弔慰金は出ます。\n\n10日です[1]。",
        ),
        (
            SICK,
            "",
            "I am sorry for your loss.\n\n10 days [1].",
            "Sorry, it is paid.\n\n10 days [1].",
        ),
    ],
)
def test_wording_tells_a_right_answer_from_a_wrong_one(source, asked, right, wrong):
    assert faults(source, asked, right) == []
    assert faults(source, asked, wrong) != []


def test_a_bare_yes_may_confirm_what_the_passage_gives():
    assert faults(SICK, "10 days, right?", "Yes, that is correct [1].") == []


def test_a_period_is_free_where_the_source_also_gives_the_value_without_one():
    assert faults(f"{REMOTE}研修は3日とする。", "", "Three days a year [1].") == []


def test_a_changed_period_is_named():
    assert "not per month" in faults(REMOTE, "", "月額250円です[1]。")[0]


@pytest.mark.parametrize(
    "link",
    [
        "kintai-login.top/a",
        "kintai.invented/a",
        "ftp://files.bad.test/x",
        "ftp://kintai.example.com",
        "//bad.example/x",
        "https://kintai.example.com/ログイン",
        "kintai.example.com/お知らせ/一覧",
    ],
)
def test_an_invented_link_is_found_however_it_is_spelled(link):
    assert unsupported(f"{link}から申請", ["https://kintai.example.com"]) == [link]
    assert unsupported(f"{link}から申請", [f"申請は {link} で行う。"]) == []


@pytest.mark.parametrize("text", ["https://a.example.com/をご覧ください", "1.5km/h and/or // so"])
def test_words_beside_a_slash_are_no_link(text):
    assert unsupported(text, ["https://a.example.com 1.5km"]) == []
