"""What Sodan says only in Teams."""

from agents.language import Phrase

EXCERPTS = Phrase(ja="原文を見る", en="Show quotes")
RECEIVED = Phrase(ja="受け付けました。", en="Got it.")

PASTED_IMAGE = Phrase(ja="貼り付けられた画像", en="the pasted image")
ONLY_IN_CHAT = Phrase(
    ja="Teamsでは、ファイルは1対1のチャットでしか受け取れません。私とのチャットに添付してください。",
    en="Teams gives me files only in a 1:1 chat. Please attach it in your chat with me.",
)
FOREIGN_HOST = Phrase(
    ja="OneDriveやSharePoint以外の場所にあるファイルは開きません。",
    en="I open no files that are kept outside OneDrive and SharePoint.",
)
NOT_DOWNLOADED = Phrase(
    ja="ダウンロードできませんでした。もう一度添付してください。",
    en="The download failed. Please attach it again.",
)

OFFER = Phrase(ja="許可すると、OneDriveに保存します。", en="Allow it to be saved to your OneDrive.")
NOT_OFFERED = Phrase(
    ja="{name} をTeamsで送れませんでした。管理者にお知らせください。",
    en="Teams would not let me send {name}. Please tell your administrator.",
)
SAVED = Phrase(ja="{name} をOneDriveに保存しました。", en="{name} is saved in your OneDrive.")
NOT_SAVED = Phrase(
    ja="{name} をOneDriveに保存できませんでした。もう一度「許可」を押してください。",
    en="I could not save {name} to your OneDrive. Please press Allow again.",
)
DECLINED = Phrase(
    ja="{name} は保存していません。必要になったら「許可」を押してください。",
    en="I have not saved {name}. Press Allow if you want it later.",
)
