"""Saving the workspace's edits for the ones that must be seen.

Slack allows an app about 50 a minute over all threads. Corrections are edits, and so is the
conclusion when one expert alone speaks.
"""

import time
from collections import deque

PLENTIFUL = 20  # edits in a minute, past which interim ones are left out
MINUTE = 60


class Edits:
    def __init__(self) -> None:
        self._latest: deque[float] = deque(maxlen=PLENTIFUL)

    def count_one(self) -> None:
        self._latest.append(time.monotonic())

    @property
    def scarce(self) -> bool:
        return len(self._latest) == PLENTIFUL and time.monotonic() - self._latest[0] < MINUTE
