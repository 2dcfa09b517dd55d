"""The errors that a user can cause."""


class ClankieError(Exception):
    """Bad input. The message names the cause."""
