"""Follows names and values through a whole program, without running it.

It interprets the code over kinds of value in place of values. Local names are followed statement by
statement; whatever outlives a function lives in a cell of the heap, which holds every kind ever stored.
"""

from porter.analysis.facts import Facts, Reference
from porter.analysis.fixpoint import analyse

__all__ = ["Facts", "Reference", "analyse"]
