"""The signals that ask a process to stop."""

import signal


def stopping() -> list[signal.Signals]:
    """Ctrl-C, a scheduler's request, and a terminal that closes, unless that is under `nohup`."""
    closing = getattr(signal, "SIGHUP", None) or signal.Signals["SIGBREAK"]
    heeded = [] if signal.getsignal(closing) == signal.SIG_IGN else [closing]
    return [signal.SIGINT, signal.SIGTERM, *heeded]
