//! The actions that work through menus, each checked and planned before a frame runs.

use super::choosing::ids;
use super::driver::Driver;
use super::report::{Refusal, RefusalCode};
use super::script::{MenuScript, Pick, Proof, What, held, shortfall};
use crate::games::ids::{find, slug};
use crate::games::menu::{Menu, MenuId};
use crate::games::scene::Control;
use crate::games::team::{Battle, BattleKind, Condition, Item, Member};

const HMS: [&str; 8] =
    ["cut", "fly", "surf", "strength", "flash", "rock-smash", "waterfall", "dive"];

pub fn use_move(d: &Driver, name: &str, target: Option<&str>) -> Result<MenuScript, Refusal> {
    let battle = commanding(d, &[])?;
    let fight = Pick::entry(MenuId::BattleActionMenu, "fight");
    let known = find(&battle.moves, name, |known| [&known.id, &known.name]);
    if battle.moves.iter().all(|known| known.pp == 0)
        && (known.is_some() || slug(name) == "struggle")
    {
        return Ok(MenuScript::new(
            [Pick::back(MenuId::BattleMoveMenu), fight.subject()],
            Proof::Moved(Vec::new()),
        ));
    }
    let usable = || {
        let names: Vec<_> =
            battle.moves.iter().filter(|m| m.pp > 0).map(|m| m.name.as_str()).collect();
        if names.is_empty() { "STRUGGLE".to_owned() } else { names.join(", ") }
    };
    let known = known.ok_or_else(|| {
        RefusalCode::MoveNotKnown
            .because(format!("{name:?} is not one of its moves; it can use {}", usable()))
    })?;
    if known.pp == 0 {
        return Err(RefusalCode::MoveOutOfPp.because(format!(
            "{} has no PP left; it can use {}",
            known.name,
            usable()
        )));
    }
    let aim = target.map_or(What::Default, |target| What::Entry(vec![target.to_owned()]));
    let picks = [
        fight.optional(),
        // Under Encore the game shows no list, and uses its one move.
        Pick::entry(MenuId::BattleMoveMenu, &known.id).subject().optional(),
        Pick::new(MenuId::BattleTargetMenu, aim).optional(),
    ];
    let others = battle.moves.iter().filter(|other| other.move_id != known.move_id);
    Ok(MenuScript::new(picks, Proof::Moved(others.cloned().collect())))
}

pub fn switch_to(d: &Driver, slot: usize) -> Result<MenuScript, Refusal> {
    let battle = commanding(d, &[MenuId::PartyMenu])?;
    let member = member(d, slot)?;
    // A double battle's menu leads with the two that are out.
    let out = if battle.second_opponent.is_some() { 2 } else { 0 };
    let unfit = match member.status {
        _ if member.is_egg => Some("is an egg"),
        Condition::Fainted => Some("has fainted"),
        _ if battle.active_party_slot == Some(slot) || slot < out => {
            Some("is already in the battle")
        }
        _ => None,
    };
    if let Some(unfit) = unfit {
        return Err(RefusalCode::MemberUnavailable.because(format!("{} {unfit}", member.nickname)));
    }
    let picks = [
        Pick::back(MenuId::BattleMoveMenu),
        Pick::entry(MenuId::BattleActionMenu, "pokemon").optional(),
        party_slot(slot).subject(),
        Pick::new(MenuId::PartyActionMenu, What::Entry(vec!["shift".into(), "send-out".into()]))
            .optional(),
    ];
    // Where the one that is out is trapped. A menu that the game opened cannot be left.
    let chosen = d.menu().is_some_and(|menu| menu.menu_id != MenuId::PartyMenu);
    let back = chosen.then(|| Pick::back(MenuId::PartyMenu));
    Ok(MenuScript::new(picks.into_iter().chain(back), Proof::Switched))
}

pub fn flee(d: &Driver) -> Result<MenuScript, Refusal> {
    if commanding(d, &[])?.kind == BattleKind::Trainer {
        return Err(RefusalCode::CannotFlee.because("a trainer's battle cannot be fled"));
    }
    let picks = [
        Pick::back(MenuId::BattleMoveMenu),
        Pick::entry(MenuId::BattleActionMenu, "run").subject(),
    ];
    Ok(MenuScript::new(picks, Proof::Fled))
}

/// `chosen` is the move to forget for a TM or HM, and for another item the move to use it on.
pub fn use_item(
    d: &Driver,
    name: &str,
    slot: Option<usize>,
    chosen: Option<&str>,
) -> Result<MenuScript, Refusal> {
    let menu = d.menu().map(|menu| menu.menu_id);
    let mut picks = if d.battle().is_some() {
        commanding(d, &[MenuId::Bag])?;
        vec![
            Pick::back(MenuId::BattleMoveMenu),
            Pick::entry(MenuId::BattleActionMenu, "bag").optional(),
        ]
    } else if d.scene.control == Control::Free
        || matches!(menu, Some(MenuId::StartMenu | MenuId::Bag))
    {
        vec![Pick::entry(MenuId::StartMenu, "bag").optional()]
    } else {
        return Err(d.refuse(RefusalCode::CommandNotAvailable, "the bag cannot be opened now"));
    };
    let item = in_bag(d, name)?;
    let user = slot.map(|slot| member(d, slot)).transpose()?;
    picks.extend(from_bag(d, &item, &["use", "open", "walk"]));
    let yes = Pick::entry(MenuId::YesNo, "yes").optional();
    picks.extend((item.pocket == "tm-hm").then(|| yes.clone()));
    picks.extend(user.as_ref().map(|user| party_slot(user.slot).optional()));
    if let Some(chosen) = chosen {
        let user = user.as_ref().ok_or_else(|| {
            RefusalCode::MemberUnavailable
                .because("a move goes with the slot of the member that knows it")
        })?;
        let index = find(&user.moves, chosen, |known| [&known.id, &known.name])
            .and_then(|found| user.moves.iter().position(|known| known == found))
            .ok_or_else(|| {
                RefusalCode::MoveNotKnown
                    .because(format!("{} does not know {chosen:?}", user.nickname))
            })?;
        if item.teaches.is_some() && HMS.contains(&user.moves[index].id.as_str()) {
            let reason =
                format!("{} is an HM's move, which cannot be forgotten", user.moves[index].name);
            return Err(RefusalCode::CommandNotAvailable.because(reason));
        }
        picks.extend([yes, Pick::new(MenuId::MoveList, What::Nth(index)).optional()]);
    }
    picks.extend([MenuId::Bag, MenuId::Bag, MenuId::StartMenu].map(Pick::back));
    let proof = match (item.teaches, user) {
        (Some(taught), Some(user)) if user.moves.iter().all(|known| known.id != taught.id) => {
            Proof::Knows(user.slot, taught.id)
        }
        _ => Proof::Used { count: (!item.reusable).then(|| held(d, &item.id)), item: item.id },
    };
    Ok(MenuScript::new(picks, proof))
}

/// The item of this name, or the TM or HM for this move.
pub fn in_bag(d: &Driver, name: &str) -> Result<Item, Refusal> {
    let items = d.game.bag(&d.pad.memory()).map(|bag| bag.items).unwrap_or_default();
    let by_move: fn(&Item) -> [&str; 2] =
        |item| item.teaches.as_ref().map_or(["", ""], |it| [&it.id, &it.name]);
    let item =
        find(&items, name, |item| [&item.id, &item.name]).or_else(|| find(&items, name, by_move));
    item.cloned()
        .ok_or_else(|| RefusalCode::ItemNotInBag.because(format!("the bag holds no {name:?}")))
}

/// From the open bag to an item, and the first of these commands that it has.
pub fn from_bag(d: &Driver, item: &Item, verbs: &[&str]) -> Vec<Pick> {
    let command = |verbs: &[&str]| {
        Pick::new(
            MenuId::ItemActionMenu,
            What::Entry(verbs.iter().map(|&verb| verb.to_owned()).collect()),
        )
    };
    let listed = d.menu().is_some_and(|menu| menu.entry(&item.id).is_some());
    let mut picks = Vec::new();
    if let Some(container) = d.game.container(&d.pad.memory(), item.pocket).filter(|_| !listed) {
        picks.extend([Pick::new(MenuId::Bag, What::Item(container)), command(&["open", "use"])]);
    }
    picks.extend([Pick::new(MenuId::Bag, What::Item(item.id.clone())).subject(), command(verbs)]);
    picks
}

/// Out of whichever of the field's menus are still open.
pub fn leaving() -> [Pick; 4] {
    [MenuId::PartyMenu, MenuId::Bag, MenuId::Bag, MenuId::StartMenu].map(Pick::back)
}

pub fn shop(d: &Driver) -> Result<Menu, Refusal> {
    let menu = d.menu().filter(|menu| matches!(menu.menu_id, MenuId::ShopMenu | MenuId::ShopList));
    menu.ok_or_else(|| d.refuse(RefusalCode::ShopNotOpen, "no shop's menu is open"))
}

pub fn buy(d: &Driver, name: &str, quantity: u16) -> Result<MenuScript, Refusal> {
    let menu = shop(d)?;
    if menu.menu_id == MenuId::ShopList {
        let ware = menu.entry(name).filter(|ware| ware.id != "cancel").ok_or_else(|| {
            RefusalCode::ItemNotSold
                .because(format!("this shop has no {name:?}; it lists {}", ids(&menu)))
        })?;
        if let Some((cost, money)) = shortfall(d, ware, quantity) {
            let reason =
                format!("{quantity} × {} costs {cost}, and the player has {money}", ware.label);
            return Err(RefusalCode::NotEnoughMoney.because(reason));
        }
    }
    let picks = [
        Pick::entry(MenuId::ShopMenu, "buy").optional(),
        Pick::new(MenuId::ShopList, What::Ware(name.to_owned(), quantity)).subject(),
        Pick::new(MenuId::Quantity, What::Amount(quantity)),
        Pick::entry(MenuId::YesNo, "yes"),
    ];
    Ok(MenuScript::new(picks, Proof::Gained { item: name.to_owned(), count: held(d, name) }))
}

/// The battle, if it waits for a command, or on one of the menus in `also`.
fn commanding(d: &Driver, also: &[MenuId]) -> Result<Battle, Refusal> {
    let battle = d.battle().ok_or_else(|| {
        d.refuse(RefusalCode::BattleNotActive, "there is no battle to give orders in")
    })?;
    match d.menu() {
        Some(menu)
            if matches!(menu.menu_id, MenuId::BattleActionMenu | MenuId::BattleMoveMenu)
                || also.contains(&menu.menu_id) =>
        {
            Ok(battle)
        }
        Some(menu) => Err(RefusalCode::CommandNotAvailable
            .because(format!("another choice comes first: {}", ids(&menu)))),
        None => Err(RefusalCode::CommandNotAvailable
            .because("the battle takes no order until advance_dialog has read its text")),
    }
}

pub fn member(d: &Driver, slot: usize) -> Result<Member, Refusal> {
    let members = d.game.party(&d.pad.memory()).map(|party| party.members).unwrap_or_default();
    let member = members.into_iter().find(|member| member.slot == slot);
    member.ok_or_else(|| {
        RefusalCode::MemberUnavailable.because(format!("nobody is in party slot {slot}"))
    })
}

pub fn party_slot(slot: usize) -> Pick {
    Pick::entry(MenuId::PartyMenu, &format!("party-slot-{slot}"))
}
