"""Lines from people, on their way to a mind."""

import threading
from collections import deque
from collections.abc import Callable

from clankie.errors import ClankieError

MAX_CHARACTERS = 500
MAX_WAITING = 32


class Interjections:
    """Give one to `clankie.play(interjections=...)`, and `send` to it from any thread."""

    def __init__(self) -> None:
        self.trimmed = 0
        """Lines cut to 500 characters."""
        self.dropped = 0
        """Lines that gave way to newer ones, with 32 waiting."""
        self._waiting: deque[str] = deque(maxlen=MAX_WAITING)
        self._sent = 0
        self._lock = threading.Lock()
        self._on_send: Callable[[], object] = lambda: None

    def send(self, text: str) -> None:
        """Interrupt the mind's thinking, never its action. A blank line is ignored."""
        if not isinstance(text, str):
            raise ClankieError(f"an interjection is text, not {type(text).__name__}")
        if not (text := " ".join(text.encode(errors="replace").decode().split())):
            return
        with self._lock:
            self.trimmed += len(text) > MAX_CHARACTERS
            self.dropped += len(self._waiting) == MAX_WAITING
            self._waiting.append(text[:MAX_CHARACTERS])
            self._sent += 1
        self._on_send()

    def _unheard(self) -> int:
        """The lines that gave way, and those that still wait."""
        return self.dropped + len(self._waiting)

    def _take(self) -> tuple[str | None, int]:
        """The oldest line that waits, and how many have been sent so far."""
        with self._lock:
            return self._waiting.popleft() if self._waiting else None, self._sent
