from agents.records import Options


class JobOptions(Options):
    """The `[jobs]` table of sodan.toml."""
