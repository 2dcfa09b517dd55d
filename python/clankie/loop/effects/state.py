"""Clauses that hold for any action: what was gained, and what is on screen now."""

from collections.abc import Iterator
from typing import assert_never

from clankie.contracts.observations import Bag, Menu, Mode, Observation, Party, Phase
from clankie.contracts.results import OUT_OF_BUDGET, Report
from clankie.contracts.text import entry_text, member_text, opponent_text, quote

_ENTRIES_SHOWN = 8


def count(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}"


def battle_began(before: Observation, after: Observation) -> bool:
    return after.scene.mode.is_battle and not (before.battle or before.scene.mode.is_battle)


def battle_ending(phase: Phase, before: Observation) -> str | None:
    match phase:
        case Phase.AWAITING_INPUT | Phase.RESOLVING:
            return None
        case Phase.WON:
            return "won the battle"
        case Phase.LOST:
            return "lost the battle"
        case Phase.FLED:
            return "got away"
        case Phase.CAUGHT:
            shown = before.battle is not None and before.battle.kind == "tutorial"
            return "the lesson's teacher caught the opponent" if shown else "caught the opponent"
        case Phase.OPPONENT_FLED:
            return "the opponent fled"
        case Phase.ENDED:
            return "the battle ended"
        case _:
            assert_never(phase)


def gains(before: Observation, after: Observation) -> Iterator[str]:
    """Changes to what the player has, where both sides are known."""
    if before.party and after.party:
        yield from _party(before.party, after.party)
    if before.bag and after.bag:
        yield from _bag(before.bag, after.bag)
    if before.trainer and after.trainer and before.trainer.money != after.trainer.money:
        change = after.trainer.money - before.trainer.money
        yield f"money {change:+}, now {after.trainer.money}"
    if before.milestones is not None and after.milestones:
        yield from (f"milestone {m}" for m in after.milestones if m not in before.milestones)


def _party(before: Party, after: Party) -> Iterator[str]:
    if len(before.members) != len(after.members):
        names = ", ".join(f"{m.nickname} Lv{m.level}" for m in after.members)
        yield f"the party is now {names or 'empty'}"


def _bag(before: Bag, after: Bag) -> Iterator[str]:
    change: dict[str, int] = {}
    for sign, bag in ((1, after), (-1, before)):
        for item in bag.items:
            change[item.name] = change.get(item.name, 0) + sign * item.count
    if changed := ", ".join(f"{by:+} {name}" for name, by in change.items() if by):
        yield f"bag {changed}"


def up_now(seen: Observation, report: Report) -> Iterator[str]:
    """What stands between the player and free control."""
    mode, transcript = seen.scene.mode, report.transcript
    # Then the line has said already to repeat the action, and one piece of advice is enough.
    advises = report.stop_reason not in OUT_OF_BUDGET
    if mode is Mode.UNKNOWN:
        yield "this screen is not decoded: trust the frame and use button_press"
    if battle := seen.battle:
        opponents = filter(None, (battle.opponent, battle.second_opponent))
        ours = f", against your {member_text(fighter)}" if (fighter := seen.fighter) else ""
        wild = "wild " if battle.kind == "wild" else ""
        yield f"{wild}{' and '.join(map(opponent_text, opponents))}{ours}"
    if seen.dialog:
        if not (transcript and transcript[-1].endswith(seen.dialog.text)):
            yield f"the box shows {quote(seen.dialog.text)}"
        elif not seen.menu and advises:
            yield "the last box is still up: advance_dialog goes on"
    if seen.menu:
        yield _keyboard(seen.menu) if mode is Mode.NAMING else _menu(seen.menu)
    elif advises and not (seen.dialog or seen.scene.input_ready or mode is Mode.UNKNOWN):
        yield "the game is busy: advance_dialog waits for it"


def _menu(menu: Menu) -> str:
    entries = " / ".join(map(entry_text, menu.entries[:_ENTRIES_SHOWN]))
    if (hidden := len(menu.entries) - _ENTRIES_SHOWN) > 0:
        entries += f" and {hidden} more"
    amount = "" if menu.amount is None else f" (at {menu.amount})"
    name = "" if menu.menu_id == "choice" else menu.menu_id.removesuffix("-menu") + " "
    return f"the {name}menu{amount} offers {entries}"


def _keyboard(menu: Menu) -> str:
    subject, typed = menu.entry("naming"), menu.entry("typed-text")
    clause = "the keyboard is open" + (f" (naming: {subject.label})" if subject else "")
    return f"{clause} and shows {quote(typed.label)}" if typed and typed.label else clause
