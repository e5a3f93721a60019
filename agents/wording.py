"""What the pipeline says in its own voice."""

from agents.events import Trouble
from agents.language import Phrase

HELP = Phrase(
    ja="社内の文書をもとに、質問にお答えします。たとえば:\n"
    "- リモートワークは週に何日までできますか?\n"
    "- 出張の宿泊費の上限はいくらですか?\n"
    "続けて質問もできます。話題を変えるときは「リセット」と送ってください。",
    en="I answer questions from the company's documents. For example:\n"
    "- How many days a week can I work remotely?\n"
    "- What is the hotel limit on a business trip?\n"
    'You can ask follow-up questions. Send "reset" to start a new topic.',
)
RESET = Phrase(
    ja="会話をリセットしました。新しい質問をどうぞ。",
    en="I have reset our conversation. Ask me something new.",
)
THANKS = Phrase(ja="また、いつでもご相談ください。", en="Ask me any time.")

AGREEMENTS = Phrase(ja="**一致:** {text}", en="**Agreed:** {text}")
DISAGREEMENTS = Phrase(ja="**相違:** {text}", en="**Disagreement:** {text}")
GENERAL = Phrase(
    ja="一般的な情報であり、会社の規定ではありません。",
    en="This is general knowledge, not company policy.",
)
NOT_FOUND = Phrase(
    ja="社内の文書には、この質問への答えが見つかりませんでした。",
    en="I found no answer to this in the company's documents.",
)
NO_ANSWER = Phrase(
    ja="どの専門家からも回答が得られませんでした。", en="None of the experts had an answer."
)
NO_QUOTATIONS = Phrase(
    ja="よく一致する箇所も見つかりませんでした。", en="No passage matches the question well."
)
ASK_CONTACT = Phrase(ja="{contact} にお問い合わせください。", en="Please ask {contact}.")
ASK_SOMEONE = Phrase(
    ja="上司または担当部署にお問い合わせください。",
    en="Please ask your manager or the department in charge.",
)
QUOTATIONS = Phrase(
    ja="以下は回答ではなく、関連する箇所の引用です。",
    en="What follows is not an answer, but quotations of the closest passages.",
)
TROUBLES: dict[Trouble, Phrase] = {
    "no_model": Phrase(ja="AIモデルが設定されていません。", en="No AI model is set up."),
    "unreachable": Phrase(
        ja="AIモデルに接続できませんでした。", en="I could not reach the AI model."
    ),
    "misconfigured": Phrase(
        ja="AIモデルの設定に誤りがあります（管理者にお知らせください）。",
        en="The AI model is set up wrongly (please tell your administrator).",
    ),
    "timeout": Phrase(
        ja="AIモデルが時間内に応答しませんでした。", en="The AI model did not reply in time."
    ),
    "unusable": Phrase(
        ja="AIモデルから使える回答が得られませんでした。", en="The AI model gave no usable reply."
    ),
}
UNHEARD = Phrase(
    ja="{titles}の回答は得られなかったため、この結論には含まれていません。",
    en="{titles} could not reply, so this conclusion leaves that out.",
)
