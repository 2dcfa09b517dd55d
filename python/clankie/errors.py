"""The errors that a user can cause."""


class ClankieError(Exception):
    """Bad input. The message names the cause."""


class MindUnavailableError(ClankieError):
    """Asking the mind again would not help, so the run ends at once."""


class InvalidAnswerError(ClankieError):
    """A model answered with something that is not a decision. It costs one turn."""
