"""A whole run: its options, assembly, lifecycle, session and lease."""
