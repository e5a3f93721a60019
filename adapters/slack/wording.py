"""What Sodan says only in Slack."""

from agents.language import Phrase

YOUR_QUESTION = Phrase(ja="/policy でのご質問", en="Your /policy question")
SEE_DM = Phrase(ja="ダイレクトメッセージでお答えします。", en="I will answer in a direct message.")
COMMAND_HELP = Phrase(
    ja="`/policy` に続けて質問を書くと、ダイレクトメッセージでお答えします。\n"
    "例: `/policy リモートワークは週に何日までできますか?`",
    en="Type a question after `/policy`, and I will answer in a direct message.\n"
    "For example: `/policy How many days a week can I work remotely?`",
)
QUOTED = Phrase(ja="「{quote}」", en=" “{quote}”")
