"""The mind's named notes."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from clankie.contracts.notes import HERE, Note

MAX_NOTES = 200


@dataclass(slots=True)
class Notebook:
    notes: dict[str, Note] = field(default_factory=dict)
    """By name, the last written last."""
    dropped: int = 0

    def write(self, notes: Iterable[Note], map_id: str | None) -> None:
        """`map_id` is where the player is, or last was."""
        for note in notes:
            self.notes.pop(note.name, None)
            if note.text.strip():
                here = note.place == HERE or (note.place is None and note.x is not None)
                self.notes[note.name] = note.model_copy(update={"place": map_id}) if here else note
        while len(self.notes) > MAX_NOTES:
            del self.notes[next(iter(self.notes))]
            self.dropped += 1
