"""Whether what is being computed may be differentiated more than once."""

from typing import Any

# One entry for each open block in which that is so: the forms that stand in for the target's ops there.
SPELLINGS: list[Any] = []
