"""Runs the command as `python -m porter`."""

from porter.cli import main

main()
