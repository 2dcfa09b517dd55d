"""The effect line, clause by clause.

A clause is tested against the evidence, or against a field that is itself tested against it.
"""

import json
import re
from collections import Counter
from collections.abc import Callable

from audit.checks.turn import Turn
from audit.replay import OFFSETS, PAD
from audit.witnesses.base import letters
from clankie.contracts.observations import Point

Check = Callable[[Turn, re.Match[str]], object]

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_CLAUSE = re.compile(rf"(?:{_QUOTED}|[^;]|;(?! ))+")
_AT = r"\((?P<x>-?\d+), (?P<y>-?\d+)\)"
_TILE = r"\(-?\d+, -?\d+\)"
_WALKED = r"(?:walked (?P<steps>\d+) tiles?|took no step)"
_ENDINGS = {
    "won the battle": "won",
    "lost the battle": "lost",
    "got away": "fled",
    "caught the opponent": "caught",
    "the lesson's teacher caught the opponent": "caught",
    "the opponent fled": "opponent_fled",
}
_PASSAGES = (
    "(cut the tree|smashed the rock|began to surf|climbed the waterfall|dived) at .+",
    "(opened the door|fell through the floor|stepped on the switch|turned a gate) at .+",
    "(surfaced|were carried|pushed the boulder) from .+",
    "used Strength|worked the lift|.+ sent you to .+",
)
# Clauses that put a stop reason into words.
_STOPS = {
    "a choice is open": "choice_open",
    "A left the same box up.*": "choice_unlisted",
    "the script released the controls": "script_released",
    "a script is still holding the screen.*": "script_holding",
    "an unknown screen came up": "screen_unknown",
    "left it unconfirmed, as asked": "typed",
    "the keyboard closed before.*": "screen_closed",
    "a press had no effect.*": "input_not_registered",
    "the menu closed, or another came up": "menu_closed",
    "the cursor stalled": "cursor_stalled",
    "a menu on the way does not offer.*": "entry_missing",
    "a battle stopped the walk": "battle",
    "a script, a text box or a fade took.*": "transition",
    "could not .*, and the cause is unknown.*": "state_changed",
    "since that switch, no way leads on": "state_changed",
    "the game declined": "declined",
    "that costs more than you have": "too_expensive",
}


def check_line(turn: Turn) -> None:
    for clause in map(str.strip, _CLAUSE.findall(turn.result.effect)):
        for claim, pattern, check in _COMPILED:
            if said := pattern.fullmatch(clause):
                turn.test(f"line: {claim}", check(turn, said), clause, turn.was.spot, turn.now.spot)
                break
        else:
            turn.unchecked.append(clause)


def _point(said: re.Match[str]) -> Point:
    return Point(x=int(said["x"]), y=int(said["y"]))


def _whereabouts(turn: Turn, said: re.Match[str]) -> bool:
    """Whichever of a count of steps, a tile and a place the clause names."""
    parts, walk = said.groupdict(), turn.result.walk
    if "steps" in parts and int(parts["steps"] or 0) != (walk and walk.steps):
        return False
    if parts.get("x") and not turn.stands_on(int(said["x"]), int(said["y"])):
        return False
    # A place that is named with no tile may have been left again, by a script that was read.
    passed = not parts.get("x") and turn.result.transcript and turn.trace.lost_controls
    return (
        not (parts.get("place") and turn.after.overworld)
        or turn.is_in(said["place"])
        or bool(passed)
    )


def _arrived(turn: Turn, said: re.Match[str]) -> bool:
    return turn.result.stop_reason == "arrived" and _whereabouts(turn, said)


def _entered(turn: Turn, said: re.Match[str]) -> bool:
    went = turn.trace.maps or turn.result.stop_reason == "warped"
    return bool(went) and _whereabouts(turn, said)


def _moved(turn: Turn, said: re.Match[str]) -> bool:
    before = turn.before.overworld
    start = before is not None and str(before.position) == said["start"] != str(_point(said))
    return start and said["way"] == turn.now.facing and _whereabouts(turn, said)


def _stood_still(turn: Turn) -> bool:
    return not turn.trace.steps


def _blocked(turn: Turn, said: re.Match[str]) -> bool:
    spot, way, tile = turn.now.spot, said["way"], _point(said)
    dx, dy = OFFSETS[way]
    if spot is None or (spot.x + dx, spot.y + dy) != (tile.x, tile.y) or not _stood_still(turn):
        return False
    if not any(step.get("buttons") == PAD[way] for step in turn.result.input or ()):
        return False
    if said["who"]:
        return turn.someone_on(tile)
    solid = said["what"] != "is solid" or not turn.witness.tile(tile.x, tile.y).open
    return solid and not turn.probes.push(way, settle=True).moved


def _opened_nothing(turn: Turn, _: re.Match[str]) -> bool:
    if turn.result.stop_reason:
        return turn.result.stop_reason == "no_response"
    return not (turn.trace.passages or turn.trace.lost_controls)


def _quotes(said: re.Match[str]) -> list[str]:
    return [json.loads(quoted) for quoted in re.findall(_QUOTED, said[0])]


def _bag(turn: Turn, said: re.Match[str]) -> bool:
    changes = Counter(turn.now.bag)
    changes.subtract(turn.was.bag)
    told = {letters(name): int(by) for by, name in re.findall(r"([+-]\d+) ([^,]+)", said[1])}
    return told == {name: by for name, by in changes.items() if by}


def _money(turn: Turn, said: re.Match[str]) -> bool:
    return (int(said[1]), int(said[2])) == (turn.now.money - turn.was.money, turn.now.money)


def _party(turn: Turn, said: re.Match[str]) -> bool:
    levels = sorted(map(int, re.findall(r"Lv(\d+)", said[1])))
    grew = len(turn.was.party) != len(turn.now.party)
    return grew and levels == sorted(member.level for member in turn.now.party)


def _chose(turn: Turn, said: re.Match[str]) -> bool:
    chosen = turn.result.selection
    return chosen is not None and (chosen.confirmed, chosen.label) == (said[1] == "chose", said[2])


def _cursor(turn: Turn, said: re.Match[str]) -> bool:
    menu = turn.after.menu
    return bool(menu and menu.cursor is not None and menu.entries[menu.cursor].label == said[1])


def _offers(turn: Turn, said: re.Match[str]) -> bool:
    menu = turn.after.menu
    return menu is not None and all(entry.label in said[0] for entry in menu.entries[:8])


def _standing(turn: Turn, said: re.Match[str]) -> bool:
    battle, ours = turn.after.battle, turn.after.fighter
    if battle is None or said[0].startswith("wild ") != (battle.kind == "wild"):
        return False
    foe = battle.opponent
    health = f"Lv{ours.level} at {ours.current_hp}/{ours.max_hp} HP" if ours else ""
    return f"{foe.species} Lv{foe.level} at {foe.hp_percent}%" in said[0] and health in said[0]


def _free(turn: Turn) -> bool:
    return turn.after.scene.input_ready and not turn.after.menu and turn.witness.steering()


def _battle_started(turn: Turn, _: re.Match[str]) -> bool:
    # The mind may hear of a battle a turn after the game has begun to set it up.
    unheard = not (turn.before.battle or turn.before.scene.mode.startswith("battle"))
    anew = turn.trace.battles_begun or turn.trace.battles_ended
    return bool(anew or (unheard and not (turn.was.in_battle and turn.before.menu))) and (
        turn.battle_is_on()
    )


def _ending(turn: Turn, said: re.Match[str]) -> bool:
    return _ENDINGS[said[0]] in turn.trace.outcomes


def _passage(turn: Turn, said: re.Match[str]) -> bool:
    """An action's passages are tested one by one. A raw press can only push a boulder."""
    tiles = re.findall(_TILE, said[0])
    if walk := turn.result.walk:
        return any(tiles == [str(it), str(it.to)][: len(tiles)] for it in walk.passages)
    x, y = map(int, re.findall(r"\d+", tiles[-1]))
    return turn.someone_on(Point(x=x, y=y))


def _stopped_by(reason: str) -> Check:
    return lambda turn, _: turn.result.stop_reason == reason


_CLAUSES: list[tuple[str, str, Check]] = [
    ("no visible change", "no visible change", lambda t, _: t.was.picture == t.now.picture),
    ("screen changed", "the screen changed.*", lambda t, _: t.was.picture != t.now.picture),
    (
        "arrived",
        rf"{_WALKED}(?: by way of .+?)? and arrived(?: in (?P<place>.+?))?(?: at {_AT})?",
        _arrived,
    ),
    (
        "already there",
        rf"already(?: in (?P<place>.+?))?(?: at {_AT}| there)",
        lambda t, m: _arrived(t, m) and not t.trace.steered_steps,
    ),
    ("entered", rf"{_WALKED} and entered (?:.+, then )?(?P<place>.+?)(?: at {_AT})?", _entered),
    ("entered", rf"entered (?:.+, then )?(?P<place>.+?)(?: at {_AT})?", _entered),
    ("faced", rf"(?:{_WALKED} and )?faced .+", _whereabouts),
    ("walked", rf"{_WALKED} toward .+?(?:, now at {_AT}(?: in (?P<place>.+))?)?", _whereabouts),
    ("walked", rf"{_WALKED}(?:, now at {_AT})?", _whereabouts),
    ("passage", "|".join(_PASSAGES), _passage),
    ("obstacle", ".+ (is in the way, which takes .+|is locked)", _stopped_by("state_changed")),
    ("turned back", "you were turned back at .+", _stopped_by("state_changed")),
    (
        "turned back",
        rf"you were turned back from {_AT}, .+",
        lambda t, m: t.trace.lost_controls and not t.stands_on(int(m["x"]), int(m["y"])),
    ),
    ("healed", "the party is healed", lambda t, _: all(m.hp == m.max_hp for m in t.now.party)),
    ("flew", "flew there", lambda t, _: t.trace.lost_controls and _free(t)),
    ("options", "the options are set", lambda t, _: _free(t)),
    ("order", "the order is now .+", lambda t, _: sorted(t.was.party) == sorted(t.now.party)),
    ("sold", r"sold (\d+) .*", lambda t, m: int(m[1]) == t.result.sold),
    ("moved", rf"moved from (?P<start>{_TILE}) to {_AT}, facing (?P<way>\w+)", _moved),
    ("on the map", rf"the map shows (?P<place>.+), with you at {_AT}", _whereabouts),
    ("turned", r"turned to face (\w+)", lambda t, m: t.was.facing != t.now.facing == m[1]),
    (
        "blocked",
        rf"blocked to the (?P<way>\w+): (?P<who>.+ is on )?{_AT} ?(?P<what>.*)",
        _blocked,
    ),
    ("blocked by", rf"blocked by .+ at {_AT}", lambda t, m: t.someone_on(_point(m))),
    ("did not move", "did not move, .*", lambda t, _: _stood_still(t)),
    ("A opened nothing", "A opened nothing", _opened_nothing),
    ("free", "you are free to move", lambda t, _: _free(t)),
    (
        "free",
        rf"you are free at {_AT} in (?P<place>.+)",
        lambda t, m: _free(t) and _whereabouts(t, m),
    ),
    ("controls taken", "a script or a fade took the controls", lambda t, _: t.trace.lost_controls),
    ("busy", "the game is busy.*", lambda t, _: not t.after.scene.input_ready),
    ("unknown", "this screen is not decoded.*", lambda t, _: t.after.scene.mode == "unknown"),
    ("unknown", r"the \w+ no longer decodes", lambda t, _: t.after.scene.mode == "unknown"),
    (
        "read",
        r"read (\d+) box(?:es)?: .*",
        lambda t, m: _quotes(m) == t.result.transcript and int(m[1]) == len(t.result.transcript),
    ),
    ("dialog opened", "a dialog opened", lambda t, _: t.after.dialog and not t.before.dialog),
    ("dialog closed", "the dialog closed", lambda t, _: not t.after.dialog),
    ("text changed", "the text changed", lambda t, _: t.after.dialog != t.before.dialog),
    (
        "box",
        "the box shows .*",
        lambda t, m: t.after.dialog and _quotes(m) == [t.after.dialog.text],
    ),
    ("box", "the last box is still up.*", lambda t, _: t.after.dialog),
    ("menu opened", "(a|another) menu opened", lambda t, _: t.after.menu),
    ("menu closed", "the menu closed", lambda t, _: t.before.menu and not t.after.menu),
    ("menu changed", "the menu changed", lambda t, _: t.before.menu != t.after.menu),
    ("cursor", "the cursor moved to (.*)", _cursor),
    ("offers", "the .*menu.* offers.*", _offers),
    ("keyboard", "the keyboard is open.*", lambda t, _: t.witness.keyboard() is not None),
    ("chose", "(chose|did not choose) (.*)", _chose),
    ("typed", "typed .*", lambda t, m: t.result.typing and _quotes(m) == [t.result.typing.typed]),
    ("bought", r"bought (\d+) .*", lambda t, m: int(m[1]) == t.result.bought),
    ("battle started", "a battle started", _battle_started),
    ("battle outcome", "|".join(_ENDINGS), _ending),
    (
        "battle ended",
        "the battle ended",
        lambda t, _: t.trace.outcomes or (t.before.battle and not t.now.in_battle),
    ),
    ("battle moved on", "the battle moved on", lambda t, _: t.now.in_battle),
    ("standing", r".+ Lv\d+ at \d+%.*", _standing),
    ("bag", "bag (.+)", _bag),
    ("money", r"money ([+-]\d+), now (\d+)", _money),
    ("party", "the party is now (.+)", _party),
    ("milestone", r"milestone (\w+)", lambda t, m: m[1] in (t.after.milestones or ())),
    (
        "limit",
        r"stopped at the input limit after (\d+).*",
        lambda t, m: int(m[1]) == t.trace.presses,
    ),
    (
        "limit",
        r"stopped at the frame limit after (\d+).*",
        lambda t, m: int(m[1]) == t.trace.frames,
    ),
    *(("stop reason", words, _stopped_by(reason)) for words, reason in _STOPS.items()),
]
_COMPILED = [(claim, re.compile(pattern), check) for claim, pattern, check in _CLAUSES]
