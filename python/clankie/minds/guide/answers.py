"""What the guide says to the game's questions, by their ids and never by their words."""

from clankie.contracts import Action, EnterText, Mode, SelectMenuEntry
from clankie.contracts.observations import Entry, Menu
from clankie.minds.guide.moves import gain, least_missed
from clankie.minds.guide.player import Player

_NAME = "GASKET"
_INVITATIONS = ("cinnabar-island", "route-111", "route-118", "route-120")
"""Where a question leads off the story: Bill's to the Sevii Islands, and reporters'."""
_WAYS_OUT = ("cancel", "close", "exit", "switch-off")


def answer(player: Player, menu: Menu) -> Action | None:
    """`None` for a menu with no known way out."""
    if player.seen.scene.mode is Mode.NAMING:
        return EnterText(text=_NAME)
    entry = _planned(player, menu) or _usual(player, menu)
    return SelectMenuEntry(entry_id=entry.id) if entry else None


def _planned(player: Player, menu: Menu) -> Entry | None:
    """The task's next answer. A battle's questions are not the task's."""
    in_story = (player.seen.overworld and not player.seen.battle) or menu.menu_id != "yes-no"
    if player.answers and in_story and menu.entry(player.answers[0]):
        return menu.entry(player.answers.pop(0))
    return None


def _usual(player: Player, menu: Menu) -> Entry | None:
    battle = player.seen.battle
    match menu.menu_id:
        case "yes-no":
            # What follows a catch is the offer of a nickname.
            fighter = player.seen.fighter
            both_stand = battle and battle.opponent.hp_percent and fighter and fighter.current_hp
            caught = battle and battle.kind == "wild" and both_stand
            invited = player.seen.overworld and not battle and player.here in _INVITATIONS
            return menu.entry("no" if caught or invited else "yes")
        case "move-list":
            return _to_forget(player, menu)
        case "intro" | "title" | "main-menu" | "clock" | "starter-bag":
            return menu.entries[0]
        case "choice":
            leaving = player.seen.overworld and next(filter(None, map(menu.entry, _WAYS_OUT)), None)
            return leaving or menu.entries[0]
        case "shop-menu":
            return menu.entries[-1]
        case _:
            return next(filter(None, map(menu.entry, _WAYS_OUT)), None)


def _to_forget(player: Player, menu: Menu) -> Entry:
    """The last entry is the new move, or a way out."""
    listed = [entry.id for entry in menu.entries[:-1]]
    learner = next((m for m in player.members if [k.id for k in m.moves or ()] == listed), None)
    new = menu.new_move
    gone = learner and new and gain(learner, new) > 0 and least_missed(learner, new)
    return menu.entries[listed.index(gone.id) if gone and gone.id else -1]
