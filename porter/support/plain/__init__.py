"""Bookkeeping that needs no framework."""
