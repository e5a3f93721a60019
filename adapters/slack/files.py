"""Fetching the files on a message, and sending Sodan's own."""

from collections.abc import Awaitable, Callable

from aiohttp import ClientError
from yarl import URL

from adapters.job import Upload
from adapters.slack import wording
from adapters.slack.api import Api, Json, Unreachable
from adapters.uploads import read_at_most
from agents.events import File
from agents.knowledge.readers.document import Unreadable
from agents.language import Language


async def upload_from(api: Api, file: Json) -> Upload:
    if file.get("file_access") == "check_file_info":  # Slack Connect sends only the id
        file = (await api.try_quickly("files.info", {"file": file["id"]})).get("file", file)
    source = {"url": file.get("url_private_download", "")}
    return Upload(name=file.get("name") or file["id"], size=file.get("size"), source=source)


def is_slacks(url: str, api_url: str) -> bool:
    """Whether the bot's token may be sent there. A linked file names any host that it likes."""
    try:
        target, api = URL(url), URL(api_url)
        same_service = (target.scheme, target.port) == (api.scheme, api.port)
    except ValueError:
        return False
    return same_service and target.host in (api.host, f"files.{api.host}")


async def download(api: Api, upload: Upload, max_bytes: int, language: Language) -> bytes:
    url, client = upload.source["url"], api.client
    withheld = Unreadable(wording.FILE_WITHHELD(language))
    if not is_slacks(url, client.base_url):
        raise withheld

    async def fetch() -> bytes:
        headers = {"Authorization": f"Bearer {client.token}"}
        request = api.session.get(url, headers=headers, allow_redirects=False)
        async with request as response:
            if response.status == 429 or response.status >= 500:
                response.raise_for_status()
            # Without the scope, Slack answers 200 with its login page.
            is_page = response.content_type == "text/html" and ".htm" not in upload.name.lower()
            if response.status != 200 or is_page:
                raise withheld
            return await read_at_most(response.content.iter_any(), max_bytes, language)

    try:
        return await api.retried(lambda: _transfer(fetch()))
    except Unreachable:
        raise withheld from None


async def send_file(
    api: Api, file: File, where: Json, arrived: Callable[[], Awaitable[Json | None]]
) -> str:
    """Returns the file's id. Nothing shows until the last step, so only that one can double."""
    size = {"filename": file.name, "length": len(file.data)}
    slot = await api.call("files.getUploadURLExternal", size)

    async def put() -> bytes:
        request = api.session.post(slot["upload_url"], data=file.data)
        async with request as response:
            response.raise_for_status()
            return await response.read()

    await api.retried(lambda: _transfer(put()))
    files = {"files": [{"id": slot["file_id"], "title": file.name}]}
    await api.call("files.completeUploadExternal", where | files, arrived)
    return str(slot["file_id"])


async def _transfer(request: Awaitable[bytes]) -> bytes:
    try:
        return await request
    except (ClientError, TimeoutError) as error:
        raise Unreachable("file transfer", type(error).__name__) from error
