"""What a move is worth: to use now, and to keep."""

import math
from collections.abc import Iterable

from clankie.contracts.observations import Member, Move

HMS = ("cut", "fly", "surf", "strength", "flash", "rock-smash", "waterfall", "dive")
SPECIAL = ("fire", "water", "grass", "electric", "psychic", "ice", "dragon", "dark")
_EFFECTS = {
    0.0: "explosion dream-eater snore fake-out spit-up future-sight false-swipe counter "
    "mirror-coat bide endeavor",
    0.3: "focus-punch",
    0.45: "solar-beam razor-wind skull-bash sky-attack recharge",
    0.7: "semi-invulnerable recoil double-edge overheat superpower rampage uproar rollout eruption",
    2.0: "double-hit twineedle",
    3.0: "multi-hit",
}
_SHARES = {effect: share for share, effects in _EFFECTS.items() for effect in effects.split()}
"""How much of its power a move is good for in a turn, given its charging, recoil or many hits."""
_COVERAGE = {"ice": 2.5, "dark": 1.7}
"""These hit what the League has most of, and what water does not."""
_UNSTATED_POWER = 25
"""For the moves whose power is given as 1, since it depends on something else."""


def force(move: Move, member: Member) -> float:
    """Power times the stat behind it, before the opponent's types."""
    power = _UNSTATED_POWER if move.power == 1 else move.power
    stat = member.level * 2
    if stats := member.stats:
        stat = stats.special_attack if move.type_id in SPECIAL else stats.attack
    same_type = 1.5 if move.type_id in (member.type_ids or ()) else 1
    return power * stat * same_type * _SHARES.get(move.effect or "", 1)


def aim(move: Move) -> float:
    return (move.accuracy or 100) / 100


def _lasting(move: Move) -> float:
    return math.pow(min(move.max_pp / 15, 1.3), 0.4) * _COVERAGE.get(move.type_id or "", 1)


def worth(moves: Iterable[Move], member: Member) -> float:
    """Of a set of moves. A second move of one type adds little."""
    rated = [(force(m, member) * aim(m) * _lasting(m), m.type_id) for m in moves]
    total, types = 0.0, set()
    for rating, kind in sorted(rated, key=lambda pair: -pair[0]):
        total += rating * (0.25 if kind in types else 1)
        types.add(kind)
    return total


def least_missed(member: Member, new: Move | None = None) -> Move | None:
    """The move to give up for a new one. The game lets no HM be forgotten."""
    moves = [*(member.moves or ()), *([new] if new else ())]
    spare = [move for move in member.moves or () if move.id not in HMS]
    return max(
        spare, key=lambda gone: worth((m for m in moves if m is not gone), member), default=None
    )


def gain(member: Member, new: Move) -> float:
    """The share by which learning a move makes the member's moves better."""
    known = member.moves or []
    gone = least_missed(member, new) if len(known) == 4 else None
    after = worth([new, *(move for move in known if move is not gone)], member)
    return after / max(worth(known, member), 1) - 1
