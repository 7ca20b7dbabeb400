"""Reads the support code, and writes the part of it that a port needs."""
