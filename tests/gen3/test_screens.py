"""Screens and battles of the later games, where the harness could hang or tell too much."""

import struct

import clankie
from staging import ids, special, wild

TACKLE, GROWL, WYNAUT, HM01, TM_CASE, TEACHY_TV = 33, 45, 360, 339, 364, 366
DISABLE_STRUCTS, START_CREDITS = 0x020242BC, 0x08175620


def unbeaten(scene, *where):
    flags = scene.save + (0x1270 if scene.hoenn else 0xEE0) + 0x500 // 8
    scene.emulator.write(flags, bytes(0x60))
    scene.warp(*where)
    return scene.game


def test_a_round_of_a_double_battle_is_played_in_firered(roamer):
    game = unbeaten(roamer("firered", "Route8", 40, 5), "Route8", 40, 5)
    game.swap_members(2)
    assert game.interact(40, 3, read_on=True).observation.battle.second_opponent
    assert "already in the battle" in game.switch_to(1).refusal.reason
    game.use_move("psychic")
    assert game.use_move("slash").battle_result == "won"


def test_two_trainers_who_spot_the_player_at_once_are_read_through(roamer):
    scene = roamer("emerald", "MossdeepCity_Gym", 20, 24)
    game = unbeaten(scene, "MossdeepCity_Gym", 21, 24)
    result = scene.finish(lambda: game.walk_to(23, 24, read_on=True))
    assert result.observation.battle.second_opponent
    assert result.observation.menu.menu_id == "battle-action-menu"


def test_a_story_call_is_read_to_its_end(roamer):
    scene = roamer("emerald", "Route101", 10, 10)
    text = struct.pack("<I", 0x0203FE00)
    scene.emulator.write(0x0203FE00, bytes([0xBB, 0xFB, 0xBC, 0xFF]))  # A, a new box, B
    scene.script(b"\xdf" + text, b"\x66")  # pokenavcall, waitmessage
    result = scene.game.advance_dialog()
    assert (result.stop_reason, result.transcript[1:]) == ("dialog_closed", ["A", "B"])


def test_the_pokenavs_ringing_is_only_dots(roamer):
    scene = roamer("emerald", "Route101", 10, 10)
    for flag in (0x862, 0x130):  # FLAG_SYS_POKENAV_GET, FLAG_ADDED_MATCH_CALL_TO_POKENAV
        scene.flag(flag)
    scene.game.press("start")
    for entry in ("pokenav", "match-call"):
        menu = scene.game.select(entry, read_on=True).observation.menu
    scene.game.select(menu.entries[0].id, read_on=True)
    assert scene.game.select("call", read_on=True).transcript[0] == "·····"


def test_the_notice_of_a_damaged_slot_is_read(rom, state, tmp_path):
    source = clankie.open(rom("emerald"), state=state("emerald", "on_land_before_water"))
    for _ in range(2):
        source.press("start")
        source.select("save", read_on=True)
        while source.observe().menu:
            source.select("yes", read_on=True)
    source.emulator.export_save(tmp_path / "both.sav")
    save = bytearray((tmp_path / "both.sav").read_bytes())
    save[100] ^= 0xFF
    game, heard = clankie.open(rom("emerald"), save=bytes(save)), []
    for _ in range(8):
        menu = game.observe().menu
        if menu and menu.menu_id == "main-menu":
            break
        heard += (game.select(menu.entries[0].id) if menu else game.advance_dialog()).transcript
    assert "corrupted" in " ".join(heard)
    assert ids(game.observe().menu)[0] == "continue"


def test_a_record_board_waits_for_a_button_and_says_so(roamer):
    game = roamer("emerald", "SlateportCity", 24, 52).game
    board = game.interact(10, 36)
    assert (board.stop_reason, bool(board.transcript)) == ("dialog_closed", True)


def test_the_fly_maps_have_all_that_is_flown_to(roamer):
    scene = roamer("firered", "PalletTown", 8, 9)
    for flag in (0x8A2, 0x8A3):  # The Centers on Routes 4 and 10.
        scene.flag(flag)
    assert scene.game.fly_to("Route 10").observation.overworld.position.map_id == "route-10"
    scene.warp("OneIsland", 14, 7)
    assert scene.game.fly_to("One Island").status == "completed"
    result = roamer("emerald", "OldaleTown", 6, 17).game.fly_to("Battle Frontier")
    assert result.observation.overworld.position.map_id.startswith("battle-frontier")


def test_each_box_of_teaching_an_hm_is_told_once_and_whole(roamer):
    scene = roamer("firered", "PalletTown", 8, 9)
    scene.give(TM_CASE, pocket=1)
    scene.give(HM01, pocket=3)
    boxes = scene.finish(lambda: scene.game.use_item("Cut", 1, forget="Swift")).transcript
    assert len(boxes) == len(set(boxes))
    assert (boxes[0].endswith("CUT is selected."), boxes[-1]) == (True, "LINOONE learned CUT!")
    assert sum(box.startswith("1,") for box in boxes) == 1


def test_a_team_is_picked_beside_steven_and_his_is_set_apart(roamer):
    scene = roamer("emerald", "MossdeepCity", 64, 16)
    scene.var(0x405D, 2)  # VAR_MOSSDEEP_CITY_STATE
    scene.var(0x409F, 2)  # VAR_MOSSDEEP_SPACE_CENTER_STATE
    for flag in (0x35E, 0x35F):  # Steven and Team Magma are away.
        scene.flag(flag, on=False)
    scene.warp("MossdeepCity_SpaceCenter_2F", 3, 8)
    game = scene.game
    assert any(game.interact(1, 8, read_on=True).observation.menu for _ in range(2))
    assert ids(game.select("yes", read_on=True).observation.menu)[-2:] == ["confirm", "cancel"]
    for entry in ("party-slot-2", "enter", "confirm"):
        seen = scene.finish(lambda entry=entry: game.select(entry, read_on=True)).observation
    assert [member.nickname for member in seen.party.members] == ["Hulk"]
    assert seen.battle.partner.species == "METANG"


def test_someone_too_far_away_to_see_is_not_open_ground(roamer):
    world = roamer("firered", "Route8", 40, 14).game.observe().overworld
    assert (world.minimap.at(40, 3), world.occupant_at(40, 3)) == ("?", None)


def test_orders_allow_for_being_trapped_and_for_encore(roamer):
    scene = roamer("emerald", "Route101", 10, 10)
    game = scene.game
    scene.moves(0, [TACKLE, GROWL])
    scene.script(wild(WYNAUT, 100))
    moves = game.advance_dialog(read_on=True).observation.battle.moves
    assert [(move.accuracy, move.matchups) for move in moves] == [(95, [1]), (100, None)]
    trapped = game.switch_to(1)
    assert (trapped.stop_reason, trapped.observation.menu.menu_id) == (
        "declined",
        "battle-action-menu",
    )

    scene.write(DISABLE_STRUCTS + 6, "H4xBxB", GROWL, 1, 0x44)
    assert game.fork().use_move("growl").status == "completed"
    assert game.use_move("tackle").stop_reason == "declined"


def test_wallys_catch_is_his(roamer):
    scene = roamer("emerald", "Route102", 5, 5)
    scene.script(special(0xA0))  # StartWallyTutorialBattle
    lines = [scene.game.advance_dialog().effect for _ in range(4)]
    assert any("the lesson's teacher caught" in line for line in lines)


def test_a_count_that_fills_one_box_is_not_told_in_parts(roamer):
    scene = roamer("firered", "Route1", 12, 30)
    scene.moves(1, [TACKLE, GROWL, 1, 2])
    scene.give(TM_CASE, pocket=1)
    scene.give(HM01, pocket=3)
    scene.finish(lambda: scene.game.use_item("Cut", 1, read_on=True))
    scene.game.select("yes", read_on=True)
    boxes = scene.game.select("tackle", read_on=True).transcript
    assert [box[-5:] for box in boxes if box.startswith("1,")] == ["Poof!"]


def test_teachy_tv_is_read_once_and_whole_and_no_wiped_box_is_shown(roamer):
    scene = roamer("firered", "Route1", 12, 30)
    scene.give(TEACHY_TV, pocket=1)
    game = scene.game
    game.use_item("Teachy TV")
    game.press("a")
    assert any(game.wait(30).observation.dialog for _ in range(60))
    start, boxes = game.emulator.save_state(), game.advance_dialog().transcript
    assert len(boxes) > 6
    assert sum("HELLO, TRAINERS" in box for box in boxes) == 2
    game.emulator.load_state(start)
    assert game.press("b", hold_frames=2).observation.dialog is None


def test_a_long_film_is_waited_for_as_long_as_the_limit_allows(roamer):
    scene = roamer("emerald", "Route101", 10, 10)
    scene.write(scene.at["gMain"] + 4, "I", START_CREDITS | 1)
    scene.game.wait(10)
    stops = [scene.game.advance_dialog().stop_reason for _ in range(4)]
    assert stops == ["frame_bound_reached"] * 4
