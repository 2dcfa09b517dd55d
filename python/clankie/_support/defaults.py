"""Defaults that the command line shows without loading anything heavy."""

import os

MIND = "explorer"
TURNS = 2000
MAX_TOKENS = 250_000
AUTOSAVE_TURNS = 50
PER_PROVIDER = 8
RETRIES = 2
HUNG_SECONDS = 900
LOCAL_RAY = "local"
FRAMES_PER_SECOND = 59.7275


def cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


MODEL_SECONDS = 180
