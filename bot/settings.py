"""Everything that one run is told: sodan.toml, the environment and --docs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path

from agents.errors import SodanError
from bot.config import Config, DesksTable, read_config

SAMPLE_CONFIG = Config(desks=DesksTable(company=("株式会社サンプル商会", "Sample Shokai Inc.")))


def config_location(environ: Mapping[str, str]) -> Path:
    """Where sodan.toml is, or would be."""
    path = Path(environ.get("SODAN_CONFIG", "").strip() or "sodan.toml").expanduser()
    return path / "sodan.toml" if path.is_dir() else path


@dataclass(frozen=True)
class Settings:
    config: Config
    config_path: Path | None
    docs: Path | None
    environ: Mapping[str, str] = field(repr=False)  # it holds the secrets

    @classmethod
    def load(cls, environ: Mapping[str, str], docs: Path | None = None) -> "Settings":
        environ = {name: value.strip() for name, value in environ.items() if value.strip()}
        path = config_location(environ)
        if "SODAN_CONFIG" not in environ and not path.exists():
            return cls(Config() if docs else SAMPLE_CONFIG, None, docs, environ)
        return cls(read_config(path), path.resolve(), docs, environ)

    @property
    def home(self) -> Path:
        """Where the index and the database live."""
        home = Path(self.environ.get("SODAN_HOME") or user_data_path("sodan", False)).expanduser()
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SodanError(f"Cannot use {home}: {error.strerror}. Set SODAN_HOME.") from error
        return home

    @property
    def base(self) -> Path:
        """What the paths in sodan.toml are relative to."""
        return self.config_path.parent if self.config_path else Path()

    @property
    def uses_sample(self) -> bool:
        return self.docs is None and self.config_path is None
