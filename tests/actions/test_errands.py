"""The actions that work through menus: battle commands, the bag and the shop."""

import pytest

FIRST_PP_ADDRESS = 0x03000020


def health(result):
    return [member.current_hp for member in result.observation.party.members]


def bag(result):
    return {item.name: item.count for item in result.observation.bag.items}


def test_a_move_reads_its_round_and_spends_one_pp(at, summary):
    result = at("match").use_move("cinder puff")
    assert summary(result) == ("completed", "choice_open", 7, None)
    assert result.transcript == [
        "CINDLE used CINDER PUFF!",
        "It was half shrugged off.",
        "The foe PUDDLET used SPLISH!",
        "That really told!",
    ]
    assert [move.pp for move in result.observation.battle.moves] == [30, 9, 30, 1]


def test_a_win_is_read_to_the_free_map(at, fight):
    result = fight(at("match"))
    assert (result.stop_reason, result.battle_result) == ("battle_ended", "won")
    assert "Rook hands over $200." in result.transcript
    assert result.observation.trainer.money == 700


def test_a_loss_sends_the_player_home_healed(at, fight):
    result = fight(at("match"), min)
    assert (result.stop_reason, result.battle_result) == ("battle_ended", "lost")
    assert result.observation.overworld.position.map_id == "willow-hollow/home-1f"
    assert health(result) == [27, 22]
    assert "rival_battle" in result.observation.milestones


def test_switching_costs_the_turn(at, summary):
    result = at("match").switch_to(1)
    assert summary(result) == ("completed", "choice_open", 8, None)
    assert result.transcript == [
        "Take a rest, CINDLE!",
        "Your turn, PIPWING!",
        "The foe PUDDLET used BUMP!",
    ]
    assert result.observation.battle.active_party_slot == 1


def test_a_fainted_lead_is_replaced_for_free(at, summary):
    result = at("fainted").switch_to(1)
    assert summary(result) == ("completed", "choice_open", 4, None)
    assert (result.transcript, health(result)) == (["Your turn, PIPWING!"], [0, 22])


def test_with_no_pp_at_all_a_move_still_plays_the_round(at):
    game = at("match")
    game.emulator.write(FIRST_PP_ADDRESS, bytes(4))
    result = game.use_move("BUMP")
    assert (result.status, result.transcript[0]) == ("completed", "CINDLE used FLOUNDER!")


def test_fleeing_that_fails_is_declined_and_works_next_time(at):
    game = at("wild", seed=2)
    first, second = game.flee(), game.flee()
    assert (first.stop_reason, first.transcript[0]) == ("declined", "The way is blocked!")
    assert (second.status, second.battle_result) == ("completed", "fled")


def test_an_item_heals_in_battle(at, summary):
    result = at("hurt").use_item("TONIC", 0)
    assert summary(result) == ("completed", "choice_open", 8, None)
    assert (result.transcript[0], bag(result)) == ("CINDLE got back 8 HP.", {})
    assert result.observation.menu.menu_id == "battle-action-menu"


def test_an_item_heals_in_the_field_and_the_menus_close(at):
    game = at("wild", seed=3)
    game.flee()
    assert health(game.flee()) == [24, 22]
    result = game.use_item("tonic", 0)
    assert (result.status, result.transcript) == ("completed", ["CINDLE got back 6 HP."])
    assert (health(result), result.observation.scene.mode) == ([30, 22], "overworld")


def test_an_item_that_would_do_no_good_is_kept(at):
    result = at("hurt").use_item("TONIC", 1)
    assert (result.stop_reason, bag(result)) == ("declined", {"TONIC": 1})


def test_buying(at, summary):
    result = at("counter").buy("TONIC", 3)
    assert summary(result) == ("completed", "choice_open", 10, (4, 4))
    assert result.transcript == ["How many?", "3 TONIC for $300?", "There you go. Thank you!"]
    assert (result.bought, bag(result), result.observation.trainer.money) == (3, {"TONIC": 4}, 200)


@pytest.mark.parametrize("presses", range(1, 10))
def test_a_purchase_cut_short_is_made_once_when_repeated(at, presses):
    game = at("counter", max_inputs=presses)
    for _ in range(12):
        result = game.buy("TONIC", 2)
        if result.stop_reason != "input_bound_reached":
            break
    assert (result.status, result.bought) == ("completed", 2)
    assert (bag(result), result.observation.trainer.money) == ({"TONIC": 3}, 300)
