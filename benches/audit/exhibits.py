"""Files for the eye: the state behind each fault, and contact sheets of frames."""

import json
import textwrap
from collections import Counter
from pathlib import Path
from unicodedata import normalize

from PIL import Image, ImageDraw, ImageFont

from audit.checks import Turn
from clankie.contracts import Observation

_KEPT_PER_CAUSE = 2
_COLUMNS, _ROWS = 4, 6
_CELL = (480, 164)


class Exhibits:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._kept: Counter[tuple[str, str]] = Counter()
        self._sampled: set[object] = set()
        self._cells: list[tuple[Image.Image, str]] = []
        self._sheets = 0

    def fault(self, turn: Turn, fault: str, cause: str, rom: Path | None, state: bytes) -> None:
        """Keeps `state`, from which the turn's action shows the fault, and the picture after it."""
        if self._kept[fault, cause] == _KEPT_PER_CAUSE:
            return
        self._kept[fault, cause] += 1
        stem = self._folder / f"{self._kept.total():04}"
        stem.with_suffix(".state").write_bytes(state)
        stem.with_suffix(".png").write_bytes(turn.witness.emulator.png())
        record = {
            "state": f"{stem}.state",
            "rom": rom and str(rom),
            "fault": fault,
            "cause": cause,
            "action": turn.action.model_dump(),
            "result": str(turn.result),
            "evidence": [evidence for claim, evidence in turn.false if claim == fault],
        }
        mode = "w" if self._kept.total() == 1 else "a"
        with (self._folder / "faults.jsonl").open(mode, encoding="utf-8") as faults:
            print(json.dumps(record, ensure_ascii=False), file=faults)

    def sample(self, turn: Turn, cause: str) -> None:
        """Puts the first screen of each kind on a sheet, beside what was decoded from it."""
        seen = turn.after
        kind = (cause, seen.scene, seen.dialog is None, seen.menu and seen.menu.menu_id)
        if kind not in self._sampled and not seen.free and turn.trace.frames:
            self._sampled.add(kind)
            self._cells.append((Image.fromarray(turn.witness.emulator.screen), _caption(seen)))
        if len(self._cells) == _COLUMNS * _ROWS:
            self.flush()

    def flush(self) -> None:
        if not self._cells:
            return
        sheet = Image.new("RGB", (_COLUMNS * _CELL[0], _ROWS * _CELL[1]), "white")
        pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(12)
        for index, (picture, caption) in enumerate(self._cells):
            left, top = index % _COLUMNS * _CELL[0], index // _COLUMNS * _CELL[1]
            sheet.paste(picture, (left, top))
            pen.multiline_text((left + picture.width + 4, top), caption, "black", font, spacing=2)
        self._sheets += 1
        sheet.save(self._folder / f"sheet-{self._sheets:02}.png")
        self._cells.clear()


def _caption(seen: Observation) -> str:
    scene = seen.scene
    lines = [scene.mode + ", ready" * scene.input_ready + ", A" * scene.waiting_for_dialog_advance]
    lines += [f'"{line}"' for line in seen.dialog.lines] if seen.dialog else []
    if menu := seen.menu:
        entries = (
            ">" * (index == menu.cursor) + entry.label + f" ({entry.detail})" * bool(entry.detail)
            for index, entry in enumerate(menu.entries)
        )
        lines += [f"[{menu.menu_id}] {' / '.join(entries)}", *(menu.text or ())]
    wrapped = [part for line in lines for part in textwrap.wrap(line, 36)]
    # The built-in font has no accents.
    return normalize("NFKD", "\n".join(wrapped[:11])).encode("ascii", "ignore").decode()
