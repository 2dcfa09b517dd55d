"""The trail that a run leaves: one JSON line for its header, each turn and its summary."""
