"""Benchmarks: `play` scores minds, and `speed` measures emulators."""
