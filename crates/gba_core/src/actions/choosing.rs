//! `select_menu_entry`: steering a cursor, checked press by press.

use super::driver::{Driver, Ending, STEADY_FRAMES};
use super::pad::Step;
use super::report::{Refusal, RefusalCode, Selection, Stop};
use crate::buttons::Buttons;
use crate::games::menu::{Entry, Layout, Menu};
use crate::games::scene::Dialog;

/// How long a menu may take no input while it redraws or scrolls.
const REDRAW_FRAMES: u32 = 40;

pub fn select_menu_entry(d: &mut Driver, name: &str) -> Result<Ending, Refusal> {
    if d.keyboard().is_some() {
        return Err(RefusalCode::MenuNotNavigable
            .because("this is the naming keyboard, which takes enter_text"));
    }
    let menu = d.menu().ok_or_else(|| d.refuse(RefusalCode::MenuNotOpen, "no menu is open"))?;
    let entry = menu.entry(name).ok_or_else(|| {
        RefusalCode::MenuEntryNotFound
            .because(format!("this menu has no {name:?}; it has {}", ids(&menu)))
    })?;

    let outcome = choose(d, &menu, entry);
    d.facts.selection = Some(selection(&menu, entry, outcome.is_ok()));
    if let Ok(prompt) = &outcome {
        d.settle(prompt.as_ref());
    }
    let stop = d.close(outcome.map(|_| Stop::Selected));
    Ok(Ending { stop, completed: stop == Stop::Selected })
}

pub fn ids(menu: &Menu) -> String {
    menu.entries.iter().map(|entry| entry.id.as_str()).collect::<Vec<_>>().join(", ")
}

pub fn selection(menu: &Menu, entry: &Entry, confirmed: bool) -> Selection {
    Selection {
        menu_id: menu.menu_id,
        entry_id: entry.id.clone(),
        label: entry.label.clone(),
        confirmed,
    }
}

/// Moves the cursor to `entry` and presses its button. `Ok` means that the game took the press,
/// and holds the box that was up at that moment.
pub fn choose(d: &mut Driver, menu: &Menu, entry: &Entry) -> Step<Option<Dialog>> {
    // The menu may have opened on the very frame on which this action began.
    d.wait(STEADY_FRAMES, |d| d.steady >= STEADY_FRAMES)?;
    let mut visited = Vec::new();
    loop {
        let now = current(d, menu)?;
        let Some(target) = entry.cell.filter(|&cell| cell != now.cell) else {
            let prompt = d.dialog();
            let taken = d.press(entry.button, |d| d.menu().as_ref() != Some(&now))?;
            return if taken { Ok(prompt) } else { Err(Stop::InputNotRegistered) };
        };
        let moved = |d: &Driver| d.menu().is_none_or(|menu| menu.cell != now.cell);
        if visited.contains(&now.cell) || !d.press(toward(&now, target), moved)? {
            return Err(Stop::CursorStalled);
        }
        visited.push(now.cell);
    }
}

/// `menu` as it is now.
fn current(d: &mut Driver, menu: &Menu) -> Step<Menu> {
    d.wait(REDRAW_FRAMES, |d| d.scene.input_ready())?;
    let same = |now: &Menu| {
        now.menu_id == menu.menu_id
            && now.entries.iter().map(|e| &e.id).eq(menu.entries.iter().map(|e| &e.id))
    };
    d.menu().filter(same).ok_or(Stop::MenuClosed)
}

/// A direction that brings the cursor nearer, by way of an entry if one does: grids have gaps.
fn toward(menu: &Menu, to: usize) -> Buttons {
    let (Layout::Grid(columns), from) = (menu.layout, menu.cell) else { return Buttons::RIGHT };
    let ways = [
        (to / columns < from / columns, Buttons::UP, from.wrapping_sub(columns)),
        (to % columns < from % columns, Buttons::LEFT, from.wrapping_sub(1)),
        (to / columns > from / columns, Buttons::DOWN, from + columns),
        (to % columns > from % columns, Buttons::RIGHT, from + 1),
    ];
    let is_gap = |cell| menu.entries.iter().all(|entry| entry.cell != Some(cell));
    let nearer = ways.into_iter().filter(|way| way.0);
    nearer.min_by_key(|way| is_gap(way.2)).map_or(Buttons::NONE, |way| way.1)
}
