"""Defaults that the command line shows without loading anything heavy."""

MIND = "explorer"
TURNS = 2000
MAX_TOKENS = 250_000
AUTOSAVE_TURNS = 50
