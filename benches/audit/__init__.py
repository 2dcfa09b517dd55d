"""The truth audit: seeded play, with every claim tested against memory and frames."""
