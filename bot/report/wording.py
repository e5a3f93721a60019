"""The report's words. A column's key is the name of its field."""

from agents.language import Phrase

WORDS = {
    "title": Phrase(ja="Sodan 利用レポート", en="Sodan report"),
    "span": Phrase(ja="{start}〜{end}", en="{start} to {end}"),
    "full_date": Phrase(
        ja="{date.year}年{date.month}月{date.day}日", en="{date.day} {date:%b} {date.year}"
    ),
    "short_date": Phrase(ja="{date.month}/{date.day}", en="{date.day} {date:%b}"),
    # What to write next
    "unanswered": Phrase(ja="文書に答えがなかった質問", en="Questions that no document answers"),
    "unanswered_lead": Phrase(
        ja="質問した人の多い順です。上から文書に書き足すと、最も多くの人の役に立ちます。",
        en="Ranked by how many people asked. Write these up from the top.",
    ),
    "nothing": Phrase(
        ja="この期間に、表示できるものはありません。",
        en="There is nothing to show for this period.",
    ),
    "rank": Phrase(ja="順位", en="Rank"),
    "keywords": Phrase(ja="話題", en="Topic"),
    "examples": Phrase(ja="質問の例", en="Examples"),
    "people": Phrase(ja="人数", en="People"),
    "questions": Phrase(ja="質問数", en="Questions"),
    "partly_answered": Phrase(ja="うち一部回答", en="Partly answered"),
    "last_week": Phrase(ja="最後の週", en="Last asked, week of"),
    "only_keywords": Phrase(
        ja="非公開の質問のため、{people}人以上に共通する語だけを表示しています。",
        en="Asked in private. Only words common to {people} or more people are shown.",
    ),
    "partly": Phrase(
        ja="うち{count}件は、一部だけ文書に答えがありました。",
        en="Partly answered by the documents: {count}",
    ),
    "more": Phrase(
        ja="ほか{count}件は、CSV と JSON に載っています。", en="CSV and JSON list {count} more."
    ),
    "withheld": Phrase(ja="プライバシー保護のため非表示", en="Withheld for privacy"),
    "withheld_count": Phrase(
        ja="プライバシー保護のため非表示の質問: {count}件",
        en="Questions withheld for privacy: {count}",
    ),
    # What to mend
    "conflicts": Phrase(ja="文書どうしの食い違い", en="Conflicts between documents"),
    "conflicts_lead": Phrase(
        ja="回答の途中で、内容が合わないと判断された箇所です。どちらが正しいか確認してください。",
        en="While answering, Sodan judged that these passages disagree. Check which is right.",
    ),
    "below_law": Phrase(ja="法令を下回っているおそれのある規定", en="Rules that may lag the law"),
    "below_law_lead": Phrase(
        ja="AI の判断であり、法的な助言ではありません。専門家に確認してください。",
        en="This is a model's judgement, not legal advice. Have a specialist check it.",
    ),
    "in_answers": Phrase(ja="該当した回答: {count}件", en="Answers affected: {count}"),
    "in_force": Phrase(ja="{date}施行", en="in force from {date}"),
    "section": Phrase(ja="条項", en="Section"),
    "quote": Phrase(ja="引用", en="Quotation"),
    "effective": Phrase(ja="施行日", en="In force from"),
    # Use
    "total": Phrase(ja="利用状況", en="How Sodan is used"),
    "over_time": Phrase(ja="質問数の推移", en="Questions over time"),
    "day": Phrase(ja="日", en="Day"),
    "week": Phrase(ja="週", en="Week"),
    "month": Phrase(ja="月", en="Month"),
    "per_day": Phrase(ja="日ごと", en="by day"),
    "per_week": Phrase(ja="週ごと", en="by week"),
    "per_month": Phrase(ja="月ごと", en="by month"),
    "answered": Phrase(ja="回答", en="Answered"),
    "partial": Phrase(ja="一部回答", en="Partly answered"),
    "quoted": Phrase(ja="引用のみ", en="Quotations only"),
    "general": Phrase(ja="一般知識", en="General knowledge"),
    "clarify": Phrase(ja="聞き返し", en="Asked back"),
    "not_found": Phrase(ja="文書になし", en="Not in the documents"),
    "failed": Phrase(ja="失敗", en="Failed"),
    "share_answered": Phrase(ja="回答率", en="Share answered"),
    "share_note": Phrase(ja="一般知識と聞き返しを除く", en="of questions for the documents"),
    "ratings": Phrase(ja="評価", en="Ratings"),
    "rated_helpful": Phrase(ja="高評価の割合", en="Rated helpful"),
    "votes": Phrase(ja="{count}件の評価のうち", en="votes: {count}"),
    "helpful": Phrase(ja="役に立った", en="Helpful"),
    "unhelpful": Phrase(ja="役に立たなかった", en="Not helpful"),
    "time": Phrase(ja="回答までの秒数（中央値）", en="Median seconds to answer"),
    "median_seconds": Phrase(ja="中央値（秒）", en="Median seconds"),
    "p95_seconds": Phrase(ja="95パーセンタイル（秒）", en="95th percentile, seconds"),
    "seconds": Phrase(ja="{count}秒", en="{count} s"),
    "typical_time": Phrase(ja="回答時間（中央値）", en="Median time"),
    "slowest": Phrase(ja="95%は{count}秒以内", en="95% within {count} s"),
    "tokens": Phrase(ja="トークン数", en="Tokens"),
    "input_tokens": Phrase(ja="入力トークン", en="Input tokens"),
    "output_tokens": Phrase(ja="出力トークン", en="Output tokens"),
    "each": Phrase(ja="1問あたり {count}", en="{count} a question"),
    "desks": Phrase(ja="契約書・質問票の作業", en="Contracts and questionnaires"),
    "requests": Phrase(ja="依頼数", en="Requests"),
    "desk_work": Phrase(
        ja="このほか、契約書・質問票の依頼が{count}件（{tokens}トークン）ありました。",
        en="Not counted above: requests about contracts and questionnaires ({count}, using "
        "{tokens} tokens).",
    ),
    "documents": Phrase(ja="よく引用された文書", en="Most cited documents"),
    "document_title": Phrase(ja="文書", en="Document"),
    "document": Phrase(ja="ファイル", en="File"),
    "answers": Phrase(ja="回答数", en="Answers"),
    "none": Phrase(ja="なし", en="None"),
    "privacy": Phrase(
        ja="このレポートには、質問した人の名前、個人的な相談、閲覧制限のある文書、"
        "契約書や質問票の内容は載りません。DM や非公開チャンネルで聞かれた話題は、"
        "{people}人以上が質問した場合にだけ載ります。■ は、人名・連絡先・ID "
        "の可能性があるため伏せた箇所です。",
        en="This report leaves out who asked, personal matters, restricted documents, and the "
        "content of contracts and questionnaires. A topic from direct messages or private "
        "channels shows only once {people} people have asked about it. ■ hides what may be a "
        "name, an address or an id.",
    ),
    "by_meaning": Phrase(
        ja="話題は、意味と語句の近さでまとめています。",
        en="Topics are grouped by meaning and by keyword.",
    ),
    "by_keyword": Phrase(
        ja="話題は語句だけでまとめているため、言い回しの違う質問は別の行になることがあります。",
        en="Topics are grouped by keyword alone, so one topic in different words may take two "
        "rows.",
    ),
    # An empty journal
    "empty": Phrase(ja="この期間の質問は、まだありません", en="No questions in this period yet"),
    "empty_lead": Phrase(
        ja="Slack や Teams で質問が届くと、文書に答えがなかった話題、文書どうしの食い違い、"
        "利用状況がここに載ります。",
        en="Once staff ask in Slack or Teams, this page shows what no document answers, where "
        "documents disagree, and how Sodan is used.",
    ),
    "empty_serve": Phrase(
        ja="ボットを起動して、質問してみてください。ターミナルでの質問は記録されません。",
        en="Start the bot and ask it something. Questions asked in the terminal are not recorded.",
    ),
    "empty_home": Phrase(
        ja="すでに稼働中なら、この値がサーバーと同じか確認してください。",
        en="If it is running already, check that these are set as they are for the server.",
    ),
    "empty_days": Phrase(
        ja="もっと前の質問を見るには、期間を広げてください。",
        en="To see older questions, look further back.",
    ),
    # The command
    "written": Phrase(ja="レポートを書き出しました: {file}", en="Wrote {file}"),
    "bad_ending": Phrase(
        ja="{file} の形式がわかりません。--out の末尾を .html、.csv、.json "
        "のどれかにしてください。",
        en="Cannot tell the format of {file}. End --out with .html, .csv or .json.",
    ),
    "no_folder": Phrase(
        ja="フォルダー {folder} がありません。作成するか、--out を変えてください。",
        en="There is no folder {folder}. Create it, or change --out.",
    ),
    "no_database": Phrase(
        ja="データベースを読めませんでした（{cause}）。もう一度実行してください。",
        en="The database could not be read ({cause}). Run this again.",
    ),
    "unknown_folders": Phrase(
        ja="今の設定にないフォルダーを使った質問は、内容を載せていません。sodan serve と同じ "
        "sodan.toml や --docs を指定してください。",
        en="Some questions drew on folders that are not in these settings, so their content is "
        "withheld. Use the same sodan.toml or --docs as `sodan serve`.",
    ),
}
