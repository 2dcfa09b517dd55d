"""A replayed run as training data: each turn's frame, view and action."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson
from pydantic import TypeAdapter, ValidationError

from clankie._support import files
from clankie.body.frames import Still
from clankie.contracts import Observation, PastTurn, View
from clankie.contracts.mind import HISTORY_TURNS, Progress, Signals
from clankie.contracts.parsing import parse_decision
from clankie.errors import ClankieError
from clankie.journal.entries import TurnEntry
from clankie.journal.jsonl import Line
from clankie.journal.lines import KINDS

_PAST = TypeAdapter(PastTurn)
_KEPT = (
    *("action", "monologue", "intent", "objective", "notes", "outcome"),
    *("status", "stopReason", "effect", "input", "milestones"),
)


@contextmanager
def exporting(folder: Path) -> Iterator[Callable[[TurnEntry, Still], None]]:
    """Gives what a replay calls on each turn."""
    folder = files.expanded(folder)
    history: deque[PastTurn] = deque(maxlen=HISTORY_TURNS)

    def write(entry: TurnEntry, shown: Still) -> None:
        play, number = entry.raw["turn"], entry.turn.turn
        try:
            view = _view(entry, tuple(history), shown)
            history.append(_PAST.validate_python(_parsed(play)))
        except (ValidationError, ClankieError, KeyError, TypeError):
            raise ClankieError(f"cannot export turn {number}: its view is not understood") from None
        frame = f"frames/{number:06}.png"
        (folder / frame).write_bytes(shown.png())
        line: Line = {"schemaVersion": 1, "turn": number, "frame": frame, "view": str(view)}
        line["observation"] = view.observation.model_dump()
        line.update((key, play.get(key)) for key in _KEPT)
        index.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))

    with files.replacing(folder / "turns.jsonl") as draft, draft.open("wb") as index:
        if (folder / "turns.jsonl").exists():
            raise ClankieError(f"{str(folder)!r} holds an export already: give another folder")
        (folder / "frames").mkdir(exist_ok=True)
        yield write


def _parsed(holder: Line) -> Line:
    return {**holder, "action": holder["action"] and parse_decision(holder["action"]).action}


def _view(entry: TurnEntry, history: tuple[PastTurn, ...], picture: Still) -> View:
    """What the mind was shown, but for the fields that its text leaves out."""
    assert entry.evidence is not None, "a turn without evidence does not replay"
    stage, signals, raw = entry.evidence.decision, entry.evidence.signals, entry.raw["evidence"]
    parts = {part: stage.part(kind) or None for part, kind in KINDS.items()}
    frame = next((seen.frame for seen in stage.observations), None)
    failures = [*map(_parsed, raw["signals"]["knownHardFailures"])]
    return View(
        turn=entry.turn.turn,
        game=None,
        observation=Observation.model_validate(
            {**parts, "frame": frame, "trainer": stage.trainer, "milestones": stage.milestones}
        ),
        history=history,
        progress=Progress.model_validate(raw["progressBefore"]),
        signals=Signals.model_validate({**raw["signals"], "knownHardFailures": failures}),
        objective=signals.previous_objective,
        notes=signals.previous_notes,
        _picture=picture,
        interjection=entry.turn.interjection,
    )
