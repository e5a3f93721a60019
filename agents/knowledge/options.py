from agents.records import Options


class SearchOptions(Options):
    """The `[search]` table of sodan.toml."""
