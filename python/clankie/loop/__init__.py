"""The one play loop, and what it tells a mind."""
