//! The actions that work through the field's menus, each checked and planned before a frame runs.

use super::driver::Driver;
use super::orders::{from_bag, in_bag, leaving, member, party_slot, shop};
use super::report::{Refusal, RefusalCode};
use super::script::{MenuScript, Pick, Proof, What, held};
use crate::games::ids::find;
use crate::games::map::FieldMoves;
use crate::games::menu::MenuId;
use crate::games::scene::Control;
use crate::games::team::{Condition, Storage};

const PARTY: usize = 6;
/// The places of WITHDRAW and DEPOSIT in the storage system's menu.
const WITHDRAW: usize = 0;
const DEPOSIT: usize = 1;

pub fn sell(d: &Driver, name: &str, quantity: u16) -> Result<MenuScript, Refusal> {
    shop(d)?;
    let item = in_bag(d, name)?;
    let count = held(d, &item.id);
    if count < quantity {
        return Err(
            RefusalCode::ItemNotInBag.because(format!("the bag holds only {count} {}", item.name))
        );
    }
    let mut picks = vec![Pick::back(MenuId::ShopList), Pick::entry(MenuId::ShopMenu, "sell")];
    picks.extend(
        d.game
            .container(&d.pad.memory(), item.pocket)
            .map(|it| Pick::new(MenuId::Bag, What::Item(it))),
    );
    picks.extend([
        Pick::new(MenuId::Bag, What::Item(item.id.clone())).subject(),
        Pick::new(MenuId::Quantity, What::Amount(quantity)).optional(),
        Pick::entry(MenuId::YesNo, "yes").optional(),
    ]);
    picks.extend(leaving());
    Ok(MenuScript::new(picks, Proof::Sold { item: item.id, count }))
}

pub fn fly_to(d: &Driver, name: &str) -> Result<MenuScript, Refusal> {
    let start = start_menu(d, "pokemon")?;
    let (m, atlas) = (d.pad.memory(), d.atlas());
    let members = d.game.party(&m).map(|party| party.members).unwrap_or_default();
    let flier = members.iter().find(|member| member.moves.iter().any(|known| known.id == "fly"));
    let unavailable = |reason| RefusalCode::FieldMoveUnavailable.because(reason);
    let flier = flier.ok_or_else(|| unavailable("nobody in the party knows Fly"))?;
    if !d.game.field_moves(&m).contains(FieldMoves::FLY) {
        return Err(unavailable("Fly takes a badge that you do not have"));
    }
    if d.player()
        .and_then(|player| atlas.map(player.map))
        .is_some_and(|map| map.indoors || map.underwater)
    {
        return Err(unavailable("Fly works only under the open sky"));
    }
    let landings = d.game.landings(&m);
    let place = find(&landings, name, |entry| [&entry.id, &entry.label]).ok_or_else(|| {
        let names: Vec<_> = landings.iter().map(|entry| entry.label.as_str()).collect();
        RefusalCode::PlaceUnknown
            .because(format!("Fly does not go to {name:?}; it goes to {}", names.join(", ")))
    })?;
    let picks = [
        start,
        party_slot(flier.slot),
        Pick::entry(MenuId::PartyActionMenu, "fly"),
        Pick::entry(MenuId::FlyMap, &place.id).subject().optional(),
        Pick::back(MenuId::FlyMap),
    ];
    Ok(MenuScript::new(picks.into_iter().chain(leaving()), Proof::Chosen))
}

/// What follows greeting a nurse.
pub fn heal() -> MenuScript {
    // The list is FireRed's first visit, where the answers are not a plain yes and no.
    let picks = [Pick::entry(MenuId::YesNo, "yes"), Pick::new(MenuId::Choice, What::Nth(0))];
    MenuScript::new(picks.map(Pick::optional), Proof::Healed)
}

/// What follows facing the water.
pub fn fish(d: &Driver, name: &str) -> Result<MenuScript, Refusal> {
    let rod = in_bag(d, name)?;
    if !rod.id.ends_with("-rod") {
        return Err(RefusalCode::ItemNotInBag.because(format!("{} is not a rod", rod.name)));
    }
    let mut picks = vec![start_menu(d, "bag")?];
    picks.extend(from_bag(d, &rod, &["use"]));
    picks.extend(leaving());
    Ok(MenuScript::new(picks, Proof::Cast))
}

pub fn swap_members(d: &Driver, slot: usize, other: usize) -> Result<MenuScript, Refusal> {
    let start = start_menu(d, "pokemon")?;
    let (first, _) = (member(d, slot)?, member(d, other)?);
    if slot == other {
        return Err(RefusalCode::MemberUnavailable
            .because(format!("{} is in slot {slot} already", first.nickname)));
    }
    let picks = [
        start,
        party_slot(slot).subject(),
        Pick::entry(MenuId::PartyActionMenu, "switch"),
        party_slot(other),
    ];
    Ok(MenuScript::new(picks.into_iter().chain(leaving()), Proof::Placed(other, Box::new(first))))
}

pub fn give_item(d: &Driver, name: &str, slot: usize) -> Result<MenuScript, Refusal> {
    let mut picks = vec![start_menu(d, "bag")?];
    let (item, holder) = (in_bag(d, name)?, member(d, slot)?);
    if holder.is_egg {
        return Err(RefusalCode::MemberUnavailable.because("an egg holds nothing"));
    }
    if item.pocket == "key-items" || item.id.starts_with("hm") {
        return Err(
            RefusalCode::CommandNotAvailable.because(format!("{} cannot be held", item.name))
        );
    }
    picks.extend(from_bag(d, &item, &["give"]));
    picks.extend([party_slot(slot), Pick::entry(MenuId::YesNo, "yes")].map(Pick::optional));
    picks.extend(leaving());
    Ok(MenuScript::new(picks, Proof::Holds(slot, item.name)))
}

/// What follows switching on a PC.
pub fn deposit(d: &Driver, slot: usize) -> Result<MenuScript, Refusal> {
    let (leaver, storage) = (member(d, slot)?, storage(d)?);
    let members = d.game.party(&d.pad.memory()).map(|party| party.members).unwrap_or_default();
    if members.iter().all(|it| it.slot == slot || it.is_egg || it.status == Condition::Fainted) {
        let reason = format!("{} is the last who can fight", leaver.nickname);
        return Err(RefusalCode::MemberUnavailable.because(reason));
    }
    let room = |index: &u8| {
        storage.stored.iter().filter(|it| it.r#box == *index).count() < storage.slots.into()
    };
    let index = (0..storage.boxes).find(room);
    let index =
        index.ok_or_else(|| RefusalCode::CommandNotAvailable.because("every box is full"))?;
    let mut picks = vec![
        Pick::entry(MenuId::Storage, &format!("party-slot-{slot}")).subject(),
        Pick::new(MenuId::Choice, What::Nth(0)),
    ];
    picks.push(Pick::new(MenuId::Storage, What::Box(index)));
    picks.push(Pick::entry(MenuId::Storage, "confirm"));
    Ok(at_computer(DEPOSIT, picks, members.len() - 1))
}

/// What follows switching on a PC.
pub fn withdraw(d: &Driver, name: &str) -> Result<MenuScript, Refusal> {
    let storage = storage(d)?;
    let wanted = find(&storage.stored, name, |it| [&it.nickname, &it.nickname])
        .or_else(|| find(&storage.stored, name, |it| [&it.species_slug, &it.species]));
    let wanted = wanted.ok_or_else(|| {
        RefusalCode::MemberUnavailable.because(format!("the boxes hold no {name:?}"))
    })?;
    let members = d.game.party(&d.pad.memory()).map_or(0, |party| party.members.len());
    if members == PARTY {
        return Err(RefusalCode::CommandNotAvailable.because("the party is full"));
    }
    let mut picks = Vec::new();
    if wanted.r#box != storage.open {
        picks.push(Pick::entry(MenuId::Storage, "change-box"));
        picks.push(Pick::new(MenuId::Storage, What::Box(wanted.r#box)));
        picks.push(Pick::entry(MenuId::Storage, "into-the-box"));
    }
    picks.push(Pick::entry(MenuId::Storage, &format!("box-slot-{}", wanted.slot)).subject());
    picks.push(Pick::new(MenuId::Choice, What::Nth(0)));
    Ok(at_computer(WITHDRAW, picks, members + 1))
}

/// The values are for text speed, battle scene and battle style.
pub fn set_options(d: &Driver, values: [&Option<String>; 3]) -> Result<MenuScript, Refusal> {
    let mut picks = vec![start_menu(d, "option")?];
    for (id, value) in ["text-speed", "battle-scene", "battle-style"].into_iter().zip(values) {
        picks.extend(
            value.clone().map(|value| Pick::new(MenuId::Options, What::Setting(id, value))),
        );
    }
    picks.extend([Pick::new(MenuId::Options, What::Back), Pick::back(MenuId::StartMenu)]);
    Ok(MenuScript::new(picks, Proof::Read))
}

fn storage(d: &Driver) -> Result<Storage, Refusal> {
    d.game
        .storage(&d.pad.memory())
        .ok_or_else(|| RefusalCode::CommandNotAvailable.because("this game has no boxes"))
}

fn at_computer(task: usize, picks: Vec<Pick>, party: usize) -> MenuScript {
    let opening = [0, task].map(|entry| Pick::new(MenuId::Choice, What::Nth(entry)));
    let closing = [MenuId::Storage, MenuId::YesNo, MenuId::Choice, MenuId::Choice].map(Pick::back);
    MenuScript::new(opening.into_iter().chain(picks).chain(closing), Proof::Party(party))
}

fn start_menu(d: &Driver, entry: &str) -> Result<Pick, Refusal> {
    let open = d.menu().is_some_and(|menu| menu.menu_id == MenuId::StartMenu);
    if d.scene.control != Control::Free && !open {
        return Err(
            d.refuse(RefusalCode::CommandNotAvailable, "the start menu cannot be opened now")
        );
    }
    Ok(Pick::entry(MenuId::StartMenu, entry))
}
