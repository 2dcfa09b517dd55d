//! The actions that work through menus, each checked and planned before a frame runs.

use super::choosing::ids;
use super::driver::Driver;
use super::report::{Refusal, RefusalCode};
use super::script::{MenuScript, Pick, Proof, What, held, shortfall};
use crate::games::ids::{find, slug};
use crate::games::menu::MenuId;
use crate::games::scene::Control;
use crate::games::team::{Battle, BattleKind, Condition, Member};

pub fn use_move(d: &Driver, name: &str, target: Option<&str>) -> Result<MenuScript, Refusal> {
    let battle = commanding(d, &[])?;
    let fight = Pick::entry(MenuId::BattleActionMenu, "fight");
    let known = find(&battle.moves, name, |known| [&known.id, &known.name]);
    if battle.moves.iter().all(|known| known.pp == 0)
        && (known.is_some() || slug(name) == "struggle")
    {
        return Ok(MenuScript::new(
            [Pick::back(MenuId::BattleMoveMenu), fight.subject()],
            Proof::Moved,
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
        Pick::entry(MenuId::BattleMoveMenu, &known.id).subject(),
        Pick::new(MenuId::BattleTargetMenu, aim).optional(),
    ];
    Ok(MenuScript::new(picks, Proof::Moved))
}

pub fn switch_to(d: &Driver, slot: usize) -> Result<MenuScript, Refusal> {
    let battle = commanding(d, &[MenuId::PartyMenu])?;
    let member = member(d, slot)?;
    let unfit = match member.status {
        _ if member.is_egg => Some("is an egg"),
        Condition::Fainted => Some("has fainted"),
        _ if battle.active_party_slot == Some(slot) => Some("is already in the battle"),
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
    Ok(MenuScript::new(picks, Proof::Switched))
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

pub fn use_item(d: &Driver, name: &str, slot: Option<usize>) -> Result<MenuScript, Refusal> {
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
    let items = d.game.bag(&d.pad.memory()).map(|bag| bag.items).unwrap_or_default();
    let item = find(&items, name, |item| [&item.id, &item.name]);
    let item = item
        .ok_or_else(|| RefusalCode::ItemNotInBag.because(format!("the bag holds no {name:?}")))?;
    let verbs = ["use", "open", "walk"].map(String::from);
    let using = Pick::new(MenuId::ItemActionMenu, What::Entry(verbs.into()));
    let listed = d.menu().is_some_and(|menu| menu.entry(&item.id).is_some());
    if let Some(container) = d.game.container(&d.pad.memory(), item.pocket).filter(|_| !listed) {
        picks.extend([Pick::new(MenuId::Bag, What::Item(container)), using.clone()]);
    }
    picks.extend([Pick::new(MenuId::Bag, What::Item(item.id.clone())).subject(), using]);
    if item.pocket == "tm-hm" {
        picks.push(Pick::entry(MenuId::YesNo, "yes").optional());
    }
    if let Some(slot) = slot {
        picks.push(party_slot(member(d, slot)?.slot).optional());
    }

    picks.extend([MenuId::Bag, MenuId::Bag, MenuId::StartMenu].map(Pick::back));
    let count = (!item.reusable).then(|| held(d, &item.id));
    Ok(MenuScript::new(picks, Proof::Used { item: item.id.clone(), count }))
}

pub fn buy(d: &Driver, name: &str, quantity: u16) -> Result<MenuScript, Refusal> {
    let menu = d.menu().filter(|menu| matches!(menu.menu_id, MenuId::ShopMenu | MenuId::ShopList));
    let menu = menu.ok_or_else(|| d.refuse(RefusalCode::ShopNotOpen, "no shop's menu is open"))?;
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

fn member(d: &Driver, slot: usize) -> Result<Member, Refusal> {
    let members = d.game.party(&d.pad.memory()).map(|party| party.members).unwrap_or_default();
    let member = members.into_iter().find(|member| member.slot == slot);
    member.ok_or_else(|| {
        RefusalCode::MemberUnavailable.because(format!("nobody is in party slot {slot}"))
    })
}

fn party_slot(slot: usize) -> Pick {
    Pick::entry(MenuId::PartyMenu, &format!("party-slot-{slot}"))
}
