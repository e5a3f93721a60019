"""What Sodan says only in Slack."""

from agents.language import Phrase

YOUR_QUESTION = Phrase(ja="/policy でのご質問", en="Your /policy question")
FROM_A_CHANNEL = Phrase(ja="チャンネルでのご相談", en="Your message in a channel")
ASKED = Phrase(ja="{name} さんの質問", en="{name} asked")
TAKEN_DOWN = Phrase(ja="/policy での質問がありました。", en="A question was asked with /policy.")
SEE_DM = Phrase(ja="ダイレクトメッセージでお答えします。", en="I will answer in a direct message.")
SEE_THREAD = Phrase(ja="このチャンネルでお答えします。", en="I will answer in this channel.")
COMMAND_HELP = Phrase(
    ja="`/policy` に続けて質問を書いてください。{where}\n"
    "例: `/policy リモートワークは週に何日までできますか?`\n"
    "例: `/policy 出張の宿泊費の上限はいくらですか?`",
    en="Type a question after `/policy`. {where}\n"
    "For example: `/policy How many days a week can I work remotely?`\n"
    "Or: `/policy What is the hotel limit on a business trip?`",
)
QUOTED = Phrase(ja="「{quote}」", en=" “{quote}”")
FILE_WITHHELD = Phrase(
    ja="Slackからファイルを取得できませんでした。リンクではなくファイルそのものを、"
    "もう一度添付してください。続く場合は、管理者にお知らせください。",
    en="Slack did not hand it over. Attach it again, as a file and not a link. "
    "If it goes on, tell your administrator.",
)


def command_help(in_channel: bool) -> str:
    """In both languages, since no words were typed to tell by."""
    where = SEE_THREAD if in_channel else SEE_DM
    return f"{COMMAND_HELP('ja', where=where.ja)}\n\n{COMMAND_HELP('en', where=where.en)}"
