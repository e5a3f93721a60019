from pydantic import Field

from agents.records import Options


class JobOptions(Options):
    """The `[jobs]` table of sodan.toml."""

    cache: bool = True  # answer a repeated question with today's earlier conclusion
    questions_per_minute: int = Field(10, ge=1)  # from one person
    queue_depth: int = Field(1000, ge=1)  # unfinished jobs, over all replicas
    daily_tokens: int | None = Field(None, ge=1)  # past it, quote mode until midnight
    workers: int = Field(100, ge=1)  # questions that one replica answers at once
    desk_workers: int = Field(4, ge=1)  # contracts and questionnaires, likewise
    retries: int = Field(5, ge=0)  # of a failed job, before the apology
    retry_delay: float = Field(5, ge=0)  # seconds before the first of them; it then doubles
    poll_interval: float = Field(1, ge=0.01)  # seconds between looks for other replicas' jobs
    takeover: float = Field(15, gt=0)  # seconds of silence after which a replica counts as dead
    drain: float = Field(20, ge=0)  # seconds that running jobs get to finish at a stop
