"""The page, its stream and its box for interjections."""

import logging
import socket
import struct
from collections.abc import Awaitable, Callable
from contextlib import aclosing, nullcontext, suppress
from functools import partial
from typing import Any, cast

import hypercorn
import orjson
import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext
from hypercorn.typing import ConnectionState
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from clankie._support import pages
from clankie.body.frames import FrameSource, Sound
from clankie.errors import ClankieError
from clankie.loop.interjections import MAX_CHARACTERS, Interjections
from clankie.watch.board import Board
from clankie.watch.person import Input, Person

MAX_POST_BYTES = 16 * 1024
_LOOPBACK = ("127.0.0.1", "localhost")
# A binary message starts with a sample rate, or with 0 if a PNG follows.
_HEAD = struct.Struct("<I")

_log = logging.getLogger("clankie.watch")


def application(
    board: Board, frames: FrameSource, interjections: Interjections, person: Person | None = None
) -> ASGIApp:
    values = {"board": board, "max_characters": MAX_CHARACTERS, "person": person}
    scripts = ["watch/page.js", "watch/controls.js"] if person else ["watch/page.js"]
    html = "".join(pages.render("watch/page.html", scripts=scripts, **values))

    async def page(request: Request) -> Response:
        headers = {"X-Frame-Options": "DENY", "Cache-Control": "no-store"}
        return HTMLResponse(html.encode(errors="replace"), headers=headers)

    async def say(request: Request) -> Response:
        # No form can send this type, and no script of another origin without our leave.
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            return PlainTextResponse("send application/json", 415)
        body = b""
        with suppress(ClientDisconnect, ValueError, TypeError, KeyError, ClankieError):
            async with aclosing(request.stream()) as pieces:
                async for piece in pieces:
                    if len(body := body + piece) > MAX_POST_BYTES:
                        return PlainTextResponse(f"the limit is {MAX_POST_BYTES:,} bytes", 413)
            interjections.send(orjson.loads(body)["text"])
            return Response(status_code=204)
        return PlainTextResponse('send {"text": "..."}', 400)

    async def stream(viewer: WebSocket) -> None:
        await viewer.accept()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(_until_gone, partial(_send_states, viewer, board))
            nursery.start_soon(_until_gone, partial(_send_frames, viewer, frames))
            await _receive_input(viewer, person)
            nursery.cancel_scope.cancel()

    routes = Starlette(
        routes=[
            Route("/", page),
            Route("/say", say, methods=["POST"]),
            WebSocketRoute("/stream", stream),
        ]
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if _is_ours(Headers(scope=scope)):
            await routes(scope, receive, send)
        else:
            await PlainTextResponse("only this page may ask", 403)(scope, receive, send)

    return guarded


async def start(nursery: trio.Nursery, app: ASGIApp, port: int) -> str:
    """Serve on loopback until cancelled, and give the address. Port 0 is any that is free."""
    try:
        listener = socket.create_server((_LOOPBACK[0], port))
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise ClankieError(f"cannot serve the page on port {port}: {cause}") from None
    address = f"http://{_LOOPBACK[0]}:{listener.getsockname()[1]}/"
    listeners = [trio.SocketListener(trio.socket.from_stdlib_socket(listener))]
    await nursery.start(trio.serve_listeners, partial(_serve, app), listeners)
    return address


async def _serve(app: ASGIApp, stream: trio.SocketStream) -> None:
    """Hypercorn shields its sends, so a viewer that reads nothing would hold up the run's end.

    Its `serve` keeps the connections to itself. Here each can be closed, which ends the send.
    """

    async def close_when_cancelled() -> None:
        async with stream:
            await trio.sleep_forever()

    config = hypercorn.Config()
    config.errorlog, config.websocket_max_message_size = None, MAX_POST_BYTES
    wrapped, state = ASGIWrapper(cast(Any, app)), ConnectionState({})
    async with trio.open_nursery() as nursery:
        nursery.start_soon(close_when_cancelled)
        try:
            await TCPServer(wrapped, config, WorkerContext(None), state, cast(Any, stream)).run()
        except Exception:
            _log.info("a viewer's connection failed, and play goes on", exc_info=True)
        nursery.cancel_scope.cancel()


def _is_ours(headers: Headers) -> bool:
    """Checking the host keeps out a site whose name was pointed at this machine."""
    host = headers.get("host", "")
    own = f"http://{host}"
    return host.partition(":")[0] in _LOOPBACK and headers.get("origin", own) == own


async def _receive_input(viewer: WebSocket, person: Person | None) -> None:
    """Until the viewer leaves. Malformed input is passed over."""
    with person.present() if person else nullcontext():
        while (message := await viewer.receive())["type"] != "websocket.disconnect":
            if person:
                with suppress(ValueError, TypeError, ClankieError):
                    person.take(Input(**orjson.loads(message.get("text") or "")))


async def _until_gone(sender: Callable[[], Awaitable[None]]) -> None:
    with suppress(WebSocketDisconnect, trio.BrokenResourceError, trio.ClosedResourceError):
        await sender()


async def _send_states(viewer: WebSocket, board: Board) -> None:
    while True:
        state, outdated = board.read()
        await viewer.send_text(state)
        await outdated.wait()


async def _send_frames(viewer: WebSocket, frames: FrameSource) -> None:
    with frames.viewer() as news:
        async for item in news:
            rate, data = (item.rate, item.pcm) if isinstance(item, Sound) else (0, item.png())
            await viewer.send_bytes(_HEAD.pack(rate) + data)
