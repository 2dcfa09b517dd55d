"""What the guide says to menus, and how it fights."""

from clankie.contracts import (
    Action,
    EnterText,
    Flee,
    Mode,
    Observation,
    SelectMenuEntry,
    SwitchTo,
    UseMove,
)
from clankie.contracts.observations import Battle, Entry, Member, Menu, Move

_NAME = "GASKET"
_WATER_STARTER = "mudkip"
_TIRED, _SPENT = 0.5, 0.3
"""Shares of health: below the first the lead goes to be healed, below the second it runs."""
_FEW_ATTACKS = 8
# As much of the type chart as the water starters need before the first badge.
_MATCHUPS = {
    ("WATER", "ROCK"): 2,
    ("WATER", "GROUND"): 2,
    ("WATER", "FIRE"): 2,
    ("WATER", "GRASS"): 0.5,
    ("WATER", "WATER"): 0.5,
    ("NORMAL", "ROCK"): 0.5,
    ("GROUND", "FLYING"): 0,
}
_WAYS_OUT = ("cancel", "close", "exit")


def answer(seen: Observation, menu: Menu) -> Action | None:
    """`None` for a menu that the walkthroughs never open."""
    if seen.scene.mode is Mode.NAMING:
        return EnterText(text=_NAME)
    entry: Entry | None
    match menu.menu_id:
        case "battle-action-menu" | "battle-move-menu" if seen.battle and seen.fighter:
            return _attack(seen.battle, seen.fighter)
        case "party-menu" if seen.battle and seen.party:
            fit = (
                m for m in seen.party.members if m.current_hp and not m.is_egg and m != seen.fighter
            )
            return next((SwitchTo(slot=member.slot) for member in fit), None)
        case "yes-no":
            asked = seen.dialog.text if seen.dialog else ""
            entry = menu.entry("no" if "nickname" in asked or "change" in asked else "yes")
        case "move-list":
            entry = min(menu.entries, key=lambda entry: "power 0" not in (entry.detail or ""))
        case "starter-bag":
            entry = menu.entry(_WATER_STARTER)
        case "intro" | "title" | "main-menu" | "choice" | "clock":
            entry = menu.entries[0]
        case _:
            entry = next((entry for entry in menu.entries if entry.id in _WAYS_OUT), None)
    return SelectMenuEntry(entry_id=entry.id) if entry else None


def needs_rest(seen: Observation) -> bool:
    if not (seen.party and seen.party.members):
        return False
    lead = seen.party.members[0]
    attacks = sum(move.pp for move in lead.moves or () if move.power > 1)
    return _health(lead) < _TIRED or lead.status != "healthy" or attacks < _FEW_ATTACKS


def _health(member: Member) -> float:
    return member.current_hp / member.max_hp


def _attack(battle: Battle, fighter: Member) -> Action:
    def damage(move: Move) -> float:
        power = move.power * (1.5 if move.type in (fighter.types or ()) else 1)
        for defending in battle.opponent.types:
            power *= _MATCHUPS.get((move.type, defending), 1)
        return power

    best = max((move for move in battle.moves if move.pp), key=damage, default=battle.moves[0])
    # Before the first badge every level counts, so wild Pokémon are fought while that is safe.
    if battle.kind == "wild" and (_health(fighter) < _SPENT or not damage(best)):
        return Flee()
    return UseMove(move=best.name)
