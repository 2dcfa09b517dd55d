"""All that a journey has learned, as the one value that its checkpoints keep."""

import logging
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self

import orjson
from pydantic import TypeAdapter, ValidationError

from clankie.errors import ClankieError
from clankie.loop.chronicle import Chronicle
from clankie.loop.facts import LearnedFacts
from clankie.loop.notebook import Notebook

_log = logging.getLogger("clankie.checkpoints")


@dataclass(slots=True)
class Learned:
    """A new field needs a default, so that older checkpoints still open."""

    runs: dict[str, int] = field(default_factory=dict)
    """The turns of each run that went into it."""
    routes: str | None = None
    """The body's, as it last gave them."""
    facts: LearnedFacts = field(default_factory=LearnedFacts)
    chronicle: Chronicle = field(default_factory=Chronicle)
    notebook: Notebook = field(default_factory=Notebook)
    minds: dict[str, str] = field(default_factory=dict)
    """What each class of mind exported, as JSON."""

    def encode(self) -> bytes:
        return _codec().dump_json(self)

    @classmethod
    def decode(cls, stored: bytes) -> Self:
        try:
            learned: Self = _codec().validate_json(stored)
        except ValidationError:
            raise ClankieError("it is damaged, or from a newer Clankie") from None
        return learned

    def includes(self, other: "Learned") -> bool:
        return all(turns <= self.runs.get(run, -1) for run, turns in other.runs.items())

    def take_from(self, mind: object) -> None:
        """A mind's fault costs its own state, and never the save."""
        if export := getattr(mind, "export_memory", None):
            try:
                self.minds[_kind(mind)] = orjson.dumps(export()).decode()
            except Exception as error:
                _log.warning("export_memory failed, so the mind's state is not saved: %r", error)

    def give_to(self, mind: object) -> None:
        if (state := self.minds.get(_kind(mind))) and hasattr(mind, "import_memory"):
            try:
                mind.import_memory(orjson.loads(state))
            except Exception as error:
                raise ClankieError(f"the mind's import_memory failed: {error!r}") from error


def _kind(mind: object) -> str:
    """Without its module, which is `__main__` or not by how the program was started."""
    return type(getattr(mind, "__wrapped__", mind)).__qualname__


@cache
def _codec() -> TypeAdapter[Any]:
    return TypeAdapter(Learned)
