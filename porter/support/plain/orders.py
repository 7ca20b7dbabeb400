"""Whether what is being computed may be differentiated more than once."""

from typing import Any

# One entry for each open block in which that is so: the forms that stand in for the target's ops there.
SPELLINGS: list[Any] = []
# The tapes that are recording.
RECORDING: list[Any] = []


def recording_depth() -> int:
    """How many tapes are recording, a persistent one counting twice. From 2 on, expect a second order."""
    return sum(2 if tape._persistent else 1 for tape in RECORDING) + 2 * len(SPELLINGS)
