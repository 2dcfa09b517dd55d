"""Where things lie in one game's memory, which a real game moves about and encrypts."""

import operator
import re
from dataclasses import dataclass, field
from typing import Self

import orjson

from clankie import _core
from clankie.emulator import PRACTICE_CARTRIDGE, Emulator
from clankie.errors import ClankieError
from clankie.game import Game
from clankie.repl.symbols import Symbols

ENCRYPTED = " ^key"
_NUMBER = r"(?:0x[0-9a-f]+|[0-9]+)"
_EXPRESSION = re.compile(rf"(?:\[([\w.]+)\]|([\w.]+))((?:[+-]{_NUMBER})*)(\^key)?", re.IGNORECASE)


class Address(int):
    """An address as it was. Given back to a helper, it follows its value when the game moves it."""

    expression: str

    def __new__(cls, address: int, expression: str = "") -> Self:
        self = super().__new__(cls, address)
        self.expression = expression
        return self

    def __repr__(self) -> str:
        return f"{self:#010x} {self.expression}".rstrip()


Where = int | str
"""An address, or an expression such as `gPlayerParty+86` or `[gSaveBlock1Ptr]+0x290 ^key`."""


@dataclass(frozen=True)
class Block:
    """A stretch of memory. `Block` in crates/gba_core/src/games/hidden.rs explains the fields."""

    address: int
    size: int
    base: str = ""
    offset: int = 0
    key: int = 0
    sealed: bool = False

    @property
    def moves(self) -> bool:
        return self.base.startswith("[")

    def holds(self, address: int) -> bool:
        return 0 <= address - self.address < self.size

    def mask(self, size: int) -> bytes:
        """What the whole block is XORed with, if it is read as numbers of this size."""
        unit = self.key.to_bytes(4, "little")[: 4 if self.sealed else size]
        return unit * (self.size // len(unit))


@dataclass(frozen=True)
class Place:
    address: int
    pointer: int = 0
    """The address of the pointer that it was reached through, if any."""
    cipher: Block | None = None


@dataclass
class Layout:
    """With an emulator alone, memory has no names and nothing in it moves."""

    emulator: Emulator
    decoder: _core.Decoder | None = None
    symbols: Symbols = field(default_factory=lambda: Symbols((), complete=False))

    @classmethod
    def of(cls, game: Game) -> Self:
        body = game._body
        known = body.decoder.symbols() if body.decoder else ()
        layout = cls(game.emulator, body.decoder, Symbols(known, complete=False))
        if body.symbols is not None:
            layout.learn(body.symbols)
        elif bytes(game.emulator.cartridge) == PRACTICE_CARTRIDGE.read_bytes():
            layout.learn(PRACTICE_CARTRIDGE.with_suffix(".sym").read_text("ascii"))
        return layout

    def learn(self, symbols: str) -> None:
        """Take the names from the text of a symbol file."""
        if not (found := _core.parse_symbols(symbols)):
            raise ClankieError("the symbol file has no line of the form `address name`")
        self.symbols = Symbols(found, complete=True)

    def blocks(self) -> list[Block]:
        found = orjson.loads(self.decoder.blocks(self.emulator._native)) if self.decoder else []
        return [Block(**fields) for fields in found]

    def text(self, data: bytes) -> str:
        """The string that `data` starts with, in the game's character map or else in Latin-1."""
        if self.decoder:
            return self.decoder.text(data)
        return data.partition(b"\0")[0].decode("latin-1")

    def name(self, address: int) -> Address:
        for block in self.blocks():
            if block.moves and block.holds(address):
                return Address(address, f"{block.base}+{address - block.address:#x}")
        return Address(address, self.symbols.describe(address))

    def locate(self, where: Where) -> Place:
        if isinstance(where, Address) and ("[" in (told := where.expression) or ENCRYPTED in told):
            where = told
        if isinstance(where, str):
            return self._evaluate(where)
        try:
            return Place(operator.index(where))
        except TypeError:
            raise ClankieError(f"{where!r} is neither an address nor a symbol's name") from None

    def _evaluate(self, expression: str) -> Place:
        if not (match := _EXPRESSION.fullmatch("".join(expression.split()))):
            raise ClankieError(
                f"cannot read {expression!r}: write NAME, NAME+OFFSET or [POINTER]+OFFSET"
            )
        through, direct, offsets, encrypted = match.groups()
        word = through or direct
        is_number = re.fullmatch(_NUMBER, word, re.IGNORECASE)
        base = _number(word) if is_number else self.symbols.address(word)
        start = int.from_bytes(self.emulator.read(base, 4), "little") if through else base
        address = start + sum(map(_number, re.findall(r"[+-]\w+", offsets)))
        cipher = next((block for block in self.blocks() if block.holds(address)), None)
        if encrypted and cipher is None:
            raise ClankieError(f"nothing is known to be encrypted at {address:#010x}")
        return Place(address, base if through else 0, cipher if encrypted else None)


def _number(text: str) -> int:
    return int(text, 16 if "x" in text.lower() else 10)
