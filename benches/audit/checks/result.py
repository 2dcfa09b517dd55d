"""The fields of a result."""

import re
from collections import Counter

from audit.checks.turn import Turn
from audit.replay import OFFSETS, Facts
from audit.witnesses.base import letters
from clankie.contracts import actions
from clankie.contracts.results import Selection, Walk

# The most that an action may leave unused when it says that the limit stopped it.
_FIELD_MOVE_FRAMES = 601
_FIELD_MOVE_PRESSES = 14


def check_refusal(turn: Turn) -> None:
    result, action, witness = turn.result, turn.action, turn.witness
    spent = result.inputs_spent or result.frames_spent or result.input or result.screen_changed
    turn.test("nothing ran", turn.in_step and not spent and turn.after == turn.before)
    if result.refusal is None:
        turn.test("refusal", False, "it has no reason")
        return
    code, reason = result.refusal.code, result.refusal.reason
    turn.test("refusal line", result.effect == f"rejected, nothing ran — {reason}")
    if isinstance(action, actions.WalkTo):
        if " is solid" in reason:
            turn.test("refusal: solid", not witness.tile(action.x, action.y).open)
        if code in ("no_path_to_target", "walk_target_impassable"):
            turn.test("refusal: no way", (action.x, action.y) not in _plainly_reachable(turn))
        if code == "walk_target_outside_map":
            width, height = witness.size()
            turn.test("refusal: outside", not (0 <= action.x < width and 0 <= action.y < height))
    elif isinstance(action, actions.TravelTo) and code == "no_path_to_target" and action.x is None:
        exits = turn.after.overworld and turn.after.overworld.exits
        doors = [w for w in (exits.warps if exits else ()) if w.walk_to == "supported"]
        steps = {(w.x, w.y + 1) for w in doors if action.place in (w.destination, w.place)}
        turn.test("refusal: no way", not steps & _plainly_reachable(turn), reason)
    elif isinstance(action, actions.UseItem) and code == "item_not_in_bag":
        turn.test("refusal: no item", not turn.now.bag[letters(action.item)])
    elif isinstance(action, actions.UseMove) and code in ("move_not_known", "move_out_of_pp"):
        left = [dict(ours.moves).get(letters(action.move)) for ours in witness.fighters()]
        turn.test("refusal: no move", (None if code == "move_not_known" else 0) in left, left)
    if code == "cannot_flee":
        turn.test("refusal: trainer", witness.against_trainer())
    elif code == "battle_not_active" and turn.after.scene.input_ready:
        turn.test("refusal: no battle", not turn.now.in_battle)
    elif short := re.search(r"costs (\d+), and the player has (\d+)", reason):
        turn.test("refusal: money", int(short[1]) > int(short[2]) == turn.now.money)


def _plainly_reachable(turn: Turn) -> set[tuple[int, int]]:
    """The tiles that level, plain and empty floor joins to the player's."""
    spot, witness = turn.now.spot, turn.witness
    if spot is None or not (start := witness.tile(spot.x, spot.y)).plain:
        return set()
    width, height = witness.size()
    closed = witness.events() | {tile for who in turn.now.people for tile in (who.at, who.leaving)}
    floor, reached = start._replace(solid=False), [(spot.x, spot.y)]
    closed.update(reached)
    for x, y in reached:
        for tile in {(x + dx, y + dy) for dx, dy in OFFSETS.values()} - closed:
            closed.add(tile)
            if 0 <= tile[0] < width and 0 <= tile[1] < height and witness.tile(*tile) == floor:
                reached.append(tile)
    return set(reached)


def check_result(turn: Turn) -> None:
    result, trace, was, now = turn.result, turn.trace, turn.was, turn.now
    turn.test("input replays", turn.in_step)
    turn.test("frames spent", 0 < result.frames_spent == trace.frames, trace.frames)
    turn.test("presses spent", result.inputs_spent == trace.presses, trace.presses)
    turn.test("limits", trace.frames <= actions.MAX_FRAMES and trace.presses <= actions.MAX_INPUTS)
    turn.test("screen changed", result.screen_changed == (was.picture != now.picture))
    if isinstance(turn.action, actions.ButtonPress | actions.FrameAdvance):
        return
    _stop(turn)
    _transcript(turn)
    if result.walk:
        _walk(turn, result.walk)
    if result.selection:
        _selection(turn, result.selection)
    if typing := result.typing:
        typed = [press.keyboard for press in trace.confirmations if press.keyboard is not None]
        shown = typed[-1] if typing.confirmed and typed else turn.witness.keyboard()
        if shown is not None or result.status == "completed":
            turn.test("typed", letters(typing.typed) == shown, shown)
    if result.battle_result:
        turn.test("battle result", result.battle_result in trace.outcomes, trace.outcomes)
    elif trace.battles_ended and not (turn.before.battle is None or _decided(turn)):
        turn.test("battle result", False, "untold", trace.outcomes)
    _errand(turn)


def _decided(turn: Turn) -> bool:
    battle = turn.before.battle
    return battle is not None and battle.phase not in ("awaiting_input", "resolving")


def _stop(turn: Turn) -> None:
    """Where a reason is about the screen, it must agree with the observation, which is tested."""
    seen, trace, was = turn.after, turn.trace, turn.was
    free = seen.scene.input_ready and not seen.menu
    match stop := turn.result.stop_reason:
        case "input_bound_reached":
            true = trace.presses > actions.MAX_INPUTS - (
                _FIELD_MOVE_PRESSES if turn.result.walk else 1
            )
        case "frame_bound_reached":
            true = trace.frames >= actions.MAX_FRAMES - _FIELD_MOVE_FRAMES
        case "dialog_closed":
            true = free and not seen.dialog and bool(turn.result.transcript)
        case "script_released":
            true = free and not trace.passages
        case "choice_open":
            true = seen.scene.input_ready and seen.menu is not None
        case "battle_started" | "battle":
            true = turn.battle_is_on() and (bool(trace.battles_begun) or not was.in_battle)
        case "battle_ended":
            true = not turn.now.in_battle and (bool(trace.battles_ended) or _decided(turn))
        case "screen_unknown":
            true = seen.scene.mode == "unknown"
        case "script_holding":
            true = not seen.scene.input_ready
        case "transition":
            true = trace.lost_controls
        case "no_response":
            field_move = bool(turn.result.walk and turn.result.walk.passages)
            true = bool(trace.confirmations) and free and (field_move or not trace.passages)
        case "warped":
            true = bool(trace.maps) or (trace.lost_controls and was.spot != turn.now.spot)
        case _:
            return
    turn.test(f"stop: {stop}", true, trace)


def _transcript(turn: Turn) -> None:
    seen, passages = turn.after, turn.trace.passages
    boxes = [letters(box) for box in turn.result.transcript]
    told = "".join(boxes)
    if passages:
        up = [seen.dialog.text] if seen.dialog else []
        up += (seen.menu and seen.menu.text) or []
        offered, at, lost = told + letters("".join(up)), 0, []
        for passage in passages:
            if (found := offered.find(passage, at)) < 0:
                lost.append(passage)
            else:
                at = found + len(passage)
        turn.test("no box lost", not lost, lost)
    if boxes:
        earlier = letters(turn.before.dialog.text) if turn.before.dialog else ""
        shown = earlier + "".join(passages)
        doubled = [p for p in (earlier, *passages) if p and told.count(p) > shown.count(p)]
        turn.test("no box doubled", not doubled, doubled)
        strange = [box for box in turn.result.transcript if not turn.game_said(box)]
        turn.test("no box invented", not strange, strange)


def _walk(turn: Turn, walk: Walk) -> None:
    result, trace, action = turn.result, turn.trace, turn.action
    counts = trace.steered_steps, trace.steps
    turn.test("tiles walked", trace.steered_steps <= walk.steps <= trace.steps, walk.steps, counts)
    # A script may carry the player on, after the walk, to further maps.
    named = [turn.maps.get(place) for place in walk.entered]
    true = len(named) <= len(trace.maps) and all(
        told in (None, key) for told, key in zip(named, trace.maps, strict=False)
    )
    true &= len(named) == len(trace.maps) or trace.lost_controls
    turn.test("maps entered", true, walk.entered, trace.maps)
    if result.stop_reason == "arrived":
        if isinstance(action, actions.WalkTo):
            # A battle or a script may begin on the last tile.
            true = turn.now.spot is None or turn.stands_on(action.x, action.y)
            passed = (action.x, action.y) in [spot[1:] for spot in trace.trail]
            if action.read_on and trace.lost_controls and passed:
                return
            turn.test(
                "arrived",
                true
                and (not trace.maps or trace.maps[-1] == (turn.was.spot and turn.was.spot.map)),
                turn.now.spot,
            )
        elif turn.after.overworld and walk.destination:
            passed = bool(result.transcript) and turn.maps.get(walk.destination) in (
                None,
                *trace.maps,
            )
            turn.test("arrived", turn.is_in(walk.destination) or passed, turn.now.spot)
    if (who := walk.blocked_by) and (tile := walk.blocked_at):
        there = [p.local_id for p in turn.now.people if (tile.x, tile.y) in (p.at, p.leaving)]
        turn.test("blocked by", who.local_id in there, who, turn.now.people)
    if walk.faced and isinstance(action, actions.Interact) and trace.confirmations:
        _faced(turn, action)


def _faced(turn: Turn, action: actions.Interact) -> None:
    target = (action.x, action.y)
    wanderers = {who.local_id for who in turn.was.people if target in (who.at, who.leaving)}
    # Someone who was out of sight may have moved.
    if not wanderers and target in turn.witness.events() and not _is_still(turn):
        return
    # A press that misses a wanderer is followed by another.
    hits = []
    for _, _, spot, facing, people in turn.trace.confirmations:
        if spot:
            wanted = {target} | {who.at for who in people if who.local_id in wanderers}
            dx, dy = OFFSETS[facing]
            hits.append(any((spot.x + n * dx, spot.y + n * dy) in wanted for n in (1, 2)))
    if hits:
        turn.test("faced", any(hits), turn.trace.confirmations[0])


def _is_still(turn: Turn) -> bool:
    return {who[:2] for who in turn.was.people} == {who[:2] for who in turn.now.people}


def _selection(turn: Turn, selection: Selection) -> None:
    menu, confirmations = turn.before.menu, turn.trace.confirmations
    if not (isinstance(turn.action, actions.SelectMenuEntry) and menu and selection.confirmed):
        return
    entry = next((e for e in menu.entries if e.id == selection.entry_id), None)
    turn.test("chose", entry and entry.label == selection.label and turn.trace.presses)
    if entry and confirmations and menu.cursor is not None:
        try:
            cursor = confirmations[0 if turn.action.read_on else -1].cursors[menu.menu_id]
        except KeyError:
            return
        # A partner's members keep their places, though the player may have fewer than three.
        slot = entry.id.removeprefix("partner-slot-")
        place = int(slot) if slot != entry.id else menu.entries.index(entry)
        turn.test("chose", cursor == place, cursor)


def _pp(facts: Facts) -> Counter[str]:
    total: Counter[str] = Counter()
    for member in facts.party:
        total.update(dict(member.moves))
    return total


def _errand(turn: Turn) -> None:
    action, result, was, now = turn.action, turn.result, turn.was, turn.now
    completed = result.status == "completed"
    match action:
        case actions.UseMove() if len(turn.witness.fighters()) == 1:
            spent = set(_pp(was) - _pp(now))
            # Encore uses its own move, with no list to choose from.
            chosen = result.selection.confirmed if result.selection else completed
            forced = result.selection is None and bool(result.transcript)
            # Spite and Grudge take the PP of another move, and name it.
            told = "".join(turn.trace.passages)
            true = all(it in told or (chosen and it == letters(action.move)) for it in spent)
            turn.test("used move", true or (forced and not (completed and now.in_battle)), spent)
        case actions.UseItem() if completed or result.stop_reason == "declined":
            spent = set(was.bag - now.bag)
            named = letters(result.selection.label if result.selection else action.item)
            turn.test("used item", spent <= ({named} if completed else set()), spent)
        case actions.Buy() if result.bought is not None:
            gained = (now.bag - was.bag)[
                letters(result.selection.label if result.selection else "")
            ]
            true = gained == result.bought and (now.money < was.money) == (gained > 0)
            turn.test("bought", true and (gained == action.quantity or not completed), gained)
        case actions.Sell() if result.sold is not None:
            lost = (was.bag - now.bag).total()
            turn.test("sold", lost == result.sold and (now.money > was.money) == (lost > 0), lost)
        case actions.Deposit() | actions.Withdraw() if completed and result.walk:
            change = 1 if isinstance(action, actions.Withdraw) else -1
            turn.test("boxed", len(now.party) - len(was.party) == change)
        case actions.Flee():
            turn.test("fled", not completed or "fled" in turn.trace.outcomes)
        case actions.SwitchTo() if completed and turn.before.party and turn.after.fighter:
            wanted = letters(turn.before.party.members[action.slot].species)
            out = [ours.species for ours in turn.witness.fighters()]
            # In a double battle, nothing happens until both have their orders.
            waits = len(out) == 2 and not turn.trace.passages
            roared = any("draggedout" in passage for passage in turn.trace.passages)
            turn.test("switched", wanted in out or waits or roared, out)
