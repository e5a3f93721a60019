"""What the questionnaire desk says in its own voice."""

from agents.language import Phrase

NO_FILE = Phrase(
    ja="チェックシート（.xlsx か .csv）を添付するか、質問を1行に1つずつ貼り付けてください。",
    en="Attach the questionnaire (.xlsx or .csv), or paste its questions, one to a line.",
)
WHICH_COLUMNS = Phrase(
    ja="{name} のどの列を使いますか? 「質問はB列、回答はD列」のように教えてください。"
    "○×などの判定の列があれば、最後に添えてください。\n\n{columns}",
    en='Which columns of {name} shall I use? Reply like "questions in B, answers in D", '
    "and add the Yes/No column last if there is one.\n\n{columns}",
)

FILLED = Phrase(
    ja="{total}問のうち{filled}問に記入しました。", en="I filled in {filled} of {total} questions."
)
KEPT_COUNT = Phrase(ja="回答済みの{count}問はそのままです。", en="Already answered: {count}.")
FLAGGED = Phrase(ja="{count}問は担当者の確認が必要です。", en="For a person to check: {count}.")
DRAFT = Phrase(
    ja="これは下書きです。提出前に確認してください。根拠と要確認の一覧は社内確認用のファイルにあります。"
    "そちらは社外に送らないでください。",
    en="This is a draft: read it before you send it. The review file has every source and flag, "
    "and must stay inside the company.",
)
ONLY_QUOTATIONS = Phrase(
    ja="AIモデルが設定されていないため、回答ではなく文書の引用を記入し、判定は空欄にしました。",
    en="No AI model is set up, so the cells hold quotations, not answers, and no verdicts.",
)
NO_EXTERNAL_FOLDER = Phrase(
    ja="社外に出せる文書のフォルダ（external = true）がありません。管理者にご相談ください。",
    en="No folder is marked as fit for customers (external = true). Ask your administrator.",
)
RETRY = Phrase(
    ja="{count}問が未処理です。もう一度依頼すると、続きから再開します。",
    en="Rows that failed: {count}. Ask again, and I will go on from here.",
)
OTHER_FILES = Phrase(
    ja="{names} は見ていません。記入するファイルは、1つずつ送ってください。",
    en="I did not look at {names}. Send the files to fill in one at a time.",
)
SKIPPED_SHEETS = Phrase(
    ja="質問の表が見つからず、記入していないシート: {sheets}",
    en="Left alone, since I found no table of questions there: {sheets}",
)
CONTROLS = Phrase(
    ja="チェックボックスなどのフォームコントロールは未記入です。手で選んでください: {sheets}",
    en="Form controls, such as check boxes, are unfilled. Set them by hand in: {sheets}",
)
HIDDEN_ROWS = Phrase(
    ja="非表示の行には記入していません: {sheets}", en="Hidden rows were left alone in: {sheets}"
)

ROW = Phrase(ja="{number}行目", en="row {number}")
QUOTATION = Phrase(ja="【引用】「{text}」", en="[Quotation] “{text}”")
FILLED_NAME = Phrase(ja="{stem}_回答", en="{stem}_answered")
REVIEW_NAME = Phrase(ja="社内確認用_{stem}.xlsx", en="INTERNAL_review_{stem}.xlsx")
REVIEW_SHEET = Phrase(ja="社内確認用（社外秘）", en="Internal review")
REVIEW_COLUMNS = Phrase(
    ja="場所|質問|要確認|判定|回答|根拠|その他の資料（回答には未使用）|メモ",
    en="Place|Question|To check|Verdict|Answer|Sources|Other evidence (not used)|Notes",
)
KEPT = Phrase(ja="回答済みのため変更していません。", en="Already answered, so left as it was.")
NOT_WRITTEN = Phrase(ja="記入していない回答案: {text}", en="Drafted but not written: {text}")
REPLACED = Phrase(ja="上書きした記入案内: {text}", en="The answer replaced this guidance: {text}")

DOUBTS = {
    "astray": Phrase(
        ja="質問が見出しと違う列にあり、回答欄が分からないため、記入していません。",
        en="Left alone: the question is not in the column that the header names.",
    ),
    "formula": Phrase(
        ja="回答欄が数式のため、記入していません。", en="Left alone: its cell holds a formula."
    ),
    "choices": Phrase(
        ja="欄の内容が選択肢か回答か分からないため、変更していません。",
        en="Left alone: its cell may hold choices to pick from, or an answer.",
    ),
    "guidance": Phrase(
        ja="欄の内容が記入案内か回答か分からないため、変更していません。",
        en="Left alone: its cell may hold the customer's guidance, or an answer.",
    ),
}
STATUSES = {
    "quoted": Phrase(
        ja="引用です。回答に書き直してください。", en="A quotation. Rewrite it as an answer."
    ),
    "no_evidence": Phrase(
        ja="社外に出せる根拠が見つからず、空欄です。",
        en="Left empty: no evidence that may be shared.",
    ),
    "unverified": Phrase(
        ja="回答案が文書との照合を通らず、空欄です。",
        en="Left empty: no draft passed the check against the documents.",
    ),
}
NARROWER = Phrase(
    ja="根拠が質問の一部にしか及びません: {gap}",
    en="The evidence is narrower than the question: {gap}",
)
NO_VERDICT = Phrase(ja="判定を選んでください。", en="Choose the verdict.")
UNKNOWN_CHOICES = Phrase(
    ja="判定に使える値をシートから特定できません。判定を選んでください。",
    en="It is not clear which values the sheet allows. Choose the verdict.",
)
BLANK = Phrase(
    ja="選んだ選択肢の空欄を埋めてください。", en="Fill in the blank in the ticked choice."
)
OCCUPIED = Phrase(
    ja="説明欄に記載があるため、説明は記入していません。判定と食い違わないか確認してください。",
    en="The explanation cell holds text, so I added none. Check that it agrees with the verdict.",
)
DISAGREES = Phrase(
    ja="記入済みの判定が文書と合わないため、説明は記入していません。",
    en="The documents do not bear out the verdict that is there, so I added no explanation.",
)
HALF_ANSWERED = Phrase(
    ja="記入済みの欄と食い違わないか確認してください。",
    en="Check that it agrees with what was already written.",
)
CONTROL = Phrase(ja="フォームコントロールは未記入です。", en="Its form control is unfilled.")
FROM_THE_WEB = Phrase(
    ja="Webページが根拠です。当社についての記述か確認してください。",
    en="It rests on a web page. Check that the page is about this company.",
)
UNCHECKED_LINK = Phrase(
    ja="リンクが社外から開けるか確認してください。",
    en="Check that the link opens from outside the company.",
)
