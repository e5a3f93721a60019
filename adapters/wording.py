"""What Sodan says around the answers, on every platform."""

from agents.language import Phrase

PLANNING = Phrase(ja="相談先を選んでいます…", en="Choosing whom to consult…")
CONCLUDING = Phrase(ja="結論をまとめています…", en="Writing the conclusion…")
NOBODY_CONSULTED = Phrase(ja="質問を確認しました", en="Question read")
SECONDS = Phrase(ja="{seconds:.1f}秒", en="{seconds:.1f} s")
EXPERT_SILENT = Phrase(ja="該当なし", en="nothing on this")
EXPERT_FAILED = Phrase(ja="回答できず", en="could not reply")
EXPERT_TIMED_OUT = Phrase(ja="時間切れ", en="timed out")

CONCLUSION = Phrase(ja="結論", en="Conclusion")
PROVISIONAL = Phrase(ja="暫定の回答", en="Provisional")
QUOTATION = Phrase(ja="文書からの引用", en="Quoted from the documents")
NOT_POLICY = Phrase(
    ja="一般的な情報で、会社の規定ではありません", en="General knowledge, not company policy"
)
EFFECTIVE = Phrase(ja="{date} 施行", en="effective {date}")

MEMBERS_ONLY = Phrase(
    ja="申し訳ありません。ゲストや社外の方には、お答えできません。社内の担当者にお尋ねください。",
    en="Sorry, I cannot answer guests or people from other organisations. "
    "Please ask your contact at the company.",
)
SHARED_CHANNEL = Phrase(
    ja="社外の方が参加できる共有チャンネルでは、お答えできません。"
    "社内の方は、ダイレクトメッセージでお尋ねください。",
    en="I cannot answer in a shared channel, which people outside the company may read. "
    "If you work here, ask me in a direct message.",
)
NOT_CONFIRMED = Phrase(
    ja="社内の方かどうかを確認できなかったため、お答えできません。"
    "1分ほどしてから、もう一度お試しください。続く場合は、管理者にお知らせください。",
    en="I could not confirm that you are a member of the company, so I cannot answer. "
    "Please try again in a minute. If it goes on, tell your administrator.",
)

APOLOGY = Phrase(
    ja="申し訳ありません。問題が起きて、回答できませんでした。もう一度お試しください。"
    "続く場合は、管理者に参照番号 {reference} をお伝えください。",
    en="Sorry, something went wrong and I could not answer. Please try again. "
    "If it goes on, give your administrator the reference {reference}.",
)

CORRECTED = Phrase(ja="訂正", en="Corrected")
DESKS = {
    "contract": Phrase(ja="契約書レビュー", en="Contract review"),
    "questionnaire": Phrase(ja="チェックシート記入", en="Questionnaire"),
}

BUTTONS = {
    "helpful": Phrase(ja="👍", en="👍"),
    "unhelpful": Phrase(ja="👎", en="👎"),
    "ask_person": Phrase(ja="担当者に聞く", en="Ask a person"),
    "confirm_ask": Phrase(ja="この内容で送る", en="Send this"),
    "share": Phrase(ja="チャンネルに共有", en="Share to channel"),
}
RATED = Phrase(ja="フィードバックをありがとうございます。", en="Thank you for the feedback.")
WHAT_WAS_WRONG = Phrase(ja="どこが問題でしたか?（任意）", en="What was wrong? (optional)")
SEND = Phrase(ja="送信", en="Send")
# In both languages, since the answer's own is forgotten with it.
EXPIRED = "この回答の保存期間は過ぎました。 / This answer is no longer stored."
ASKER_ONLY = Phrase(
    ja="このボタンは質問した方だけが使えます。", en="Only the person who asked can use this button."
)
NOT_ALLOWED = Phrase(
    ja="この回答は、ほかの場所へは送れません。", en="This answer cannot be sent anywhere else."
)
SHARED_BY = Phrase(ja="{name} さんが共有しました", en="Shared by {name}")
SHARED = Phrase(ja="チャンネルに共有しました。", en="Shared to the channel.")
NOT_SHARED = Phrase(
    ja="そのチャンネルに投稿できませんでした。Sodanが招待されているかを確かめて、"
    "もう一度押してください。",
    en="I could not post in that channel. Check that Sodan has been invited, and press again.",
)
NOT_SHARED_OUTSIDE = Phrase(
    ja="そのチャンネルは社外の組織と共有されているため、投稿しませんでした。",
    en="That channel is shared with another organisation, so I have not posted there.",
)
QUESTION_FROM = Phrase(ja="{name} さんからの質問", en="A question from {name}")
WILL_SEND = Phrase(ja="次の内容を {contact} に送ります", en="This will be sent to {contact}")
SENT = Phrase(ja="{contact} に送りました", en="Sent to {contact}")
NOT_SENT = Phrase(
    ja="{contact} に送れませんでした。もう一度押すか、直接お問い合わせください",
    en="This did not reach {contact}. Press again, or ask them directly",
)
ASK_DIRECTLY = Phrase(
    ja="ここからは送れないため、{contact} に直接お問い合わせください。",
    en="I cannot send it from here. Please ask {contact} directly.",
)
NO_CONTACT = Phrase(
    ja="問い合わせ先がまだ設定されていません。上司または担当部署にお問い合わせください。",
    en="No contact has been set up yet. Please ask your manager or the department in charge.",
)

UNREADABLE_KIND = Phrase(
    ja="読めるのは Word (.docx)、PDF、Excel (.xlsx)、CSV、テキストです。画像は読めません。",
    en="I read Word (.docx), PDF, Excel (.xlsx), CSV and text files, and no images.",
)
FILE_TOO_BIG = Phrase(
    ja="上限の{limit:g} MBを超えています。", en="It is over the {limit:g} MB limit."
)
TOO_MANY_FILES = Phrase(
    ja="一度に読めるファイルは{limit}個までです。", en="I read at most {limit} files at a time."
)

WELCOME = Phrase(ja="Sodan（相談）へようこそ", en="Welcome to Sodan")
WHAT_I_KNOW = Phrase(ja="**読んでいる文書**", en="**What I know**")
KNOWS = Phrase(ja="- {title}（{count}件）: {some}", en="- {title} ({count}): {some}")
COMMA = Phrase(ja="、", en=", ")
UPDATED = Phrase(ja="最終更新: {date}", en="Last updated: {date}")
WHO_CAN_SEE = Phrase(
    ja="**質問が見える人**\n"
    "チャンネルでの質問は、そのチャンネルの全員に見えます。ダイレクトメッセージは、ご自身で送らない限り"
    "誰にも転送されません。質問は一定期間保存され、サーバーの管理者は閲覧できます。AIモデルを使う設定では、"
    "その提供元に送信されます。管理者向けの集計に名前は出ません。",
    en="**Who can see your questions**\n"
    "In a channel, everyone there. A direct message is forwarded to nobody unless you send it. "
    "Questions are stored for a time, where whoever runs the server can read them, and go to the "
    "AI model's provider if one is set up. Reports name no one.",
)
