"""The log, which goes to stderr and holds no secret."""

import logging
import re
from collections.abc import Mapping
from contextvars import ContextVar

job_id: ContextVar[str] = ContextVar("job_id", default="")

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|DATABASE_URL")
_SECRET_SHAPE = r"(?<=Bearer )\S+|\bxox[a-z]-\S+|\bxapp-\S+|\bsk-\S+|(?<=://)[^\s/@]+(?=@)"


class RedactingFormatter(logging.Formatter):
    """Redacts the finished line, so that a traceback or an SDK's message is covered too."""

    def __init__(self, layout: str, environ: Mapping[str, str]) -> None:
        super().__init__(layout)
        secrets = [v.strip() for name, v in environ.items() if _SECRET_NAME.search(name)]
        known = [re.escape(secret) for secret in secrets if len(secret) >= 8]
        self._secret = re.compile("|".join([*known, _SECRET_SHAPE]))

    def format(self, record: logging.LogRecord) -> str:
        record.job = job_id.get() or "-"
        return self._secret.sub("[secret]", super().format(record))


def start_logging(environ: Mapping[str, str], *, debug: bool, serving: bool = False) -> None:
    layout = "%(asctime)s %(levelname)s %(job)s %(message)s" if serving else "%(message)s"
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(layout, environ))
    # The SDKs stay at WARNING even with --debug: below it they log whole requests.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    level = logging.DEBUG if debug else logging.INFO if serving else logging.WARNING
    for package in ("agents", "adapters", "bot"):
        logging.getLogger(package).setLevel(level)
