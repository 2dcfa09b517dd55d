"""Which item in the bag helps a member."""

from clankie.contracts import Action, UseItem
from clankie.contracts.observations import Member
from clankie.minds.guide.moves import force
from clankie.minds.guide.player import Player

_POTIONS = {
    "potion": 20,
    "super-potion": 50,
    "fresh-water": 50,
    "soda-pop": 60,
    "lemonade": 80,
    "moomoo-milk": 100,
    "hyper-potion": 200,
    "max-potion": 999,
    "full-restore": 999,
}
_CURES = {
    "poisoned": ("antidote", "pecha-berry"),
    "paralyzed": ("paralyze-heal", "parlyz-heal", "cheri-berry"),
    "asleep": ("awakening", "chesto-berry"),
    "burned": ("burn-heal", "rawst-berry"),
    "frozen": ("ice-heal", "aspear-berry"),
}


def stamina(member: Member) -> float:
    """The share of its attacks that it has left, with the strong ones counting most."""
    moves = [(force(move, member) ** 2, move) for move in member.moves or ()]
    full = sum(weight * move.max_pp for weight, move in moves)
    return sum(weight * move.pp for weight, move in moves) / full if full else 1


def potion(player: Player, member: Member, at_least: int = 0) -> Action | None:
    """The smallest that restores most of what is missing, or else the largest."""
    held = [item for item, hp in _POTIONS.items() if hp > at_least and player.count(item)]
    if not held:
        return None
    missing = member.max_hp - member.current_hp
    if member.status != "healthy" and "full-restore" in held:
        return UseItem(item="full-restore", slot=member.slot)
    enough = (item for item in held if _POTIONS[item] >= missing * 0.8)
    return UseItem(item=next(enough, held[-1]), slot=member.slot)


def cure(player: Player, member: Member) -> Action | None:
    if member.status not in _CURES:
        return None
    item = player.first_held(*_CURES[member.status], "full-heal", "lava-cookie", "full-restore")
    return UseItem(item=item, slot=member.slot) if item else None


def revival(player: Player, member: Member) -> Action | None:
    item = player.first_held("max-revive", "revive")
    return UseItem(item=item, slot=member.slot) if item else None


def ether(player: Player, member: Member) -> Action | None:
    """Elixirs are kept for the League, and the best of them for when little is left."""
    elixirs = ("elixir", "max-elixir")[:: 1 if stamina(member) > 0.3 else -1]
    if player.in_league and (item := player.first_held(*elixirs)):
        return UseItem(item=item, slot=member.slot)
    move = max(member.moves or (), key=lambda m: force(m, member) * (m.max_pp - m.pp), default=None)
    item = player.first_held("max-ether", "ether", "leppa-berry")
    return UseItem(item=item, slot=member.slot, move=move.name) if item and move else None
