"""Many short, seeded games from many states."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, cast

import clankie
from audit.auditor import Auditor
from audit.checks import Turn
from audit.players import RandomPlayer
from audit.tally import Tally
from clankie.contracts import Action, Decision
from clankie.minds import load_mind

if TYPE_CHECKING:
    from audit.exhibits import Exhibits

PRACTICE = "practice"
# For each cartridge, the folder of the savestates that fit it.
STATES = {
    "firered": None,
    "firered_rev1": "firered",
    "emerald": "emerald",
    "firered_fr": None,
    "ruby_rev2": "ruby",
    PRACTICE: None,
}
_GAME_TURNS = 50
_GUIDE_TURNS = 3500
_GUIDE_STRIDE = 8
_RANDOM_SHARE = 0.7
# Tasks that run on every map, and so tell nothing about a fault.
_SCENERY = ("Weather", "PerStep", "TimeBased", "MuddySlope", "MapNamePop", "VBlank")

Start = tuple[str, Path | bytes | None]
"""A cartridge, and a state unless it is power-on."""


@cache
def _names(symbols: Path) -> dict[int, str]:
    lines = symbols.read_text().splitlines() if symbols.exists() else []
    return {int(line[:8], 16): line.split()[-1] for line in lines if line[11:19] != "0" * 8}


@dataclass
class Campaign:
    data: Path
    """Holds roms/, and perhaps states/ and symbols/."""
    seed: int = 0
    exhibits: "Exhibits | None" = None
    tally: Tally = field(default_factory=Tally)
    _maps: defaultdict[str, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))
    _fresh: list[Start] = field(default_factory=list)
    """The starts that this round has yet to use."""
    _sights: set[object] = field(default_factory=set)

    def run(self, cartridges: list[str], turns: int, *, guided: bool = True) -> Tally:
        """The guide's games come first. They count as turns, and later games start along them."""
        luck = random.Random(self.seed)
        for cartridge in cartridges:
            folder = STATES[cartridge]
            files = sorted((self.data / "states" / folder).glob("*.ss1")) if folder else []
            self._fresh += [(cartridge, state) for state in (None, *files)]
            # The two FireReds share their story.
            if guided and (cartridge != "firered_rev1" or "firered" not in cartridges):
                length = min(_GUIDE_TURNS, turns - self.tally.turns.total())
                self._play((cartridge, None), "guide", self.seed, length)
        used: list[Start] = []
        while (left := turns - self.tally.turns.total()) > 0:
            if not self._fresh:
                self._fresh, used = used, []
            used.append(start := self._fresh.pop(luck.randrange(len(self._fresh))))
            player = "random" if luck.random() < _RANDOM_SHARE else "explorer"
            self._play(start, player, luck.getrandbits(32), min(_GAME_TURNS, left))
        return self.tally

    def _play(self, start: Start, player: str, seed: int, turns: int) -> None:
        """Audits one game, and keeps starts from along its way."""
        cartridge, state = start
        rom = None if cartridge == PRACTICE else self.data / "roms" / f"{cartridge}.gba"
        game = clankie.open(rom, state=state, seed=seed)
        auditor = Auditor(game, self._maps[cartridge])
        mind = RandomPlayer(seed) if player == "random" else load_mind(player, seed)
        goal = {PRACTICE: "complete", "ruby_rev2": "first_badge"}.get(cartridge, "champion")
        for number in range(1, turns + 1):
            before = game.emulator.save_state()
            turn = auditor.act(cast(Action | Decision, mind.decide(game.view())))
            cause = " ".join([cartridge, *self._running(cartridge, turn)])
            faults = self.tally.add(turn, f"{cartridge} {player}", cause)
            if self.exhibits:
                self.exhibits.sample(turn, cause)
                for fault in faults:
                    self.exhibits.fault(turn, fault, cause, rom, before)
            # Chance alone seldom finds a shop twice.
            menu, battle = turn.before.menu, turn.before.battle
            sight = (cartridge, menu and menu.menu_id, battle and battle.kind)
            if sight not in self._sights or (player == "guide" and number % _GUIDE_STRIDE == 0):
                self._sights.add(sight)
                self._fresh.append((cartridge, before))
            if player == "guide" and goal in (turn.after.milestones or ()):
                break

    def _running(self, cartridge: str, turn: Turn) -> Iterator[str]:
        names = _names(self.data / "symbols" / f"poke{cartridge}.sym")
        for address in dict.fromkeys(turn.witness.running()):
            name = names.get(address, f"{address:08x}")
            if not any(word in name for word in _SCENERY):
                yield name
