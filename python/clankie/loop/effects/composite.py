"""Composite actions, told from their own reports."""

from collections.abc import Iterator
from typing import assert_never

from clankie.contracts.actions import (
    Action,
    Buy,
    FlyTo,
    Heal,
    Interact,
    Push,
    Sell,
    SetOptions,
    SwapMembers,
)
from clankie.contracts.observations import Observation
from clankie.contracts.results import Passage, Report, Status, StopReason, Typing, Walk
from clankie.contracts.text import quote
from clankie.loop.effects.state import battle_began, battle_ending, count

_PASSAGES = {
    "cut": "cut the tree at {at}",
    "rock_smash": "smashed the rock at {at}",
    "strength": "used Strength",
    "surf": "began to surf at {at}",
    "waterfall": "climbed the waterfall at {at}",
    "dive": "dived at {at}",
    "surface": "surfaced from {at}",
    "door": "opened the door at {at}",
    "lift": "worked the lift",
    "pad": "{at} sent you to {to}",
    "fall": "fell through the floor at {at}",
    "carried": "were carried from {at} to {to}",
    "switch": "stepped on the switch at {at}{changed}",
    "gate": "turned a gate at {at}",
    "boulder": "pushed the boulder from {at} to {to}",
}


def account(
    action: Action, report: Report, before: Observation, after: Observation
) -> Iterator[str]:
    if report.walk:
        yield from _walk(action, report, report.walk, before, after)
        yield from _passages(report.walk.passages)
    if report.typing:
        yield _typing(report.typing)
    if isinstance(action, Buy) and report.bought is not None:
        ware = report.selection.label if report.selection else action.item
        short = "" if report.bought == action.quantity else f" of the {action.quantity} asked for"
        yield f"bought {report.bought} {ware}{short}"
    elif isinstance(action, Sell) and report.sold is not None:
        yield f"sold {report.sold} {report.selection.label if report.selection else action.item}"
    elif selection := report.selection:
        yield f"{'chose' if selection.confirmed else 'did not choose'} {selection.label}"
    if report.transcript:
        boxes = count(len(report.transcript), "box", "boxes")
        yield f"read {boxes}: {' '.join(map(quote, report.transcript))}"
    if report.battle_result and (ending := battle_ending(report.battle_result, before)):
        yield ending
    if done := report.status is Status.COMPLETED and _achieved(action, after):
        yield done
    if report.turned_back:
        yield f"you were turned back from {report.turned_back}, which routes now keep off"
    quiet = done and report.stop_reason is StopReason.SCRIPT_RELEASED
    if report.stop_reason and not quiet and (stop := _stop(report.stop_reason, report)):
        yield stop
    told = report.stop_reason in (StopReason.BATTLE, StopReason.BATTLE_STARTED)
    if battle_began(before, after) and not told:
        yield "a battle started"
    # Scripts and lost battles move the player. A mere walk has said where it ended.
    only_walked = report.walk and not (
        _faced(action, report, report.walk) or _read_on(action, report)
    )
    if after.free and (world := after.overworld) and not only_walked:
        yield f"you are free at {world.position} in {world.place}"


def _achieved(action: Action, after: Observation) -> str | None:
    """What the game did as asked, without a word of its own."""
    match action:
        case Heal():
            return "the party is healed"
        case FlyTo():
            return "flew there"
        case SetOptions():
            return "the options are set"
        case SwapMembers() if after.party:
            return f"the order is now {', '.join(it.nickname for it in after.party.members)}"
        case _:
            return None


def cut_short(report: Report) -> str:
    if report.stop_reason is StopReason.CONTACT_LOST:
        return "contact with the game was lost, and how much of the action ran is unknown"
    spent = count(report.frames_spent, "frame", "frames")
    return f"the game was replaced or taken over after {spent}, and what the action did is unknown"


def _walk(
    action: Action, report: Report, walk: Walk, before: Observation, after: Observation
) -> Iterator[str]:
    # A script that was read on through may have moved the player since.
    world = None if _read_on(action, report) else after.overworld
    last = walk.entered[-1] if walk.entered else before.overworld and before.overworld.place
    elsewhere = f" in {world.place}" if world and world.place != last else ""
    at = f" at {world.position}" if world else ""
    walked = f"walked {count(walk.steps, 'tile', 'tiles')}"
    entered = ", then ".join(walk.entered)
    if report.stop_reason is StopReason.WARPED:
        place = entered or (world.place if world else "another map")
        yield f"{walked + ' and ' if walk.steps else ''}entered {place}{at}"
    elif _faced(action, report, walk):
        where = f" in {walk.entered[-1]}" if walk.entered else ""
        yield f"{walked + ' and ' if walk.steps else ''}faced {walk.faced or walk.target}{where}"
    elif isinstance(action, Push):
        yield f"{walked}{f', now{at}' if at else ''}"
    elif report.stop_reason is StopReason.ARRIVED:
        where = f" in {walk.destination}" if walk.destination else ""
        moved = walk.steps or entered
        through = f" by way of {entered}" if entered and not walk.destination else ""
        yield (
            f"{walked}{through} and arrived{where}{at}"
            if moved
            else f"already{where}{at or ' there'}"
        )
    else:
        start = walked if walk.steps else "took no step"
        through = f", entered {entered}" if entered else ""
        now = f", now{at}{elsewhere}" if world else ""
        aim = walk.destination or walk.target or "water"
        # The same tile, asked for again, would now be one of another floor.
        if entered and not walk.destination and walk.target and before.overworld:
            aim = f"{aim} of {before.overworld.place}"
        yield f"{start} toward {aim}{through}{now}"


def _faced(action: Action, report: Report, walk: Walk) -> bool:
    if not isinstance(action, Interact):
        return walk.faced is not None
    answered = report.status is Status.COMPLETED or report.stop_reason is StopReason.NO_RESPONSE
    return answered or walk.faced is not None


def _read_on(action: Action, report: Report) -> bool:
    return bool(getattr(action, "read_on", False) and report.transcript)


def _passages(passages: list[Passage]) -> Iterator[str]:
    for passage in passages:
        changed = f", which changed {count(passage.changed or 0, 'thing', 'things')} on this map"
        yield _PASSAGES[passage.kind].format(at=passage, to=passage.to, changed=changed)


def _typing(typing: Typing) -> str:
    return f"typed {quote(typing.typed)}{' and confirmed it' if typing.confirmed else ''}"


def _stop(reason: StopReason, report: Report) -> str | None:
    """Why the action ended, unless the account has said so."""
    match reason:
        case StopReason.INPUT_BOUND_REACHED:
            spent = count(report.inputs_spent, "press", "presses")
            return f"stopped at the input limit after {spent}: repeat the action to carry on"
        case StopReason.FRAME_BOUND_REACHED:
            spent = count(report.frames_spent, "frame", "frames")
            return f"stopped at the frame limit after {spent}: repeat the action to carry on"
        case StopReason.DIALOG_CLOSED:
            return "the dialog closed"
        case StopReason.CHOICE_OPEN:
            return "a choice is open"
        case StopReason.CHOICE_UNLISTED:
            return (
                "A left the same box up and no menu decodes, so it may be a choice: "
                "trust the frame and use button_press"
            )
        case StopReason.BATTLE_STARTED:
            return "a battle started"
        case StopReason.BATTLE_ENDED:
            # The result, where it is known, has been told.
            return None if report.battle_result else "the battle ended"
        case StopReason.SCRIPT_RELEASED:
            return "the script released the controls"
        case StopReason.SCRIPT_HOLDING:
            return "a script is still holding the screen, with no new text"
        case StopReason.SCREEN_UNKNOWN:
            return "an unknown screen came up"
        case StopReason.TYPED:
            return "left it unconfirmed, as asked"
        case StopReason.SCREEN_CLOSED:
            return "the keyboard closed before the name was confirmed"
        case StopReason.INPUT_NOT_REGISTERED:
            return "a press had no effect or the wrong one"
        case StopReason.MENU_CLOSED:
            return "the menu closed, or another came up"
        case StopReason.CURSOR_STALLED:
            return "the cursor stalled"
        case StopReason.ENTRY_MISSING:
            return "a menu on the way does not offer what was asked for"
        case StopReason.BATTLE:
            return "a battle stopped the walk"
        case StopReason.TRANSITION:
            return "a script, a text box or a fade took the controls and stopped the walk"
        case StopReason.NPC:
            who = report.walk and report.walk.blocked_by
            return f"blocked by {who.name} at {who}" if who else "blocked by someone in the way"
        case StopReason.STATE_CHANGED:
            if report.walk and report.walk.obstacle:
                return report.walk.obstacle
            tile = report.walk and report.walk.blocked_at
            passed = report.walk.passages if report.walk and not tile else None
            if passed and passed[-1].kind == "switch" and passed[-1].changed:
                return "since that switch, no way leads on"
            stopped = f"could not enter {tile}" if tile else "could not go on"
            return f"{stopped}, and the cause is unknown: check who is nearby"
        case StopReason.NO_RESPONSE:
            return "A opened nothing"
        case StopReason.DECLINED:
            return "the game declined"
        case StopReason.TOO_EXPENSIVE:
            return "that costs more than you have"
        case StopReason.UNCONFIRMED:
            return "it ran, and the game's host did not say how it ended"
        case StopReason.BODY_REPLACED | StopReason.CONTACT_LOST:
            return cut_short(report)
        case StopReason.CONFIRMED | StopReason.SELECTED | StopReason.ARRIVED | StopReason.WARPED:
            return None
        case _:
            assert_never(reason)
