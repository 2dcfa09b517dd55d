"""A seat's pictures and sound, for whoever is watching. No failure here reaches the play."""

import base64
import logging
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote, urlsplit

import h11
import trio

from clankie.body.frames import FrameSource, Sound
from clankie.errors import ClankieError
from clankie.world import wire
from clankie.world.client import CallError, Reply, SeatClient
from clankie.world.picture import PngPicture
from clankie.world.transport import BROKEN, Address, TcpAddress

FRAME_SECONDS = 0.017
SOUND_SECONDS = 0.08
PAUSE_SECONDS = 1.0
"""After a failure, and between pictures while nobody watches."""
_TIMEOUT = 2.0
_PACKETS_AT_ONCE = 64

_log = logging.getLogger("clankie.world")


class _SilenceError(Exception):
    """Why there is no sound, as a code."""


class Broadcast:
    """`played` gives the generation and frame that the play has reached."""

    def __init__(
        self, session: SeatClient, frames: FrameSource, played: Callable[[], tuple[int, int]]
    ) -> None:
        self._session, self._frames, self._played = session, frames, played
        self._shown = played()
        self._grant: tuple[Address, str] | None = None
        self._cursor: tuple[int, int] | None = None
        self._silence: str | None = None

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._pictures)
            nursery.start_soon(self._sounds)

    async def _pictures(self) -> None:
        while True:
            began, pause = trio.current_time(), PAUSE_SECONDS
            with suppress(CallError):
                await self._session.call(
                    "play.frame", None, self._show, patience=0, timeout=_TIMEOUT
                )
                pause = FRAME_SECONDS if self._frames.watched else PAUSE_SECONDS
            await trio.sleep_until(began + pause)

    def _show(self, reply: Reply) -> None:
        frame = self._session.ours(wire.Frame, reply)
        if frame.moment <= self._shown or frame.moment < self._played():
            return
        picture = PngPicture.decode(frame.data, frame.digest)
        if frame.body_generation != self._shown[0]:
            self._frames.hush()
        elif self._frames.watched:
            self._frames.dropped += max(frame.frame - self._shown[1] - 1, frame.dropped)
        self._shown = frame.moment
        self._frames.show(picture)

    async def _sounds(self) -> None:
        while True:
            await trio.sleep(SOUND_SECONDS)
            if not self._frames.watched:
                self._cursor = None
                continue
            try:
                self._grant = self._grant or await self._ask_grant()
                self._play(await self._fetch(*self._grant))
                self._silence = None
            except _SilenceError as silence:
                if str(silence) != self._silence:
                    _log.warning("the world's sound is off, and play goes on: %s", silence)
                self._silence = str(silence)
                await trio.sleep(PAUSE_SECONDS)

    async def _ask_grant(self) -> tuple[Address, str]:
        session, asked = self._session, wire.Watch(visibility="unlisted")
        try:
            granted = await session.call(
                "play.watch", asked, wire.Granted.model_validate, patience=0
            )
        except CallError as error:
            fault = "invalid_watch_response" if error.garbled else "watch_unreachable"
            raise _SilenceError(f"{error.code or fault:.64}") from None
        if granted.visibility != "unlisted" or not granted.url:
            raise _SilenceError("watch_disabled")
        try:
            url = urlsplit(granted.url)
            token, tls = unquote(url.fragment), url.scheme == "https"
            if not (0 < len(token) <= 512 and token.isascii() and token.isprintable()):
                raise _SilenceError("invalid_watch_token")
            if session.full:
                return session.address, token
            if url.scheme not in ("http", "https") or not url.hostname:
                raise ValueError
            origin = TcpAddress(url.hostname, url.port or (443 if tls else 80), tls)
            return session.address.beside(origin), token
        except (ValueError, ClankieError):
            raise _SilenceError("invalid_watch_response") from None

    async def _fetch(self, address: Address, token: str) -> wire.Audio:
        query = "?generation={}&after={}".format(*self._cursor) if self._cursor else ""
        try:
            with trio.fail_after(_TIMEOUT):
                status, body = await _get(address, wire.AUDIO_PATH + query, f"Watch {token}")
            if status != 200:
                self._grant = None
                raise _SilenceError(f"watch_http_{status}")
            return wire.Audio.model_validate_json(body)
        except BROKEN:
            raise _SilenceError("watch_unreachable") from None
        except (ValueError, h11.ProtocolError):
            raise _SilenceError("invalid_watch_response") from None

    def _play(self, audio: wire.Audio) -> None:
        cursor, frames = (audio.body_generation, audio.cursor), self._frames
        generation = max(self._played()[0], self._shown[0], audio.body_generation)
        if self._cursor and cursor <= self._cursor:
            return
        if self._cursor and cursor[0] != self._cursor[0]:
            frames.hush()
        self._cursor = cursor
        packets = [packet for packet in audio.packets if packet.body_generation == generation]
        packets = packets[-_PACKETS_AT_ONCE:]
        frames.sounds_dropped += audio.dropped + len(audio.packets) - len(packets)
        for packet in packets:
            pcm = b""
            with suppress(ValueError):
                pcm = base64.b64decode(packet.data, validate=True)
            if len(pcm) == packet.byte_length == 4 * packet.frames:
                frames.play(Sound(packet.sample_rate, pcm))
            else:
                frames.sounds_dropped += 1


async def _get(address: Address, target: str, authorization: str) -> tuple[int, bytes]:
    http, status, body = h11.Connection(h11.CLIENT), 0, bytearray()
    host = address.authority if isinstance(address, TcpAddress) else "localhost"
    headers = [("host", host), ("authorization", authorization), ("connection", "close")]
    async with await address.connect() as stream:
        await stream.send_all(http.send(h11.Request(method="GET", target=target, headers=headers)))
        while not isinstance(event := http.next_event(), h11.EndOfMessage):
            if isinstance(event, h11.Response):
                status = event.status_code
            elif isinstance(event, h11.Data):
                body += event.data
                if len(body) > wire.MAX_SOUND_BYTES:
                    raise ValueError("too much sound")
            elif event is h11.NEED_DATA:
                http.receive_data(bytes(await stream.receive_some()))
            elif not isinstance(event, h11.InformationalResponse):
                raise EOFError
    return status, bytes(body)
