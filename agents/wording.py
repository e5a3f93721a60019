"""What the pipeline says in its own voice."""

from agents.events import Trouble
from agents.language import Phrase

HELP = Phrase(
    ja="社内の文書をもとに、質問にお答えします。たとえば:\n"
    "- リモートワークは週に何日までできますか?\n"
    "- 出張の宿泊費の上限はいくらですか?\n"
    "契約書やチェックシートを添付すると、レビューや記入もできます。\n"
    "続けて質問もできます。話題を変えるときは「リセット」と送ってください。",
    en="I answer questions from the company's documents. For example:\n"
    "- How many days a week can I work remotely?\n"
    "- What is the hotel limit on a business trip?\n"
    "Attach a contract to have it reviewed, or a questionnaire to have it filled in.\n"
    'You can ask follow-up questions. Send "reset" to start a new topic.',
)
RESET = Phrase(
    ja="会話をリセットしました。新しい質問をどうぞ。",
    en="I have reset our conversation. Ask me something new.",
)
THANKS = Phrase(ja="また、いつでもご相談ください。", en="Ask me any time.")
TOO_LONG = Phrase(
    ja="質問が長すぎます。{limit:,}文字以内にまとめるか、文書はファイルで添付してください。",
    en="That is too long for a question. Keep it within {limit:,} characters, or attach a file.",
)
ACCESS_CHANGED = Phrase(
    ja="回答の途中で文書の閲覧範囲が変わりました。もう一度質問してください。",
    en="Access to the documents changed while I was answering. Please ask again.",
)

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
OTHER_WORDS = Phrase(
    ja="規定が別の言葉で書かれていると見落とすことがあるため、言い換えてもお試しください。",
    en="I can miss a rule that is worded differently, so try other words too.",
)
NOT_SETTLED = Phrase(
    ja="関連する規定はありますが、この質問への答えは社内の文書に見つかりませんでした。",
    en="There are related rules, but the company's documents do not answer this question.",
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
    ja="以下は回答ではなく、関連する箇所の引用です。条件や例外が前後にないか、原文もご確認ください。",
    en="What follows is not an answer, but quotations of the closest passages. "
    "The text around them may add conditions.",
)
TROUBLES: dict[Trouble, Phrase] = {
    "no_model": Phrase(ja="AIモデルが設定されていません。", en="No AI model is set up."),
    "over_budget": Phrase(
        ja="本日のAIモデルの利用上限に達しました。",
        en="Today's budget for the AI model is used up.",
    ),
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
    "unverified": Phrase(
        ja="作成した回答が文書との照合を通らなかったため、表示を控えます。",
        en="My answer did not pass the check against the documents, so I am withholding it.",
    ),
    "unchecked": Phrase(
        ja="回答を照合するAIモデルが使えなかったため、ここまでの回答は未確認です。",
        en="The model that checks answers was unavailable, so nothing above is confirmed.",
    ),
}
UNHEARD = Phrase(
    ja="{titles}の回答は得られなかったため、この結論には含まれていません。",
    en="{titles} could not reply, so this conclusion leaves that out.",
)
CORRECTED = Phrase(
    ja="この暫定回答は、文書と照合した結果、不正確だったため取り下げました。",
    en="This reply was withdrawn: checked against the documents, it was not accurate.",
)
NOT_YET_IN_FORCE = Phrase(
    ja="{title}の施行日は{date}で、引用した内容はまだ適用されていない可能性があります。",
    en="{title} takes effect on {date}, so what it says here may not apply yet.",
)
BELOW_LAW = Phrase(
    ja="この規定は法令の基準を下回っている可能性があります。",
    en="This rule may give less than the law requires.",
)
ASK_IN_PRIVATE = Phrase(
    ja="ご自身の情報は、ダイレクトメッセージで聞いていただければ調べられます。",
    en="I can look up your own records only in a direct message.",
)

MOVED = Phrase(
    ja="この件はダイレクトメッセージでお答えします。届かないときは、私に直接送ってください。",
    en="I will answer this in a direct message. If none arrives, please message me directly.",
)
PERSONAL = Phrase(
    ja="この内容は誰にも転送されず、集計にも含まれません。",
    en="This is not forwarded to anyone, and stays out of reports.",
)
PERSONAL_CONTACT = Phrase(ja="相談窓口: {contact}", en="You can talk to {contact} in confidence.")
NO_DESK = Phrase(
    ja="どのようにお手伝いしましょうか? 契約書の要約や修正案、チェックシートの記入ができます。",
    en="What shall I do? I can summarize or redline a contract, or fill in a questionnaire.",
)
UNREADABLE = Phrase(ja="{name} は読めませんでした。{cause}", en="I could not read {name}. {cause}")
UNUSED = Phrase(
    ja="{name} はこの回答には使っていません。"
    "ファイルは契約書のレビューとチェックシートの記入に使えます。",
    en="I did not use {name} for this answer. "
    "I use files to review contracts and fill in questionnaires.",
)
