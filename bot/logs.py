"""The log, which goes to stderr and holds no secret."""

import json
import logging
import re
from collections.abc import Mapping
from contextvars import ContextVar
from datetime import UTC, datetime

job_id: ContextVar[str] = ContextVar("job_id", default="")

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|DATABASE_URL")
_SECRET_SHAPE = r"(?<=Bearer )\S+|\bxox[a-z]-\S+|\bxapp-\S+|\bsk-\S+|(?<=://)[^\s/@]+(?=@)"


class RedactingFormatter(logging.Formatter):
    """Redacts the finished line, so that a traceback or an SDK's message is covered too."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        super().__init__()
        secrets = [v.strip() for name, v in environ.items() if _SECRET_NAME.search(name)]
        known = [re.escape(secret) for secret in secrets if len(secret) >= 8]
        self._secret = re.compile("|".join([*known, _SECRET_SHAPE]))

    def format(self, record: logging.LogRecord) -> str:
        return self._secret.sub("[secret]", super().format(record))


class JsonFormatter(RedactingFormatter):
    """One object a line, for a server's log."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "job": job_id.get() or None,
            "message": super().format(record),
        }
        return json.dumps(entry, ensure_ascii=False)


def start_logging(environ: Mapping[str, str], *, debug: bool, serving: bool = False) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter((JsonFormatter if serving else RedactingFormatter)(environ))
    # The SDKs stay at WARNING even with --debug: below it they log whole requests.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    level = logging.DEBUG if debug else logging.INFO if serving else logging.WARNING
    for package in ("agents", "adapters", "bot"):
        logging.getLogger(package).setLevel(level)
