"""An action's raw input, played again frame by frame under a witness's eyes."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from audit.witnesses.base import Critter, Person, Spot, Witness

A, B = 1, 2
PAD = {"east": 0x10, "west": 0x20, "north": 0x40, "south": 0x80}
_ANY_WAY = sum(PAD.values())
OFFSETS = {"east": (1, 0), "west": (-1, 0), "north": (0, -1), "south": (0, 1)}


@dataclass(frozen=True)
class Facts:
    """The game at one frame."""

    frame: int
    picture: str
    spot: Spot | None
    facing: str
    people: list[Person]
    in_battle: bool
    party: list[Critter]
    bag: Counter[str]
    money: int

    @classmethod
    def of(cls, witness: Witness) -> Self:
        spot = witness.spot()
        return cls(
            frame=witness.emulator.frame,
            picture=witness.emulator.digest(),
            spot=spot,
            facing=witness.facing() if spot else "nowhere",
            people=witness.people() if spot else [],
            in_battle=witness.in_battle(),
            party=witness.party(),
            bag=witness.bag(),
            money=witness.money(),
        )


class Confirmation(NamedTuple):
    """What A was pressed on."""

    cursors: dict[str, int]
    keyboard: str | None
    spot: Spot | None
    facing: str
    people: list[Person]


@dataclass
class Trace:
    """What happened during an action."""

    frames: int = 0
    presses: int = 0
    steered_steps: int = 0
    """The steps begun while the player had the controls."""
    steps: int = 0
    """All steps, with those that doors and scripts make."""
    maps: list[int] = field(default_factory=list)
    """The maps entered."""
    trail: list[Spot] = field(default_factory=list)
    lost_controls: bool = False
    battles_begun: int = 0
    battles_ended: int = 0
    outcomes: set[str] = field(default_factory=set)
    passages: list[str] = field(default_factory=list)
    confirmations: list[Confirmation] = field(default_factory=list)

    def carry_on(self, earlier: Self) -> None:
        """An action that is repeated to its end tells of the battles in all its parts."""
        self.battles_begun += earlier.battles_begun
        self.battles_ended += earlier.battles_ended
        self.outcomes |= earlier.outcomes
        self.lost_controls |= earlier.lost_controls


class Replay:
    """A second console that follows the audited one by its results' `input` alone."""

    def __init__(self, witness: Witness) -> None:
        self.witness = witness
        self._spot = witness.spot()
        self._in_battle = witness.in_battle()
        self._steered = False
        witness.hear()

    def play(self, tape: list[dict[str, int]]) -> Trace:
        witness, trace, held = self.witness, Trace(), 0
        emulator = witness.emulator
        self._steered = False
        total = sum(step.get("frames", 0) for step in tape)
        for step in tape:
            if "address" in step:
                emulator.write(step["address"], step["value"].to_bytes(4, "little"))
                continue
            pressed, held = step["buttons"] & ~held, step["buttons"]
            trace.presses += pressed.bit_count()
            if pressed & A:
                spot = witness.spot()
                facing = witness.facing() if spot else "nowhere"
                people = witness.people() if spot else []
                trace.confirmations.append(
                    Confirmation(witness.cursors(), witness.keyboard(), spot, facing, people)
                )
            for _ in range(step["frames"]):
                trace.frames += 1
                if trace.frames == total and held in (0, B):
                    emulator.run(1, "b" if held else ())
                else:
                    emulator._native.tick(held)
                self._watch(trace, held)
        return trace

    def _watch(self, trace: Trace, held: int) -> None:
        witness = self.witness
        trace.passages += witness.hear()
        if (in_battle := witness.in_battle()) != self._in_battle:
            trace.battles_begun += in_battle
            trace.battles_ended += not in_battle
        if self._in_battle and (outcome := witness.outcome()):
            trace.outcomes.add(outcome)
        self._in_battle = in_battle

        spot = None if in_battle else witness.spot()
        steering = not in_battle and witness.steering()
        trace.lost_controls |= not steering
        # An escalator hands the controls back before its last step.
        self._steered = steering and (self._steered or held & _ANY_WAY != 0)
        if spot is None or spot == self._spot:
            return
        last, self._spot = self._spot, spot
        if last and last.map != spot.map:
            trace.maps.append(spot.map)
        trace.trail.append(spot)
        trace.steps += 1
        trace.steered_steps += self._steered
