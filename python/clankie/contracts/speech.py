"""What is said about a run, who words it, and where it goes."""

from collections.abc import Awaitable
from dataclasses import dataclass, field
from typing import Literal, Protocol

from pydantic import Field

from clankie.contracts.base import Model, Request

Delivery = Literal["played", "suppressed", "refused"]


class Speech(Request):
    reply: str | None = Field(default=None, max_length=2000)
    """An answer to the person who spoke."""
    speak: str | None = Field(default=None, max_length=400)
    """A remark that nobody asked for."""


@dataclass(frozen=True, slots=True)
class Moment:
    """What a voice is shown: a turn that has been played."""

    turn: int
    monologue: str | None
    effect: str
    intent: str | None
    objective: str | None
    heard: str | None
    turns_since_spoke: int | None
    audience: str | None
    recently_said: tuple[str, ...]
    frame_png: bytes = field(repr=False)


class Voice(Protocol):
    """Words a run's speech in the mind's place. It cannot act."""

    def comment(self, moment: Moment, /) -> Speech | Awaitable[Speech]: ...


@dataclass(frozen=True, slots=True)
class Utterance:
    delivery_id: str
    kind: Literal["reply", "remark"]
    text: str
    event: str
    """The turn in at most 512 characters, for a sink that words things itself."""


class SpeechSink(Protocol):
    def deliver(self, utterance: Utterance, /) -> Delivery | Awaitable[Delivery]:
        """Say it, and tell what became of it."""


class Receipt(Model):
    """What became of an utterance at one sink. It holds none of the words."""

    delivery_id: str
    kind: Literal["reply", "remark"]
    sink: str
    status: Delivery | Literal["failed"]
