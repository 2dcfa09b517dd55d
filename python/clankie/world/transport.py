"""Addresses, and the streams that lead to them."""

import codecs
import ipaddress
import os
import re
import ssl
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import trio

from clankie._support.files import expanded
from clankie.errors import ClankieError

BROKEN = (OSError, EOFError, trio.BrokenResourceError, trio.TooSlowError)
"""How a stream fails."""
_LONGEST_SOCKET_PATH = 100
_PADDING = re.compile(rb"(?:\s++|\xef\xbb\xbf)*+")


class FramingError(ValueError):
    """What came is not a line that the wire can carry."""


def state_directory() -> Path:
    chosen = os.environ.get("WORLD_STATE_DIR", "").strip()
    return expanded(chosen or "~/.pokeagent-mmo/world")


@dataclass(frozen=True)
class UnixAddress:
    path: Path

    async def connect(self) -> trio.abc.Stream:
        with self.short_path() as path:
            return await trio.open_unix_socket(path)

    @contextmanager
    def short_path(self) -> Iterator[str]:
        """The system takes only about 100 bytes of path, so a longer one goes through a link."""
        if len(os.fsencode(self.path)) <= _LONGEST_SOCKET_PATH:
            yield str(self.path)
            return
        with tempfile.TemporaryDirectory(dir="/tmp") as folder:
            link = Path(folder, "to")
            link.symlink_to(self.path.absolute().parent)
            yield str(link / self.path.name)

    def beside(self, origin: "TcpAddress") -> "TcpAddress":
        """`origin`, which this world named for its sound, if a secret may be sent there."""
        return TcpAddress.guarded(origin.host, origin.port, tls=origin.tls, allow_plain_tcp=False)

    def __str__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class TcpAddress:
    host: str
    port: int
    tls: bool

    @classmethod
    def guarded(cls, host: str, port: int, *, tls: bool, allow_plain_tcp: bool) -> Self:
        """A name is judged as it is written: what it resolves to could change."""
        address = cls(host, port, tls)
        if not (tls or allow_plain_tcp or _is_loopback(host)):
            raise ClankieError(
                f"{address} would carry a secret unencrypted between machines: "
                "use tls://, or pass --allow-plain-tcp"
            )
        return address

    async def connect(self) -> trio.abc.Stream:
        stream = await trio.open_tcp_stream(self.host, self.port)
        if not self.tls:
            return stream
        trust = _trust(os.environ.get("SSL_CERT_FILE"))
        return trio.SSLStream(stream, trust, server_hostname=self.host, https_compatible=True)

    def beside(self, origin: Self) -> Self:
        """`origin`, which this world named for its sound, if a secret may be sent there."""
        if _is_loopback(origin.host) and not _is_loopback(self.host):
            raise ClankieError("a world on another machine cannot name a port of this one")
        allowed = not self.tls and origin.host == self.host
        return self.guarded(origin.host, origin.port, tls=origin.tls, allow_plain_tcp=allowed)

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def __str__(self) -> str:
        return f"{'tls' if self.tls else 'tcp'}://{self.authority}"


Address = UnixAddress | TcpAddress


def parse_address(given: str | os.PathLike[str] | None, allow_plain_tcp: bool = False) -> Address:
    """A socket's path, `tcp://` or `tls://`. Blank is `$WORLD_ADDRESS`, else the default socket."""
    if not isinstance(given, str | os.PathLike | None):
        raise ClankieError(f"a world's address is a path or a string, not {given!r}")
    text = os.fspath(given or "").strip() or os.environ.get("WORLD_ADDRESS", "").strip()
    if not text:
        return UnixAddress(state_directory() / "host.sock")
    if "@" in text.partition("://")[2]:
        raise ClankieError("a world's address takes no credential: use `clankie credential set`")
    try:
        if not text.isprintable():
            raise ValueError
        if "://" not in text:
            return UnixAddress(expanded(text))
        url = urlsplit(text)
        if url.scheme not in ("tcp", "tls") or not url.hostname or url.port is None:
            raise ValueError
        if url.path.strip("/") or url.query or url.fragment:
            raise ValueError
        url.hostname.encode("idna")
    except ValueError:
        forms = "a socket's path, tcp://HOST:PORT or tls://HOST:PORT"
        # A link to watch a seat ends with its grant, and refusals are kept on disk.
        shown = re.sub(r"(?s)([?#]).+", r"\1…", text)
        raise ClankieError(f"{shown!r} is not a world's address: use {forms}") from None
    tls = url.scheme == "tls"
    return TcpAddress.guarded(url.hostname, url.port, tls=tls, allow_plain_tcp=allow_plain_tcp)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@cache
def _trust(_certificate_file: str | None) -> ssl.SSLContext:
    """OpenSSL reads the variable itself. Loading the system's roots is too slow for each call."""
    return ssl.create_default_context()


async def read_line(stream: trio.abc.Stream, limit: int) -> tuple[bytes, bytes]:
    """The first line that is not blank, less any byte-order mark, and whatever came after it."""
    data, start = bytearray(), 0
    while True:
        chunk = await stream.receive_some()
        if not chunk:
            if data.rstrip().endswith(b"}"):  # An object that is cut short will not parse.
                return bytes(data[start:]), b""
            raise EOFError("the connection closed before a whole line came")
        data += chunk
        # Either may hold a newline's byte anywhere, or none at all.
        if data.startswith(b"\x1f\x8b"):
            raise FramingError("a message is a line of UTF-8, and this is gzip")
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or 0 in data[:2]:
            raise FramingError("a message is a line of UTF-8, and this is UTF-16 or binary")
        start = _PADDING.match(data, start).end()  # type: ignore[union-attr]
        if end := data.find(b"\n", max(start, len(data) - len(chunk)), limit) + 1:
            return bytes(data[start:end]), bytes(data[end:])
        if len(data) >= limit:
            raise FramingError(f"a message may have at most {limit:,} bytes")
