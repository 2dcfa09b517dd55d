"""Ruby, where it differs from the later games."""

import struct

from audit.witnesses.gen3 import Gen3
from audit.witnesses.printers import ACTIVE, SIZE, STATE, Printers
from clankie import Emulator

_FIELD_PRINTER, _FIELD_BOX_MODE, _BATTLE_PRINTER = 0x0202E87C, 0x030005A8, 0x03004210
# `Window.state`
_ENDED, _WAITS = 0, (5, 8, 9)
# Clear for a text that is drawn at one go, in the middle of which a frame may still end.
_IS_TYPED = 0x0B


class _Printers(Printers):
    """Its three printers, put in the form of the later games' table."""

    def _table_now(self) -> bytes:
        table = bytearray(3 * SIZE)
        for index, printer in enumerate((self._table, _FIELD_PRINTER, _BATTLE_PRINTER)):
            state, read, text = struct.unpack("<H6xHI", self._read(printer + 0x16, 14))
            is_hidden = printer == _FIELD_PRINTER and self._read(_FIELD_BOX_MODE, 1) == b"\0"
            is_typed = self._read(printer + _IS_TYPED, 1) != b"\0"
            if state != _ENDED and is_typed and not is_hidden:
                struct.pack_into("<II", table, index * SIZE, text + read, text)
                table[index * SIZE + ACTIVE], table[index * SIZE + STATE] = 1, state in _WAITS
        return bytes(table)

    def _start(self, printer: bytes, at: int) -> int:
        return int.from_bytes(printer[4:8], "little")


class Ruby(Gen3):
    def __init__(self, emulator: Emulator) -> None:
        super().__init__(emulator)
        self._printers = _Printers(self.read, self._at.text_printers, [], self._at.alphabet)

    def _save_block(self) -> int:
        return self._at.save_block1_ptr

    def _key(self) -> int:
        return 0

    def in_battle(self) -> bool:
        return self.read(self._at.main + 0x43D, 1)[0] & 2 != 0

    def _party_cursor(self) -> int | None:
        return None

    def keyboard(self) -> str | None:
        screen = self.number(self._at.naming_screen)
        return self._at.alphabet.passage(self.read(screen + 0x11, 16))[0]
