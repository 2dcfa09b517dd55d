"""One turn's claims beside the evidence, and the verdicts on them."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches

from audit.probes import Probes
from audit.replay import Facts, Trace
from audit.witnesses.base import Witness, letters
from clankie.contracts import Action, ActionResult, Observation
from clankie.contracts.observations import Point


@dataclass
class Turn:
    action: Action
    result: ActionResult
    before: Observation
    was: Facts
    now: Facts
    trace: Trace
    in_step: bool
    """The replay ended in the very state of the audited game."""
    witness: Witness
    probes: Probes
    maps: dict[str, int]
    """The map that each id and place name has stood for."""

    tested: list[str] = field(default_factory=list)
    false: list[tuple[str, str]] = field(default_factory=list)
    """Each false claim, with the evidence against it."""
    unchecked: list[str] = field(default_factory=list)
    """Clauses of the effect line that no check knows."""

    @property
    def after(self) -> Observation:
        return self.result.observation

    def test(self, claim: str, holds: object, *evidence: object) -> None:
        self.tested.append(claim)
        if not holds:
            self.false.append((claim, " | ".join(map(str, evidence))))

    def stands_on(self, x: int, y: int) -> bool:
        spot = self.now.spot
        if spot and self.witness.filmed_at() == (x, y):
            return True
        if spot and spot[1:] != (x, y):
            spot = self.probes.spot_soon()
        return spot is not None and spot[1:] == (x, y)

    def is_in(self, place: str) -> bool:
        return self.now.spot is not None and self.maps.get(place) == self.now.spot.map

    def someone_on(self, tile: Point) -> bool:
        return any((tile.x, tile.y) in (who.at, who.leaving) for who in self.now.people)

    def game_said(self, box: str) -> bool:
        """The box was typed, or else could have been drawn at one go from the game's own words."""
        text, passages = letters(box), self.trace.passages
        earlier = letters(self.before.dialog.text) if self.before.dialog else ""
        if text in earlier + "".join(passages) or self.witness.holds(text):
            return True
        misread = get_close_matches(text, [earlier, *passages], cutoff=0.9)
        return not misread and all(map(self.witness.holds, re.findall("[A-Za-zé]+", box)))

    def battle_is_on(self) -> bool:
        return self.now.in_battle or self.probes.battle_comes()
