//! The decoders on made-up memory, which needs no cartridge. `tests/gen3/` has them on real ones.

mod board;

use board::{BOARDS, Board, encode};

use super::addresses::Addresses;
use crate::editions::EDITIONS;
use crate::games::Game;
use crate::games::map::{MapKey, Point};
use crate::games::menu::{Menu, MenuId};
use crate::games::scene::{Control, Mode, Scene};
use crate::games::team::{Condition, Phase};

const TOWN: [&str; 4] = ["##D#", "#..\"", "#v~.", "#..."];

fn on_both(test: impl Fn(&mut Board)) {
    for key in BOARDS {
        let mut board = Board::new(key);
        board.town(&TOWN);
        test(&mut board);
    }
}

fn labels(menu: &Menu) -> Vec<&str> {
    menu.entries.iter().map(|entry| entry.label.as_str()).collect()
}

fn lock(board: &mut Board) {
    board.put(board.at().controls_locked, &[1]);
}

fn ask(board: &mut Board) {
    lock(board);
    board.speak("Tea?", "Tea?", 5, None);
    board.window(1, [20, 8, 6, 4], "  YES\n▶ NO");
    board.put(board.at().menu, &[0, 1, 1, 0, 1, 1, 0, 0, 16]);
}

fn fight(board: &mut Board) {
    board.member(0, "Ada", 30);
    board.show("BattleMainCB2");
    board.call(board.at().main, "BattleMainCB1");
    board.put(board.at().main + 0x439, &[2]);
    for (battler, hp) in [(0, 30), (1, 1)] {
        let at = board.at().battlers + 0x58 * battler;
        board.put16(at, 1);
        board.put16(at + 0x0C, 1);
        board.put(at + 0x24, &[9, 0, 0, 0, hp, 0, 12, 0, 200]);
    }
    board.put32(board.at().battlers + 0x48, 31);
    board.call(board.at().controllers, "HandleInputChooseMove");
}

fn shop(board: &mut Board) {
    board.show("CB2_BuyMenu");
    board.put(board.at().items + 44 * 3, &encode("TEA"));
    board.put16(board.at().items + 44 * 3 + 16, 250);
    board.window(1, [11, 1, 16, 4], "▶TEA\n CANCEL");
    board.start("Task_BuyMenu");
    let list = board.start("ListMenuDummyTask");
    let items = board.allocate_at(list, 16);
    for (index, (label, id)) in (0..).zip([("TEA", 3), ("CANCEL", u32::MAX)]) {
        board.burn_at(items + 8 * index, &encode(label));
        board.put32(items + 8 * index + 4, id);
    }
    board.put(list + 0x0C, &[2, 0, 2, 0, 1]);
}

#[test]
fn the_map_its_people_and_its_exits() {
    on_both(|board| {
        board.object(1, 3, 3);
        let seen = board.observe();
        let world = seen.overworld.unwrap();
        assert_eq!(seen.scene, Scene::new(Mode::Overworld, Control::Free));
        assert_eq!(world.position.map_id, board.pick("pallet-town", "littleroot-town"));
        assert_eq!(world.minimap.rows, ["##D#", "#@.\"", "#v~.", "#..P"]);
        let ways = [world.surroundings.north, world.surroundings.south, world.surroundings.east];
        assert_eq!(ways.map(|way| way.passable), [false, true, true]);
        assert_eq!(
            (world.exits.warps[0].at, world.exits.warps[0].walk_to),
            (Point::new(2, 0), "supported")
        );
    });
}

#[test]
fn a_box_prints_waits_scrolls_and_is_held() {
    on_both(|board| {
        lock(board);
        let mut step = |shown, read, state| {
            board.speak(shown, "One\ntwo\tthrée", read, state);
            let seen = board.observe();
            assert_eq!(seen.scene.mode, Mode::Dialog);
            (seen.dialog.unwrap().lines.join("/"), seen.scene.control)
        };
        assert_eq!(step("On", 2, Some(0)), ("One/two".into(), Control::Busy));
        assert_eq!(step("One\ntwo", 8, Some(3)), ("One/two".into(), Control::Waiting));
        assert_eq!(step("two\nthrée", 14, None), ("two/thrée".into(), Control::Busy));
        board.put(board.at().script + 1, &[2]);
        board.call(board.at().script + 4, "WaitForAorBPress");
        assert_eq!(board.observe().scene.control, Control::Waiting);
    });
}

#[test]
fn a_closed_box_and_an_overwritten_string_are_not_reported() {
    on_both(|board| {
        lock(board);
        board.speak("What is shown", "Something else", 15, None);
        assert_eq!(board.observe().dialog.unwrap().lines, ["What is shown"]);
        board.clear_screen();
        let seen = board.observe();
        assert_eq!((seen.scene.mode, seen.dialog), (Mode::Cutscene, None));
    });
}

#[test]
fn a_menu_is_read_from_its_pixels_while_its_cursor_is_drawn() {
    on_both(|board| {
        ask(board);
        let menu = board.observe().menu.unwrap();
        assert_eq!(
            (menu.menu_id, menu.cursor, labels(&menu)),
            (MenuId::YesNo, Some(1), vec!["YES", "NO"])
        );
        board.window(1, [20, 8, 6, 4], "MONEY\n3080");
        assert_eq!(board.observe().menu, None);
    });
}

#[test]
fn a_fade_takes_no_input_and_an_unknown_screen_shows_no_map() {
    on_both(|board| {
        ask(board);
        board.put(board.at().palette_fade + 7, &[0x80]);
        assert_eq!(board.observe().scene, Scene::new(Mode::Dialog, Control::Busy));
        board.put(board.at().palette_fade + 7, &[0]);
        board.put32(board.at().main + 4, 0x0812_3457);
        let seen = board.observe();
        assert_eq!(
            (seen.scene, seen.overworld, seen.dialog, seen.menu),
            (Scene::default(), None, None, None)
        );
    });
}

#[test]
fn the_party_is_decrypted_and_a_bad_checksum_makes_it_unknown() {
    on_both(|board| {
        board.member(0, "Ada", 30);
        board.member(1, "Bo", 0);
        let members = board.observe().party.unwrap().members;
        let glow = &members[0].moves[0];
        assert_eq!((members[0].species.as_str(), members[0].level), ("WISP", 12));
        assert_eq!((glow.name.as_str(), glow.power, glow.pp, glow.max_pp), ("GLOW", 40, 9, 28));
        assert_eq!((members[1].nickname.as_str(), members[1].status), ("Bo", Condition::Fainted));

        board.show("CB2_UpdatePartyMenu");
        board.start("Task_HandleChooseMonInput");
        board.put(board.at().party_menu + 9, &[7]);
        let menu = board.observe().menu.unwrap();
        assert_eq!((labels(&menu), menu.cursor), (vec!["Ada", "Bo", "CANCEL"], Some(2)));

        board.put(board.at().party + 140, &[0]);
        assert_eq!(board.observe().party, None);
    });
}

#[test]
fn money_items_and_milestones() {
    on_both(|board| {
        let [one, two] =
            [board.at().save_block_1, board.at().save_block_2].map(|at| board.memory().u32(at));
        board.put32(two + board.pick(0xF20, 0xAC), 0xF00D_F00D);
        board.put32(one + board.pick(0x290, 0x490), 0xF00D_F00D ^ 0xBB8);
        let slots = board.allocate_at(board.at().pockets, 8);
        board.put(board.at().pockets + 4, &[2]);
        board.put(board.at().items + 44 * 3, &encode("TEA"));
        board.put32(slots, (0xF00D ^ 5) << 16 | 3);
        let badge = board.pick(0x820, 0x867);
        board.put(one + board.pick(0xEE0, 0x1270) + badge / 8, &[1 << (badge % 8)]);
        let seen = board.observe();
        let (trainer, item) = (seen.trainer.unwrap(), &seen.bag.unwrap().items[0]);
        assert_eq!(
            (trainer.money, trainer.badges, item.name.as_str(), item.count),
            (3000, 1, "TEA", 5)
        );
        assert_eq!(seen.milestones.unwrap(), ["new_game", "first_badge"]);
    });
}

#[test]
fn a_battle_shows_a_health_bar_and_never_the_last_battles_ending() {
    on_both(|board| {
        fight(board);
        let seen = board.observe();
        let battle = seen.battle.unwrap();
        assert_eq!(
            (battle.phase, battle.opponent.hp_percent, battle.active_party_slot),
            (Phase::AwaitingInput, 2, Some(0))
        );
        assert_eq!((seen.overworld, labels(&seen.menu.unwrap())), (None, vec!["GLOW"]));
        board.put(board.at().battle_outcome, &[1]);
        assert_eq!(board.observe().scene.mode, Mode::BattleWon);
        board.call(board.at().battle_step, "BeginBattleIntro");
        let seen = board.observe();
        assert_eq!((seen.scene.mode, seen.battle), (Mode::Battle, None));
    });
}

#[test]
fn a_shop_lists_prices() {
    on_both(|board| {
        shop(board);
        let menu = board.observe().menu.unwrap();
        let prices: Vec<_> = menu.entries.iter().map(|entry| entry.detail.as_deref()).collect();
        assert_eq!(
            (menu.menu_id, labels(&menu), prices),
            (MenuId::ShopList, vec!["TEA", "CANCEL"], vec![Some("₽250"), None])
        );
    });
}

#[test]
fn the_keyboard_is_a_menu() {
    on_both(|board| {
        board.show("CB2_NamingScreen");
        let screen = board.allocate_at(board.at().naming, 0x1E40);
        board.put(screen + 0x1800, &encode("Ab"));
        board.put(screen + 0x1E10, &[2]);
        board.put(screen + 0x1E22, &[2]);
        board.burn_at(screen + 0x1E28, &[0, 7]);
        board.put(screen + 0x1E2C, &[board.pick(4, 0)]);
        let seen = board.observe();
        assert_eq!(seen.scene, Scene::new(Mode::Naming, Control::Choice));
        assert_eq!(
            labels(&seen.menu.unwrap()),
            ["Ab", "lower-case", board.pick("rival", "player")]
        );
    });
}

#[test]
fn every_edition_has_the_variables_of_its_engine() {
    for edition in EDITIONS {
        let first = EDITIONS.iter().find(|other| other.version.engine == edition.version.engine);
        let (symbols, base) = (edition.symbols(), first.unwrap().symbols());
        assert!(symbols.first(&["gMain"]).is_some(), "{} has no column", edition.key);
        assert_eq!(Addresses::missing(&symbols, &base), [""; 0], "{}", edition.key);
    }
}

/// Damages the variables that the decoders read, under every screen and task that they know.
#[test]
fn no_memory_makes_a_decoder_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut menus = 0;
    for (key, stage) in
        BOARDS.into_iter().flat_map(|key| [ask, fight, shop].map(|stage| (key, stage)))
    {
        let mut board = Board::new(key);
        board.town(&TOWN);
        stage(&mut board);
        let symbols = board.symbols.sorted().into_iter().filter(|(_, name)| !name.contains(':'));
        let addresses = symbols.map(|(address, _)| address);
        let (functions, variables): (Vec<_>, Vec<_>) =
            addresses.partition(|&address| address >= 0x0800_0000);
        let whole = board.regions[..2].to_vec();
        for _ in 0..1500 {
            board.regions[..2].clone_from_slice(&whole);
            for pointer in [board.at().main + 4, board.at().tasks + 0x28 * 3] {
                if random.bool() {
                    board.put32(pointer, functions[random.usize(..functions.len())] | 1);
                }
            }
            board.put(board.at().tasks + 0x28 * 3 + 4, &[1]);
            for _ in 0..random.usize(..60) {
                let values = [
                    random.u32(..),
                    random.u32(..4),
                    random.u32(0x0200_0000..0x0204_0000),
                    u32::MAX,
                ];
                let address = variables[random.usize(..variables.len())]
                    + [0, random.u32(..48)][random.usize(..2)];
                board.put32(address, values[random.usize(..4)]);
            }
            let seen = board.observe();
            assert!(seen.dialog.is_none_or(|dialog| !dialog.lines.is_empty()));
            menus += usize::from(seen.menu.is_some());
            assert!(!board.game.place(&board.memory(), MapKey(random.u16(..))).id.is_empty());
        }
    }
    assert!(
        menus > 1000,
        "only {menus} damaged menus were decoded, so the test has lost its reach"
    );
}
