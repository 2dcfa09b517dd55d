"""How the guide fights."""

from collections.abc import Iterator
from dataclasses import dataclass

from clankie.contracts import Action, Flee, PastTurn, SwitchTo, UseItem, UseMove
from clankie.contracts.observations import Battle, Member, Move, Opponent
from clankie.minds.guide import medicine
from clankie.minds.guide.moves import SPECIAL, aim, force
from clankie.minds.guide.player import Player, health

BALLS = ("ultra-ball", "great-ball", "poke-ball")
_BOOSTS = ("x-special", "x-attack")
_MOST_BOOSTS = 4
_MOST_DOSES = 7
"""Potions, while it stands and takes boosts."""
_ROARERS = ("mightyena", "onix")
"""They would drive the fighter out with its raised stats, and lead teams that need none."""
_UNROARED = 2
"""The stages that a stat may rise before a trainer's Pidgeot thinks it worth a Whirlwind."""
_BANES = {"grass", "electric"}
"""Those who could end a fighter of the water type while it stands and takes items."""
_MOST_SWITCHES = 7
_KEPT_PP = 4
"""Of each move, for the Champion."""
_THROWS = 8
_ESCAPES = 3
_SURE = 1.35
"""A blow that is reckoned at this many times the health that is left is taken to end it."""


@dataclass(frozen=True)
class _Blow:
    move: Move
    foe: Opponent
    target: str | None
    share: float
    """Of the health that the opponent has left."""


class Fight:
    """One battle, with what it has shown so far."""

    def __init__(self) -> None:
        self._orders: list[Action] = []
        self._refused: list[Action] = []
        self._blow: _Blow | None = None
        self._futile: list[tuple[int, str | None]] = []
        """Species and moves that left its health as it was, as an ability may."""
        self._health: dict[int, int] = {}
        self._hardest_hit = 0
        self._roared_at = False
        self.hurt = False
        """If so, and the party is well afterwards, the battle was lost."""

    @property
    def ran(self) -> bool:
        return bool(self._orders) and isinstance(self._orders[-1], Flee)

    def order(self, player: Player, battle: Battle, level: int, last: PastTurn | None) -> Action:
        """`level` is the one to reach: below it, wild Pokémon are worth fighting."""
        self._review(player, battle, last)
        options = (order for order in self._options(player, battle, level) if order)
        order = next((order for order in options if order not in self._refused), Flee())
        self._orders.append(order)
        return order

    def replacement(self, player: Player, last: PastTurn | None) -> Action | None:
        """Who goes in for a member that has fainted."""
        self._note_refusal(last)
        fit = sorted((m for m in player.members if m.current_hp), key=lambda m: -m.level)
        out = 2 if player.seen.battle and player.seen.battle.second_opponent else 0
        orders = (SwitchTo(slot=m.slot) for m in fit if m != player.seen.fighter and m.slot >= out)
        order = next((order for order in orders if order not in self._refused), None)
        self._orders += [order] if order else []
        return order

    def _note_refusal(self, last: PastTurn | None) -> None:
        if last and self._orders and (last.status == "rejected" or last.stop_reason == "declined"):
            self._refused.append(self._orders[-1])
        else:
            self._refused.clear()

    def _review(self, player: Player, battle: Battle, last: PastTurn | None) -> None:
        self._note_refusal(last)
        if (blow := self._blow) and not battle.second_opponent and not self._refused:
            foe = battle.opponent
            if foe.species_id == blow.foe.species_id and foe.hp_percent >= blow.foe.hp_percent:
                self._futile.append((foe.species_id, blow.move.id))
            elif foe.species_id != blow.foe.species_id:
                self._hardest_hit //= 2
        self._blow = None
        if fighter := player.seen.fighter:
            self.hurt |= health(fighter) < 1
            lost = self._health.get(fighter.species_id, 0) - fighter.current_hp
            self._hardest_hit = max(self._hardest_hit, lost)
            self._health[fighter.species_id] = fighter.current_hp

    def _options(self, player: Player, battle: Battle, level: int) -> Iterator[Action | None]:
        fighter = player.seen.fighter
        if fighter is None:
            return
        kept = _KEPT_PP if player.in_league and not player.at_champion else 0
        blows = sorted(self._blows(battle, fighter), key=lambda it: _merit(it, kept), reverse=True)
        if battle.kind == "wild":
            yield self._throw(player, battle.opponent)
            # A fight that takes one turn costs no more than running does.
            easy = player.level < level and blows and blows[0].share > 0.5
            wanted = player.fights_wild or easy
            safe = blows and blows[0].share and (health(fighter) > 0.3 or player.fights_wild)
            if not (wanted and safe) and self._given(Flee) < _ESCAPES:
                yield Flee()
        yield self._aid(player, fighter, ends_it=bool(blows) and blows[0].share > _SURE)
        yield self._boost(player, battle, fighter)
        if player.in_league and not (blows and blows[0].share):
            yield medicine.ether(player, fighter)
        for self._blow in blows:
            yield UseMove(move=self._blow.move.name, target=self._blow.target)
        yield UseMove(move="struggle")

    def _given(self, kind: type[Action]) -> int:
        return sum(isinstance(order, kind) for order in self._orders)

    def _boost(self, player: Player, battle: Battle, fighter: Member) -> Action | None:
        """In the League, raised stats end each fight sooner, and so spare PP and potions."""
        used, early = self._orders, self._given(UseMove) < 2 and not self._given(SwitchTo)
        if not (player.in_league and early):
            return None
        self._roared_at |= battle.opponent.species_slug in _ROARERS
        last = player.at_champion
        if self._roared_at or not (last or medicine.potion(player, fighter, at_least=100)):
            return None
        if {*(battle.opponent.type_ids or ())} & _BANES:
            return None
        stages = _UNROARED if battle.opponent.species_slug == "pidgeot" else _MOST_BOOSTS
        wanted = {"guard-spec": 1, "x-speed": 1, player.first_held(*_BOOSTS): stages}
        wanted["x-accuracy"] = any(aim(move) < 0.85 for move in fighter.moves or ()) or last
        due = (item for item in wanted if item and used.count(UseItem(item=item)) < wanted[item])
        # The Champion's share is kept for the Champion.
        spare = (item for item in due if last or player.count(item) > 2 * wanted[item])
        if not (item := player.first_held(*spare)) or fighter != player.strongest:
            return None
        if fighter.current_hp > min(
            self._hardest_hit * 1.3 + fighter.max_hp * 0.15, fighter.max_hp * 0.8
        ):
            return UseItem(item=item)
        return medicine.potion(player, fighter) if sum(map(_is_dose, used)) < _MOST_DOSES else None

    @property
    def _stint(self) -> list[Action]:
        """The orders since the one that is out came in."""
        switches = (n for n, order in enumerate(self._orders) if isinstance(order, SwitchTo))
        return self._orders[max(switches, default=0) :]

    def _raised(self, move: Move) -> float:
        return 1 + self._stint.count(UseItem(item=_BOOSTS[move.type_id not in SPECIAL])) / 2

    def _throw(self, player: Player, foe: Opponent) -> Action | None:
        wanted = player.catches and player.catches(foe) and self._given(UseItem) < _THROWS
        ball = player.first_held(*BALLS)
        return UseItem(item=ball) if wanted and ball else None

    def _aid(self, player: Player, fighter: Member, ends_it: bool) -> Action | None:
        strongest = player.strongest
        # What is spent on a battle that is lost is missed in the next try.
        spent = (
            strongest and not medicine.stamina(strongest) and not medicine.ether(player, strongest)
        )
        if spent or self._given(SwitchTo) > _MOST_SWITCHES:
            return None
        if strongest and strongest.level > fighter.level * 1.3:
            # An HM's carrier is out. Its turns are best spent on the one who can win.
            if not strongest.current_hp:
                return medicine.revival(player, strongest)
            if health(strongest) < 0.6 and (potion := medicine.potion(player, strongest)):
                return potion
            double = player.seen.battle and player.seen.battle.second_opponent
            return None if double else SwitchTo(slot=strongest.slot)
        in_danger = fighter.current_hp <= max(self._hardest_hit * 1.25, fighter.max_hp * 0.3)
        # A potion that the next hit undoes, twice running, only puts the end off.
        dosed = len(self._orders) > 1 and all(map(_is_dose, self._orders[-2:]))
        due = in_danger and health(fighter) < (0.25 if ends_it else 0.6) and not dosed
        if due and (potion := medicine.potion(player, fighter, at_least=self._hardest_hit)):
            return potion
        if fighter.status in ("asleep", "frozen") or (
            fighter.status == "paralyzed" and not ends_it
        ):
            return medicine.cure(player, fighter)
        is_dry = medicine.stamina(fighter) <= (0.12 if player.in_league else 0)
        return medicine.ether(player, fighter) if is_dry else None

    def _blows(self, battle: Battle, fighter: Member) -> Iterator[_Blow]:
        foes = [(battle.opponent, "opponent-0"), (battle.second_opponent, "opponent-1")]
        for index, (foe, target) in enumerate(foes):
            if foe is None or (not foe.hp_percent and battle.second_opponent):
                continue
            for move in battle.moves:
                if move.pp:
                    matchup = move.matchups[index] if move.matchups else 1
                    doubt = 0.5 ** self._futile.count((foe.species_id, move.id))
                    share = _share(move, fighter, foe) * matchup * doubt * self._raised(move)
                    yield _Blow(move, foe, target if battle.second_opponent else None, share)


def _is_dose(order: Action) -> bool:
    return isinstance(order, UseItem) and order.slot is not None


def _share(move: Move, fighter: Member, foe: Opponent) -> float:
    """The games' formula, against the stats of a sturdy species at the opponent's level."""
    defence, full = foe.level * 1.6 + 5, foe.level * 2.6 + 10
    damage = (fighter.level * 0.4 + 2) * force(move, fighter) / defence / 50
    return damage / (full * max(foe.hp_percent, 1) / 100)


def _merit(blow: _Blow, kept: int) -> tuple[float, int]:
    """Of the blows that are sure to end it, the one with most PP spares the others."""
    return min(blow.share, _SURE) * aim(blow.move) / (1 if blow.move.pp > kept else 3), blow.move.pp
