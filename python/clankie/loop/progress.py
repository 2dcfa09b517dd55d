"""How far a run has got, and whether it is going in circles."""

from collections import deque
from collections.abc import Hashable

from clankie.contracts import Observation
from clankie.contracts.mind import Progress
from clankie.contracts.observations import Position

MAPS_KEPT = 256
STALL_TURNS = 12
LONG_WALK = 8
REPEAT_TURNS = 3
RECURRENCE_WINDOW = range(6, 13)


def state_key(seen: Observation) -> Hashable:
    """Equal for observations in which the player faces the same situation."""
    world, menu, battle = seen.overworld, seen.menu, seen.battle
    return (
        seen.scene.mode,
        seen.scene.input_ready,
        world and (world.position.map_id, world.position.x, world.position.y, world.facing),
        seen.dialog and seen.dialog.text,
        menu and (menu.menu_id, menu.cursor, menu.amount, *(e.label for e in menu.entries)),
        battle and (battle.opponent.species_id, battle.opponent.hp_percent),
        battle and tuple(move.pp for move in battle.moves),
    )


def _from(threshold: int, turns: int) -> int | None:
    return turns if turns >= threshold else None


class Tracker:
    def __init__(self, start: Observation) -> None:
        self.accepted = 0
        self.milestones: list[str] = []
        self.longest_unchanged_run = 0
        self.longest_recurring_run = 0
        self._tiles: set[tuple[str, int, int]] = set()
        self._maps: deque[str] = deque(maxlen=MAPS_KEPT)
        self._map_visits = 0
        self._since_new_tile = 0
        self._idle = 0
        self._fighting = False
        self._at: Position | None = None
        self._ways: set[tuple[Position | None, Position | None]] = set()
        self._on_map = 0
        self._effect: str | None = None
        self._same_effect = 0
        self.states: deque[Hashable] = deque(maxlen=RECURRENCE_WINDOW[-1])
        self._note(start)

    def turn_ended(
        self, seen: Observation, effect: str | None, *, accepted: bool, steps: int = 0
    ) -> None:
        """`effect` is `None` for a turn without a decision."""
        self.accepted += accepted
        self._since_new_tile += 1
        self._on_map += 1
        self._idle += not self._fighting
        origin = self._at
        self._note(seen)
        if steps >= LONG_WALK and (origin, self._at) not in self._ways:
            self._ways.add((origin, self._at))
            self._idle = 0
        if effect is not None:
            self._same_effect = self._same_effect + 1 if effect == self._effect else 1
            self._effect = effect
            self.states.append(state_key(seen))
            self.longest_unchanged_run = max(self.longest_unchanged_run, self._same_effect)
            self.longest_recurring_run = max(self.longest_recurring_run, self.recurring or 0)

    def _note(self, seen: Observation) -> None:
        self.milestones += [m for m in seen.milestones or () if m not in self.milestones]
        self._fighting = seen.battle is not None
        if seen.overworld:
            self._stand(seen.overworld.position)
        self.progress = self._progress()

    def _stand(self, at: Position) -> None:
        self._at = at
        if (tile := (at.map_id, at.x, at.y)) not in self._tiles:
            self._tiles.add(tile)
            self._since_new_tile = self._idle = 0
        if not self._maps or self._maps[-1] != at.map_id:
            self._maps.append(at.map_id)
            self._map_visits += 1
            self._on_map = 0

    def _progress(self) -> Progress:
        tiles = len(self._tiles)
        return Progress(
            distinct_tiles=tiles,
            maps=list(self._maps),
            map_visits=self._map_visits,
            turns_since_new_tile=self._since_new_tile,
            actions_per_new_tile=self.accepted / (tiles - 1) if tiles > 1 else None,
        )

    @property
    def stalled(self) -> int | None:
        stuck = self._tiles and self._idle >= STALL_TURNS and not self._fighting
        return self._since_new_tile if stuck else None

    @property
    def repeating(self) -> int | None:
        return _from(REPEAT_TURNS, self._same_effect)

    @property
    def recurring(self) -> int | None:
        window = len(self.states)
        revisits = window - len(set(self.states))
        return window if window in RECURRENCE_WINDOW and 2 * revisits >= window else None

    @property
    def on_map(self) -> int | None:
        return _from(STALL_TURNS, self._on_map) if self._maps and not self._fighting else None
