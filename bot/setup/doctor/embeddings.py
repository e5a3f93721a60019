"""Embedding one sentence."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

from agents.knowledge.embedders import CannotEmbed, LocalEmbedder
from bot.library import embedder_of
from bot.settings import Settings
from bot.setup.doctor.finding import Finding, broken, off, ok, warning


async def check(settings: Settings) -> AsyncIterator[Finding]:
    async with AsyncExitStack() as stack:
        if not (embedder := embedder_of(settings, stack, may_download=True)):
            yield off(ja="キーワードだけで検索します。", en="Search is by keyword only.")
            return
        if embedder.needs_download():
            yield warning(
                ja="モデルをダウンロードしています（480 MB、初回のみ）。",
                en="Downloading the model (480 MB, once).",
            )
        try:
            await embedder.prepare()
            await embedder.embed(["年次有給休暇 / annual paid leave"])
        except CannotEmbed as error:
            if not isinstance(embedder, LocalEmbedder):
                ja = "[search] の embeddings のモデル名と、キーを確認してください。"
                en = "Check the key, and the model's name under embeddings in [search]."
            elif embedder.needs_download():
                ja = "huggingface.co への接続と、HTTPS_PROXY、SSL_CERT_FILE を確認してください。"
                en = "Check the way to huggingface.co, HTTPS_PROXY and SSL_CERT_FILE."
            else:
                ja = "次のフォルダーを削除すると、ダウンロードし直します。"
                en = "Delete the folder below, and it is downloaded again."
            yield broken(
                ja=f"使えないため、キーワードだけで検索します。{ja}",
                en=f"They fail, so search is by keyword only. {en}",
                cause=error,
            )
        else:
            yield ok(ja=f"{embedder.name} が動きました。", en=f"{embedder.name} works.")
