"""The seed that the program has set, if any."""

SEEDS: dict[str, int | None] = {"global": None}
