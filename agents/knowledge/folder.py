"""Where documents live, and who may read them."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Audience:
    """Who will see the answer. The default is the narrowest: anyone in the company might."""

    private: bool = False
    groups: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Folder:
    """A tree of documents. A file belongs to the innermost folder that holds it, so a restricted
    folder stays restricted inside a company-wide one."""

    name: str  # the path as the settings spell it, which is the same on every replica
    path: Path
    groups: frozenset[str] = frozenset()  # none means company-wide
    url: str | None = None  # a link to the original, with `{path}` for the file
    external: bool = False  # its contents may be told to customers

    def is_open_to(self, audience: Audience) -> bool:
        return not self.groups or (audience.private and bool(self.groups & audience.groups))
