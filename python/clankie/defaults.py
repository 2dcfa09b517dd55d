"""Defaults that the command line shows without loading anything heavy."""

MIND = "explorer"
TURNS = 2000
