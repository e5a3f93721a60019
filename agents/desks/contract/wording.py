"""What the contract desk says in its own voice."""

from agents.language import Phrase

NEEDS_MODEL = Phrase(
    ja="契約書のレビューにはAIモデルが必要ですが、設定されていません（SODAN_MODEL）。",
    en="Reviewing a contract needs an AI model, and none is set up (SODAN_MODEL).",
)
NO_CONTRACT = Phrase(
    ja="契約書（Word、PDF、テキスト）を添付するか、条文を貼り付けてください。",
    en="Please attach the contract (Word, PDF or text), or paste its text.",
)
WHICH_PARTY = Phrase(
    ja="当社は、この契約のどの当事者ですか?", en="Which party to this contract are we?"
)
SUMMARIZE = Phrase(
    ja="この契約の主な条件を要約してください。当社は{party}です。",
    en="Summarize the main terms of this contract. We are {party}.",
)
HEADING = Phrase(ja="{name}（当社: {party}）", en="{name} (we are {party})")
DRAFT = Phrase(
    ja="これはAIによる下書きです。使う前に、必ず担当者が確認してください。",
    en="This is a draft made by AI. A person must review it before it is used.",
)
OTHER_FILES = Phrase(
    ja="{names} は見ていません。ファイル名を指定していただければレビューします。",
    en="I did not review {names}. Name a file to have it reviewed.",
)
EARLIER_CHANGES = Phrase(
    ja="**このファイルには変更履歴があります**（{authors}）。以下は、変更後の文言に基づきます。",
    en="**The file holds tracked changes** by {authors}. I read it with them accepted.",
)
LINKS = Phrase(
    ja="**リンク先の文書**は読んでいません。契約の一部になる場合があるため、ご確認ください。",
    en="**Linked documents** were not read. Check them: their terms may be part of the contract.",
)
AND_MORE = Phrase(ja="ほか{count}件", en="and {count} more")

TOPICS = {
    "parties": Phrase(ja="当事者", en="Parties"),
    "purpose": Phrase(ja="目的", en="Purpose"),
    "term": Phrase(ja="期間・更新", en="Term and renewal"),
    "money": Phrase(ja="金額・支払", en="Money"),
    "liability": Phrase(ja="責任", en="Liability"),
    "termination": Phrase(ja="解除", en="Termination"),
    "governing_law": Phrase(ja="準拠法・管轄", en="Governing law"),
    "unusual": Phrase(ja="注意点", en="Unusual"),
}
NOT_STATED = Phrase(ja="契約書に記載が見つかりません。", en="I did not find this in the contract.")
MISSING = Phrase(
    ja="**全文を通して見当たらない条項**: {names}", en="**Not found anywhere in it**: {names}"
)
PROVISIONS = {
    "term": Phrase(ja="契約期間", en="a term"),
    "termination": Phrase(ja="解除", en="a right to terminate"),
    "liability_cap": Phrase(ja="当社の賠償責任の上限", en="a cap on our liability"),
    "confidentiality": Phrase(ja="秘密保持", en="confidentiality"),
    "anti_social": Phrase(ja="反社会的勢力の排除", en="an anti-social forces (反社) clause"),
    "law": Phrase(ja="準拠法", en="governing law"),
    "disputes": Phrase(ja="管轄・紛争解決", en="a court or forum for disputes"),
}

EDIT_COUNT = Phrase(ja="修正案は{count}件です。", en="Proposed edits: {count}.")
NO_EDITS = Phrase(ja="修正案はありません。", en="I have no edits to propose.")
UNCHANGED = Phrase(ja="修正案は変更していません。", en="I did not change any edit.")
WITHDRAWN = Phrase(ja="取り下げた修正案: {numbers}", en="Withdrawn: {numbers}.")
NO_PLAYBOOK = Phrase(
    ja="プレイブックは参照していません。一般的な契約実務に基づく判断です。",
    en="No playbook was used, so this rests on common practice.",
)
MORE_EDITS = Phrase(
    ja="残りの{count}件はファイルにあります。「{next}番以降を見せて」で、ここにも表示します。",
    en='The file has {count} more. Say "show the edits from {next}" to see them here.',
)
SEVERITIES = {
    "high": Phrase(ja="重要度 高", en="serious"),
    "medium": Phrase(ja="重要度 中", en="moderate"),
    "low": Phrase(ja="重要度 低", en="minor"),
}
ADDED = Phrase(ja="新設", en="New clause")
ADDED_AFTER = Phrase(ja="新設（{clause}の後）", en="New, after {clause}")
REASON = Phrase(ja="理由（社内向け）: {text}", en="Why (internal): {text}")
COMMENT = Phrase(ja="相手方へのコメント: {text}", en="Comment to them: {text}")
SEE_PLAYBOOK = Phrase(ja="プレイブックをご覧ください。", en="See the playbook.")
PLAIN_COMMENT = Phrase(
    ja="恐れ入りますが、本条につきまして、このとおり修正をご検討いただけますと幸いです。",
    en="We would be grateful if you would consider this change.",
)
CONCEDES = Phrase(
    ja="⚠ プレイブックの譲歩案の数値を使っています。送る前に、承認が必要かご確認ください。",
    en="⚠ This uses a fallback figure from the playbook. Check whether it needs approval.",
)
COMMENT_WITHHELD = Phrase(
    ja="⚠ コメントに社内情報が含まれるおそれがあったため、定型文に差し替えました。",
    en="⚠ Its comment might have disclosed something internal, so a plain one took its place.",
)
UNPLACED = Phrase(
    ja="**反映していない修正案**（箇所を特定できない、または安全に反映できないもの）:",
    en="**Not applied**, since I could not place them safely:",
)
UNREAD = Phrase(
    ja="⚠ **{stretches} はレビューできていません。** もう一度、修正案を依頼してください。",
    en="⚠ **I could not review {stretches}.** Ask for the redline again.",
)
UNRECONCILED = Phrase(
    ja="⚠ 修正案どうしの整合と、欠けている条項は確認できていません。",
    en="⚠ I could not check the edits against one another, or look for missing clauses.",
)
OLD_COMMENTS = Phrase(
    ja="⚠ 元のコメント{count}件も残っています。社内向けのものは、送る前に削除してください。",
    en="⚠ Comments already in the file ({count}) leave with it. Delete any internal ones first.",
)
PASTED = Phrase(
    ja="⚠ 貼り付けられた文面から作ったファイルです。依頼文が混じっていないかご確認ください。",
    en="⚠ The file is made from your message. Check that it holds none of your own notes.",
)
REBUILT = Phrase(
    ja="⚠ Wordファイルは、{name} から読み取った文字で作り直したものです。書式は引き継がれず、"
    "表や段落が崩れることがあります。送る前に、必ず原本と照合してください。",
    en="⚠ The Word file was rebuilt from the text of {name}. Its layout is lost, and tables and "
    "paragraphs may be out of order. Compare it with the original before you send it.",
)


def clause_name(clause: str) -> str:
    """A bare 8.1 would be taken for a figure."""
    return f"§{clause}" if clause[:1].isdecimal() else clause
