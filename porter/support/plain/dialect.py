"""The versions that the original program was written for."""

TENSORFLOW = (2, 22)
KERAS = (2, 22)
