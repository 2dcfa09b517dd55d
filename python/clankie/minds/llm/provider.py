"""What the providers have in common: where they are, their keys, and the shape of a call."""

import base64
import os
from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple
from urllib.parse import urlsplit

import httpx2

from clankie.errors import ClankieError

Json = dict[str, Any]

# A model's hidden reasoning counts against this too.
MAX_OUTPUT_TOKENS = 8192
# What is shorter is a placeholder for a local server, and may well be an ordinary word.
_SHORTEST_SECRET = 8


class Question(NamedTuple):
    system: str
    """The same on every turn, so that it is cached."""
    schema: Json
    text: str
    png: bytes | None

    @property
    def png_base64(self) -> str:
        return base64.b64encode(self.png or b"").decode()


class Tokens(NamedTuple):
    input: int
    """With the two that follow `output`."""
    output: int
    cache_read: int = 0
    cache_write: int = 0


class Reply(NamedTuple):
    text: str
    fault: str | None
    """Why the text is no answer."""
    tokens: Tokens | None
    model: str | None
    broke_off: bool = False
    """The server failed as it answered, so the same request is worth sending again."""


class Provider(ABC):
    """One API, through its official SDK. Retries and timeouts are left to the caller."""

    key_variables: ClassVar[tuple[str, ...]]
    url_variable: ClassVar[str]
    own_url: ClassVar[str]

    def __init__(self, base_url: str | None) -> None:
        if base_url is None:
            base_url = os.environ.get(self.url_variable) or self.own_url
        self.url = _checked(base_url)
        self.host = urlsplit(self.url).netloc
        keys = ((name, os.environ.get(name, "").strip()) for name in self.key_variables)
        self.key_variable, self._key = next((k for k in keys if k[1]), (self.key_variables[0], ""))
        if not (self._key.isascii() and self._key.isprintable()):
            raise ClankieError(f"{self.key_variable} holds characters that no key has")
        if not self._key and self.host == urlsplit(self.own_url).netloc:
            raise ClankieError(f"set {self.key_variable}, or give the base URL of another server")

    def redact(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text

    @abstractmethod
    def request(self, model: str, question: Question) -> Json:
        """The body to send."""

    @abstractmethod
    async def send(self, request: Json) -> httpx2.Response:
        """The response, whatever its status. With none, raises `ConnectionError`.

        That is a `ConnectionRefusedError` if nothing was sent.
        """

    @abstractmethod
    def read(self, body: str) -> Reply:
        """Raises `ValueError` if this is not the API's reply."""

    @abstractmethod
    async def aclose(self) -> None: ...


def one_line(text: str) -> str:
    """A server's own words, fit for a message."""
    words = "".join(c if c.isprintable() else " " for c in text[:1000]).split()
    return " ".join(words)[:240]


def declined(*reasons: str | None) -> str:
    reason = one_line(": ".join(filter(None, reasons)))
    return "the model declined to answer" + (f": {reason}" if reason else "")


def unreachable(error: Exception) -> ConnectionError:
    """The SDKs say only "Connection error", and keep the reason as the cause."""
    unsent = isinstance(error.__cause__, httpx2.ConnectError)
    cause: BaseException = error
    while cause.__cause__ and str(cause.__cause__):
        cause = cause.__cause__
    while isinstance(cause, BaseExceptionGroup):
        cause = cause.exceptions[0]
    return (ConnectionRefusedError if unsent else ConnectionError)(str(cause))


def _checked(url: object) -> str:
    """The errors leave the URL out, as it may hold a secret."""
    try:
        parts = urlsplit(url) if isinstance(url, str) and url.isprintable() else None
        if parts and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            if "@" in parts.netloc or parts.query or parts.fragment:
                raise ClankieError("a base URL takes no password or query: use the key's variable")
            return str(httpx2.URL(parts.geturl()))
    except (ValueError, httpx2.InvalidURL):
        pass
    raise ClankieError("a base URL looks like http://127.0.0.1:8080/v1")
