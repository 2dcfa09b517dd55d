"""What is worth a few steps off the way: items, and trainers for their experience."""

from clankie.contracts import Action, Interact
from clankie.contracts.observations import Occupant
from clankie.minds.guide.medicine import stamina
from clankie.minds.guide.player import Player, health
from clankie.minds.guide.steps import Step
from clankie.minds.guide.travel import Talk

_MOST_STEPS = 14
_FULL_POCKET = 20
"""Kinds of item, past which room is kept for what the shops sell."""


def detour(player: Player, step: Step, wants_levels: bool) -> Action | None:
    """Each is tried once. Those that the step itself goes to are left to it."""
    world, fighter = player.world, player.strongest
    area, _, room = player.here.partition("/")
    if (
        not fighter
        or step.shut_in
        or (step.resets and room.startswith("gym"))
        or room.endswith("s-room")
    ):
        return None
    planned = [
        (it.x, it.y) for it in step.tasks if isinstance(it, Talk) and it.place == player.here
    ]
    fit = wants_levels and min(health(fighter), stamina(fighter)) > 0.5
    has_room = sum(item.pocket == "items" for item in player.items) < _FULL_POCKET
    gifts = room and area.endswith(("-town", "-city"))

    def wanted(who: Occupant) -> bool:
        worth = has_room and not gifts if who.name == "item ball" else fit and who.beaten is False
        new = (player.here, who.local_id) not in player.finished
        return worth and new and (who.x, who.y) not in planned

    people = {(who.x, who.y): who for who in filter(wanted, world.occupants or ())}
    floor = "~" if world.gait == "surf" else '."'
    if people and (at := player.nearest(set(people), floor, _MOST_STEPS)):
        player.finished.add((player.here, people[at].local_id))
        return Interact(x=at[0], y=at[1])
    return None
