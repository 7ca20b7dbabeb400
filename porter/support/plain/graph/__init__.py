"""The deferred graph: calls are recorded as nodes, and run later from a plan."""
