"""The observation that follows an action."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from audit.checks.turn import Turn
from audit.replay import OFFSETS, PAD, A, B
from audit.witnesses.base import Critter, letters
from clankie.contracts.observations import Battle, Member, Menu, Overworld

# Their cursors stop at the top, so UP does nothing there and something anywhere else.
_UNWRAPPED = ("yes-no", "bag", "shop-list")
# FireRed's title answers A with a cry, and shows nothing for 90 frames.
_SLOW_ANSWER = 150
# The games make some menus ignore their first frames.
_DEBOUNCE = 8
_REDRAW = 10
_FADED = 240


def check_observation(turn: Turn) -> None:
    seen = turn.after
    turn.test("frame number", seen.frame == turn.now.frame, turn.now.frame)
    _belongings(turn)
    if seen.scene.mode == "unknown":
        return
    if seen.overworld:
        _map(turn, seen.overworld)
    _text(turn)
    _controls(turn)
    if seen.menu:
        _menu(turn, seen.menu)
    if seen.battle:
        _battle(turn, seen.battle)
    elif seen.scene.input_ready:
        turn.test("no battle", not turn.now.in_battle)


def _critter(member: Member) -> Critter:
    moves = tuple((letters(move.name), move.pp) for move in member.moves or ())
    return Critter(letters(member.species), member.level, member.current_hp, member.max_hp, moves)


def _belongings(turn: Turn) -> None:
    seen, now = turn.after, turn.now
    if seen.party:
        told = [_critter(member) for member in seen.party.members if not member.is_egg]
        if now.in_battle or len(told) < len(seen.party.members):
            # A battle works on copies of those who are out, and its party menu reorders the rest.
            known = now.party + turn.witness.fighters()
            true = len(seen.party.members) == len(now.party) and all(m in known for m in told)
        else:
            true = told == now.party
        turn.test("party", true, told, now.party)
    if seen.bag:
        counts: Counter[str] = Counter()
        for item in seen.bag.items:
            counts[letters(item.name)] += item.count
        turn.test("bag", counts == now.bag, counts - now.bag, now.bag - counts)
    if seen.trainer:
        turn.test("money", seen.trainer.money == now.money, now.money)


def _map(turn: Turn, world: Overworld) -> None:
    here, now, witness = world.position, turn.now, turn.witness
    turn.test("position", turn.stands_on(here.x, here.y), here, now.spot)
    if now.spot is None:
        return
    for name in (here.map_id, world.place):
        turn.test("map", turn.maps.setdefault(name, now.spot.map) == now.spot.map, name, now.spot)
    turn.test("facing", world.facing == now.facing, now.facing)
    width, height = witness.size()
    if size := world.map_size:
        turn.test("map size", (size.width, size.height) == (width, height), width, height)

    def near(x: int, y: int) -> bool:
        return abs(x - here.x) <= 7 and abs(y - here.y) <= 4 and 0 <= x < width and 0 <= y < height

    if world.occupants is not None:
        told = {(who.x, who.y) for who in world.occupants if near(who.x, who.y)}
        true = {who.at for who in now.people if who.visible and near(*who.at)}
        turn.test("occupants", told == true, told, true)
    if minimap := world.minimap:
        tiles = [(here.x + dx, here.y + dy) for dx in range(-2, 3) for dy in range(-2, 3)]
        marks = [(x, y, minimap.at(x, y)) for x, y in tiles if near(x, y)]
        wrong = [
            (x, y, mark)
            for x, y, mark in marks
            if (mark == "#" and witness.tile(x, y).open)
            or (mark in (".", '"') and witness.tile(x, y).solid)
        ]
        turn.test("minimap", not wrong, wrong)


def _text(turn: Turn) -> None:
    seen, witness = turn.after, turn.witness
    typing = witness.typing()
    if seen.dialog:
        text = letters(seen.dialog.text)
        if typing:
            turn.test("dialog text", typing in text, text, typing)
        else:
            turn.test("dialog text", turn.game_said(seen.dialog.text), text, turn.trace.passages)
    # Elsewhere the foot of the screen is often pale anyway, and a menu may cover it.
    if turn.now.spot and not seen.menu and (seen.dialog or seen.scene.input_ready):
        opened, picture = seen.dialog is not None, witness.emulator.screen
        if picture.max() < _FADED:
            return
        true = witness.box_drawn(picture) == opened
        true = true or witness.box_drawn(turn.probes.picture_soon()) == opened
        true = true or (opened and (_window_drawn(picture) or _on_black(picture)))
        turn.test("dialog open" if opened else "dialog closed", true)


def _window_drawn(pixels: NDArray[np.uint8]) -> bool:
    """Braille and the PC's remarks have windows of their own: some row has a long run of paper."""
    return any(b"\1" * 88 in row.tobytes() for row in pixels.min(axis=2) > _FADED)


def _on_black(pixels: NDArray[np.uint8]) -> bool:
    """After a lost battle, FireRed writes in the middle of an empty screen."""
    return not (pixels[:32].any() or pixels[-32:].any())


def _controls(turn: Turn) -> None:
    scene, probes = turn.after.scene, turn.probes
    if scene.waiting_for_dialog_advance:
        turn.test("waiting for A", probes.answers(A) or probes.answers(A, 2, _SLOW_ANSWER))
    if turn.witness.hides_a_choice():
        turn.test("hidden choice", not (scene.input_ready or scene.waiting_for_dialog_advance))
    elif not scene.input_ready:
        listens = probes.answers(PAD["south"]) and not probes.walks_away()
        turn.test(
            "no choice is open", not listens or probes.menu_comes() or probes.any_key_dismisses()
        )
    elif (world := turn.after.overworld) and not turn.after.menu:
        _freedom(turn, world)


def _freedom(turn: Turn, world: Overworld) -> None:
    ways = [way for way in PAD if way != turn.now.facing]
    ways.insert(0, ways.pop(turn.now.frame % len(ways)))
    push = turn.probes.push(ways[0])
    # Slopes and rails hold the player's facing, and a step under way may end in a battle.
    steers = push.faced or any(turn.probes.push(way).faced for way in ways[1:])
    turn.test("free to move", steers or (push.interrupted and turn.witness.steering()), push)
    if world.surroundings and push.faced and not push.interrupted and turn.now.spot:
        tile = getattr(world.surroundings, ways[0])
        dx, dy = OFFSETS[ways[0]]
        beside = (tile.x - dx, tile.y - dy) == (world.position.x, world.position.y)
        crowded = any(
            abs(who.at[0] - tile.x) + abs(who.at[1] - tile.y) <= 1 for who in turn.now.people
        )
        if push.moved and not tile.passable:
            push = turn.probes.push(ways[0], settle=True)
        if not (tile.passable and crowded):
            turn.test("passable", beside and tile.passable == push.moved, ways[0], tile, push)


def _menu(turn: Turn, menu: Menu) -> None:
    probes = turn.probes
    if turn.after.scene.mode == "naming":
        typed = next(entry.label for entry in menu.entries if entry.id == "typed-text")
        turn.test("keyboard", letters(typed) == turn.witness.keyboard(), turn.witness.keyboard())
    if not turn.after.scene.input_ready:
        return
    quick = (PAD["south"], PAD["north"], PAD["east"])
    listens = any(map(probes.answers, quick))
    late = (probes.answers(key, 2, _SLOW_ANSWER, _DEBOUNCE) for key in (A, B))
    turn.test("menu open", listens or any(late))
    if menu.cursor is None:
        return
    if menu.menu_id in _UNWRAPPED:
        if listens:
            moves = probes.answers(PAD["north"], 1, _REDRAW)
            turn.test("cursor", moves == (menu.cursor > 0), menu.cursor)
        return
    try:
        cursor = turn.witness.cursors()[menu.menu_id]
    except KeyError:
        return
    turn.test("cursor", menu.cursor == cursor, menu.cursor, cursor)


def _battle(turn: Turn, battle: Battle) -> None:
    witness = turn.witness
    turn.test("in battle", turn.battle_is_on())
    if not turn.now.in_battle:
        return
    turn.test("battle kind", (battle.kind == "trainer") == witness.against_trainer())
    if battle.phase not in ("awaiting_input", "resolving"):
        turn.test("battle outcome", battle.phase == witness.outcome(), witness.outcome())
    # During a round, memory runs ahead of the bars and sprites that a player sees.
    if battle.phase != "awaiting_input":
        return
    for told in filter(None, (battle.opponent, battle.second_opponent)):
        true = any(
            (letters(told.species), told.level) == foe[:2]
            # A bar is 48 pixels long.
            and abs(told.hp_percent - 100 * foe.hp / foe.max_hp) < 100 / 48 + 1
            and (told.hp_percent == 0) == (foe.hp == 0)
            for foe in witness.foes()
        )
        turn.test("opponent", true, told, witness.foes())
    if fighter := turn.after.fighter:
        ours = [critter[1:4] for critter in witness.fighters()]
        turn.test("fighter", _critter(fighter)[1:4] in ours, fighter, ours)
