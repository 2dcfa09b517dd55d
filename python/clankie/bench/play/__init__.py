"""The benchmark of minds: a suite of scenarios, played as a batch and judged from memory."""
