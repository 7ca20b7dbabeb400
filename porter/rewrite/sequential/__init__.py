"""Finds the Sequential models whose layers can be the target's own modules."""
