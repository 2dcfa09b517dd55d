"""An IPython prompt with a game ready. In Jupyter: `%load_ext clankie.repl`."""

import base64
import inspect
import shutil
import sys
from collections import deque
from collections.abc import Iterator
from types import TracebackType
from typing import Any
from weakref import WeakKeyDictionary

import IPython
from traitlets.config import Config

import clankie
from clankie.body.local import StrPath, read_symbols
from clankie.contracts import ActionResult, Observation
from clankie.errors import ClankieError
from clankie.game import Game
from clankie.repl import memory, screen, values
from clankie.repl.layout import Address, Layout, Where
from clankie.repl.probes import Hits, Probes

UNDO_DEPTH = 100
_HELPERS = (
    *("look", "show", "undo", "peek", "read", "write", "search", "search_text"),
    *("symbol", "symbols", "load_symbols", "watch", "break_at", "hits", "unwatch"),
)


class Prompt:
    """The helpers of one shell. They work on whatever its variable `game` holds."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._past: deque[tuple[Game, bytes]] = deque(maxlen=UNDO_DEPTH)
        self._mark: tuple[Game, int, bytes] | None = None
        self._drawn: str | None = None
        self._layouts: WeakKeyDictionary[Game, Layout] = WeakKeyDictionary()
        self._probed: WeakKeyDictionary[Game, Probes] = WeakKeyDictionary()

    def look(self) -> Observation:
        """Everything decoded now, with the minimap."""
        return self._game.observe()

    def show(self) -> None:
        """Draw the screen."""
        emulator = self._game.emulator
        self._drawn = emulator.digest()
        if hasattr(self._shell, "kernel"):
            png = base64.b64encode(emulator.png()).decode()
            self._shell.display_pub.publish({"image/png": png})
        else:
            print(screen.draw(emulator.screen, shutil.get_terminal_size()))

    def undo(self, inputs: int = 1) -> None:
        """Take back the last input that changed the game."""
        self.checkpoint()
        if not 0 < inputs <= len(self._past):
            raise ClankieError(f"cannot undo {inputs}: there are {len(self._past)} to undo")
        for _ in range(inputs):
            game, state = self._past.pop()
            game.emulator.load_state(state)
        self._mark = None
        self.checkpoint()

    def peek(self, address: Where, length: int = 64) -> memory.Dump:
        """Memory as a hex dump."""
        address = self._layout.locate(address).address
        return memory.Dump(address, self._game.emulator.read(address, length))

    def read(self, address: Where, kind: str = "u16", count: int | None = None) -> Any:
        """A u8, i8, u16, i16, u32, i32, pointer or text.

        `count` gives a list of numbers, or limits the bytes of a text.
        """
        return values.read(self._layout, address, kind, count)

    def write(self, address: Where, value: int, kind: str = "u16") -> None:
        """Set a number, encrypted if it was found so."""
        values.write(self._layout, address, value, kind)

    def search(self, value: int | bytes | None = None, size: int = 2) -> memory.Matches:
        """Find a number, or bytes, in RAM.

        `size` is the number's width in bytes. Without a value everything matches. Play on, then
        narrow the matches with `equal(n)`, `changed()`, `unchanged()`, `increased()` or
        `decreased()`.
        """
        return memory.search(self._game.emulator, value, size, self._layout)

    def search_text(self, text: str) -> values.Listing:
        """Find words in RAM and ROM, as the game encodes them."""
        return values.search_text(self._layout, text)

    def symbol(self, address: Where) -> Address:
        """The address of a name, or the name of an address."""
        return self._layout.name(self._layout.locate(address).address)

    def symbols(self, part: str) -> values.Listing:
        """The symbols with this in their name."""
        found = self._layout.symbols.matching(str(part))
        return values.Listing([(Address(address, name), "") for address, name in found])

    def load_symbols(self, path: StrPath) -> None:
        """Take names from a symbol file. It changes no decoding."""
        self._layout.learn(read_symbols(path) or "")

    def watch(self, address: Where, size: int = 2) -> None:
        """Note each change of a number, and the function that makes it."""
        self._probes.watch(address, size)

    def break_at(self, function: Where) -> None:
        """Note each time that a function or an instruction is reached."""
        self._probes.break_at(function)

    def hits(self) -> Hits:
        """What the watchpoints and breakpoints have noted since the last call."""
        return self._probes.take()

    def unwatch(self) -> None:
        """Remove every watchpoint and breakpoint."""
        self._probes.clear()

    def checkpoint(self, *_: object) -> None:
        """Keep the last marked state if the game has changed since."""
        if (game := self._held()) is None:
            return
        revision, mark = game.emulator._native.revision, self._mark
        if mark is None or mark[:2] != (game, revision):
            self._mark = (game, revision, game.emulator.save_state())
            if mark and mark[0] is game:
                self._past.append((game, mark[2]))

    def redraw(self, *_: object) -> None:
        game = self._held()
        if game and self._shell.user_ns.get("autoshow") and game.emulator.digest() != self._drawn:
            self.show()

    def _held(self) -> Game | None:
        game = self._shell.user_ns.get("game")
        return game if isinstance(game, Game) else None

    @property
    def _game(self) -> Game:
        if (game := self._held()) is None:
            raise ClankieError("the variable `game` holds no game: set game = clankie.open(...)")
        return game

    @property
    def _layout(self) -> Layout:
        if (game := self._game) not in self._layouts:
            self._layouts[game] = Layout.of(game)
        return self._layouts[game]

    @property
    def _probes(self) -> Probes:
        if (game := self._game) not in self._probed:
            self._probed[game] = Probes(game.emulator, self._layout)
        return self._probed[game]


def load_ipython_extension(shell: Any) -> None:
    prompt = Prompt(shell)
    shell.push({"clankie": clankie} | {name: getattr(prompt, name) for name in _HELPERS})
    shell.user_ns.setdefault("autoshow", hasattr(shell, "kernel") or sys.stdout.isatty())
    shell.set_custom_exc((ClankieError,), _report)
    shell.events.register("pre_run_cell", prompt.checkpoint)
    shell.events.register("post_run_cell", prompt.redraw)


def _report(
    shell: object, kind: type, error: BaseException, trace: TracebackType, tb_offset: object = None
) -> None:
    print(f"{kind.__name__}: {error}", file=sys.stderr)


def _banner(game: Game) -> Iterator[str]:
    yield f"{game!r} is `game`, and its console is `emu`.\n"
    actions = {
        f"game.{name}": method
        for name, method in vars(Game).items()
        if inspect.isfunction(method) and method.__annotations__.get("return") is ActionResult
    }
    del actions["game.act"]
    for name, method in (actions | {name: getattr(Prompt, name) for name in _HELPERS}).items():
        parameters = list(inspect.signature(method).parameters.values())[1:]
        call = f"{name}({', '.join(p.name for p in parameters if p.default is p.empty)})"
        yield f"  {call:<23}{(inspect.getdoc(method) or '').splitlines()[0]}"
    yield "\nThe screen is drawn when it changes, unless autoshow = False. `name?` gives help.\n"


def start(game: Game) -> None:
    config = Config()
    config.TerminalInteractiveShell.banner1 = "\n".join(_banner(game))
    config.TerminalInteractiveShell.confirm_exit = False
    config.InteractiveShell.enable_tip = False
    config.InteractiveShellApp.extra_extensions = [__name__]
    names = {"game": game, "emu": game.emulator}
    IPython.start_ipython([], config=config, user_ns=names)
