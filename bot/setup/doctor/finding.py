"""What a check has to say."""

from dataclasses import dataclass
from enum import Enum

from agents.language import Phrase


class Level(Enum):
    OK = Phrase(ja="正常", en="ok")
    OFF = Phrase(ja="未使用", en="off")
    WARNING = Phrase(ja="注意", en="warning")
    BROKEN = Phrase(ja="異常", en="BROKEN")

    def __call__(self, *, ja: str, en: str, cause: object = "") -> "Finding":
        return Finding(self, Phrase(ja=ja, en=en), " ".join(str(cause).split()))


@dataclass(frozen=True)
class Finding:
    level: Level
    text: Phrase  # what was found, and how to mend it
    cause: str = ""  # in the words of whatever failed


ok, off, warning, broken = Level


def refused(error: Exception, *, ja: str) -> Finding:
    """For one of Sodan's own errors, whose English already says how to mend it."""
    return broken(ja=ja, en=str(error), cause=error)


def unreachable(service: str, error: BaseException) -> Finding:
    """The first error of the chain is the one that tells a certificate from a firewall."""
    while earlier := error.__cause__ or error.__context__:
        error = earlier
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    if "certificate" in cause.lower():
        return broken(
            ja=f"{service} の証明書を信頼できません。プロキシが HTTPS を検査している場合は、"
            "そのルート証明書のファイルを SSL_CERT_FILE に指定してください。",
            en=f"The certificate of {service} is not trusted. If a proxy inspects HTTPS, "
            "name the file of its root certificate in SSL_CERT_FILE.",
            cause=cause,
        )
    return broken(
        ja=f"{service} に接続できません。アドレス、ファイアウォール、HTTPS_PROXY、NO_PROXY を"
        "確認してください。",
        en=f"Cannot reach {service}. Check the address, the firewall, HTTPS_PROXY and NO_PROXY.",
        cause=cause,
    )
