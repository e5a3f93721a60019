"""What `sodan init` says."""

from agents.language import Phrase

ASK_CONTACT = Phrase(
    ja="文書に答えがないとき、社員はどこに問い合わせますか（例: 人事部、#hr）: ",
    en="Whom should staff contact when no document answers (such as HR, or #hr)? ",
)
ASK_COMPANY = Phrase(ja="会社名（省略できます）: ", en="The company's name (optional): ")
EXAMPLE_CONTACT = Phrase(ja="人事部", en="HR")
EXAMPLE_COMPANY = Phrase(ja="株式会社〇〇", en="Example Inc.")

CREATED = Phrase(ja="作成しました: {path}", en="Created {path}")
KEPT = Phrase(ja="すでにあるため、変更していません: {path}", en="Kept {path} as it was")
WRITE_CONTACT = Phrase(
    ja="問い合わせ先は書き込んでいません。{config} の contact に書いてください。",
    en="No contact was written. Set contact in {config}.",
)

UPLOAD_PACKAGE = Phrase(
    ja="Teams の管理者に teams-app.zip のアップロードを依頼します。",
    en="have your Teams administrator upload teams-app.zip.",
)
FINISH_PACKAGE = Phrase(
    ja="Azure Bot を作って .env の TEAMS_ の 3 項目を埋め、もう一度 sodan init を実行します。\n"
    "   アップロード用の teams-app.zip ができます。teams-app-draft.zip は管理者の事前確認用です。",
    en="create an Azure Bot, fill in the three TEAMS_ lines of .env, and run sodan init\n"
    "   again to get teams-app.zip. The draft has no app id: it is for an administrator to review.",
)
NEXT_STEPS = Phrase(
    ja="""
次の手順
1. 社内規定を docs/rules に、営業の文書を docs/sales に入れて、試します: sodan ask "質問"
2. Slack で使う場合: 次のリンクでアプリを作り、2 つのトークンを .env に貼り付けます。

{link}

3. Teams で使う場合: {teams}
4. モデルの名前とキーを .env に書きます。書かなければ、文書の引用だけで回答します。
5. sodan doctor で確認し、sodan serve で起動します。""",
    en="""
Next
1. Put company rules in docs/rules and sales documents in docs/sales. Try: sodan ask "QUESTION"
2. For Slack, create the app with this link, and paste its two tokens into .env.

{link}

3. For Teams, {teams}
4. Name a model and its key in .env. Without one, Sodan replies with quotations.
5. Check it all with sodan doctor, and start it with sodan serve.""",
)
