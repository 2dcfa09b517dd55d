from builders import battle, member, menu, seen, world


def test_the_map_is_drawn_with_coordinates_and_a_key():
    door = {"x": 2, "y": 3, "destination": "yard", "place": "YARD", "walkTo": "unsupported"}
    assert str(seen(overworld=world(people=[(2, 2)], warps=[door]))).splitlines() == [
        "scene: overworld, ready for input",
        "place: HOME [home], 5x4 tiles",
        "you: (1, 1), facing south",
        "     0 1 2 3 4",
        "   0 # # # # #",
        "   1 # . . ~ #",
        "   2 # . . . #",
        "   3 # # # # #",
        "key: . open; # solid; ~ water",
        "people and objects: baker (2, 2)",
        "exits: (2, 3) to YARD (walk_to cannot take it)",
    ]


def test_a_battle_shows_the_bar_the_moves_and_the_cursor():
    parts = {"battle": battle(40), "party": {"members": [member(hp=7)]}, "menu": menu(cursor=1)}
    assert str(seen("battle", text='Say "go"', **parts)).splitlines() == [
        "scene: battle, ready for input",
        "battle: wild, awaiting input",
        "opponent: MITE Lv3 at 40%, DUST",
        "yours: COG Lv5 at 7/20 HP",
        "moves: BONK (IRON, power 40, PP 10/10)",
        r'dialog: "Say \"go\""',
        "menu: yes-no",
        "    [yes] YES",
        "  > [no] NO",
        "party slot 0: COG Lv5 at 7/20 HP, IRON; BONK 10/10",
    ]


def test_unknown_people_are_not_shown_as_none():
    assert "people and objects: unknown" in str(seen(overworld=world() | {"occupants": None}))


def test_the_keyboard_is_not_shown_as_a_list_of_choices():
    entries = [
        {"id": "typed-text", "label": "Ad", "detail": "up to 7 characters"},
        {"id": "naming", "label": "player"},
    ]
    keyboard = {"menuId": "naming-screen", "cursor": None, "entries": entries}
    assert str(seen("naming", menu=keyboard)).splitlines()[1:] == [
        'keyboard, for enter_text: typed-text "Ad" (up to 7 characters); naming "player"'
    ]
