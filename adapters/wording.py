"""What Sodan says around the answers, on every platform."""

from agents.language import Phrase

PLANNING = Phrase(ja="相談先を選んでいます…", en="Choosing whom to consult…")
CONCLUDING = Phrase(ja="結論をまとめています…", en="Writing the conclusion…")
NOBODY_CONSULTED = Phrase(ja="質問を確認しました", en="Question read")
SECONDS = Phrase(ja="{seconds:.1f}秒", en="{seconds:.1f} s")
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
