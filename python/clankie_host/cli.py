"""The `clankie-host` command. Each command imports what it needs as it runs."""

import logging
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Exit, Option

from clankie._support import signals
from clankie._support.files import expanded
from clankie.cli import options, program, run
from clankie.cli.output import print_json, printable
from clankie.errors import ClankieError

if TYPE_CHECKING:
    from clankie_host.server import Doors
    from clankie_host.store import Store
    from clankie_host.world import Rules

app = program(
    "Host a world: one emulator for each invited player. Its state is in $WORLD_STATE_DIR."
)
Name = Annotated[str, Argument(metavar="NAME", help="The player's name in this world.")]


@app.command()
def serve(
    roms: Annotated[
        list[str] | None,
        Argument(metavar="ROM", help="Cartridge images, or practice. Left out: practice."),
    ] = None,
    socket: Annotated[
        Path | None,
        Option(metavar="PATH", help="Without this or --listen: host.sock in the state directory."),
    ] = None,
    listen: Annotated[
        str | None, Option(metavar="ADDRESS", help="tcp://HOST:PORT or tls://HOST:PORT.")
    ] = None,
    cert: Annotated[Path | None, Option(metavar="FILE", help="The PEM chain for tls://.")] = None,
    key: Annotated[Path | None, Option(metavar="FILE", help="Its key, if that is apart.")] = None,
    allow_plain_tcp: options.AllowPlainTcp = False,
    watch_origin: Annotated[
        str | None, Option(metavar="URL", help="Where other clients reach this host for sound.")
    ] = None,
    name: Annotated[str, Option(metavar="ID", help="The world's id.")] = "clankie",
    seats: Annotated[int, Option(metavar="N", min=1, help="The most players at once.")] = 16,
    travel_badges: Annotated[
        int, Option(metavar="N", min=0, max=8, help="The badges needed to travel.")
    ] = 0,
    speed: Annotated[
        Literal["accurate", "turbo"], Option(help="turbo holds more seats, and has no sound.")
    ] = "accurate",
    limits: Annotated[
        str | None, Option(metavar="PRESSES,FRAMES", help="For one action. Default: 64,1800.")
    ] = None,
    unpaced: Annotated[
        bool, Option("--unpaced", help="For tests: games move only in actions, at full speed.")
    ] = False,
) -> None:
    """Run the world until Ctrl-C, SIGTERM or SIGHUP, which save every game."""
    import trio

    from clankie.contracts.parsing import parse_limits
    from clankie_host.console import HostedGame
    from clankie_host.world import Rules

    if not (name.isprintable() and 0 < len(name) <= 64):
        raise ClankieError(f"a world's id has 1 to 64 printable characters, not {name!r:.80}")
    doors = _doors(socket, listen, cert, key, allow_plain_tcp, watch_origin)
    games: dict[str, HostedGame] = {}
    for rom in roms or ["practice"]:
        game = HostedGame.load(None if rom == "practice" else rom)
        if games.setdefault(game.id, game) is not game:
            raise ClankieError(f"{rom!r} is a second {game.id}, and a world hosts one of each game")
    paced = not unpaced and os.environ.get("WORLD_PACE", "").strip() != "0"
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.INFO)
    rules = Rules(games, name, seats, paced, speed, travel_badges, parse_limits(limits))
    store = _store()
    trio.run(_serve, rules, store, doors)
    if failures := store.backlog.retry():
        for failure in failures:
            print(printable(f"clankie-host: a game was not saved: {failure}"), file=sys.stderr)
        raise Exit(1)


@app.command()
def invite(name: Name) -> None:
    """Print a new seat's credential. Inviting a name again replaces it, and keeps the progress."""
    credential, replaced = _store().invite(name)
    if replaced:
        print(printable(f"{name}'s earlier credential no longer works"), file=sys.stderr)
    print(credential)


@app.command()
def revoke(name: Name) -> None:
    """Withdraw a credential, which ends its session. The progress stays."""
    _store().revoke(name)
    print(printable(f"{name}'s credential no longer works"))


@app.command("seats")
def list_seats(as_json: options.Json = False) -> None:
    """Show who is playing."""
    seats = _ask("host.seats")["seats"]
    if as_json:
        print_json(seats)
        return
    for seat in seats:
        at = seat["position"]
        where = f", {at['mapId']} ({at['x']}, {at['y']})" if at else ""
        moment = f"generation {seat['bodyGeneration']}, frame {seat['frame']}"
        print(printable(f"{seat['name']}: {seat['gameId']}, {moment}{where}"))
    if not seats:
        print("nobody is playing", file=sys.stderr)


@app.command()
def takeover(
    name: Name,
    state: Annotated[Path | None, Option(metavar="FILE", help="A savestate to load.")] = None,
    press: Annotated[
        list[str] | None, Option(metavar="BUTTON", help="A button to press. It may be repeated.")
    ] = None,
) -> None:
    """Take a player's controls for a moment. It cuts their action short, in a new generation."""
    path = state and str(expanded(state).absolute())
    presses = [button.lower() for button in press or ()]
    for text in name, path or "", *presses:
        if text.encode(errors="replace").decode() != text:
            raise ClankieError(f"{text!r} is not UTF-8, so it cannot be sent to the host")
    seat = _ask("host.takeover", name=name, state=path, presses=presses)
    print(printable(f"{name} is now in generation {seat['bodyGeneration']}"))


def main() -> None:
    if sys.platform == "win32":
        sys.exit("clankie-host: a host needs Unix sockets; on Windows, run it under WSL")
    run(app, "clankie-host")


def _store() -> "Store":
    from clankie.world.transport import state_directory
    from clankie_host.store import Store

    return Store(state_directory())


def _doors(
    socket: Path | None,
    listen: str | None,
    cert: Path | None,
    key: Path | None,
    allow_plain_tcp: bool,
    watch_origin: str | None,
) -> "Doors":
    import ssl

    from clankie.world.transport import TcpAddress, UnixAddress, parse_address
    from clankie_host.server import Doors

    tcp = tls = None
    if listen is not None:
        if not isinstance(address := parse_address(listen, allow_plain_tcp), TcpAddress):
            raise ClankieError("--listen takes tcp://HOST:PORT or tls://HOST:PORT")
        tcp = address
    elif socket is None:
        socket = _store().root / "host.sock"
    if bool(tcp and tcp.tls) != bool(cert):
        raise ClankieError("--listen tls://HOST:PORT and --cert go together")
    if key and not cert:
        raise ClankieError("--key is the key of a --cert")
    if cert:
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            tls.load_cert_chain(cert, key)
        except OSError as error:
            pem = "it needs a PEM certificate and its key"
            cause = pem if isinstance(error, ssl.SSLError) else error.strerror
            raise ClankieError(f"cannot use --cert {str(cert)!r}: {cause}") from None
    origin = watch_origin and watch_origin.rstrip("/")
    if origin and not origin.startswith(("http://", "https://")):
        raise ClankieError(f"--watch-origin is an http:// or https:// URL, not {watch_origin!r}")
    return Doors(UnixAddress(expanded(socket)) if socket else None, tcp, tls, origin)


async def _serve(rules: "Rules", store: "Store", doors: "Doors") -> None:
    import trio

    from clankie_host.server import serving

    with trio.open_signal_receiver(*signals.stopping()) as received:
        async with serving(rules, store, doors) as (_, opened):
            where = " and ".join(str(door) for door in (opened.socket, opened.tcp) if door)
            print(printable(f"hosting {', '.join(rules.games)} at {where}"), flush=True)
            await anext(received)


def _ask(operation: str, **given: object) -> dict[str, Any]:
    from functools import partial

    import trio

    from clankie.world.client import CallError, call
    from clankie.world.transport import UnixAddress

    store, request = _store(), {"operation": operation, "input": given}
    try:
        return trio.run(
            partial(call, UnixAddress(store.operator_socket), request, dict, patience=0)
        )
    except CallError as error:
        if error.unreachable and not error.doubt:
            raise ClankieError(f"no host is serving {str(store.root)!r}") from None
        raise
