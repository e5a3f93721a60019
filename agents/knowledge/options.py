from pydantic import Field

from agents.records import Options


class SearchOptions(Options):
    """The `[search]` table of sodan.toml."""

    embeddings: str = Field("local", min_length=1)  # "local", "off", or a hosted model's name
    watch_interval: float = Field(20, gt=0)  # seconds between looks at the folders, when serving
