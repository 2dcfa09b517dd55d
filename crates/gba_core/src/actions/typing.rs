//! `enter_text`: typing a name, checked press by press.

use super::driver::{Driver, Ending};
use super::pad::Step;
use super::report::{Refusal, RefusalCode, Stop, Typing};
use crate::buttons::Buttons;
use crate::games::menu::{Keyboard, OK_ROW};
use crate::games::scene::Control;

/// How long the keyboard may ignore input: while it swaps pages, fades in or fades out.
const DEAF_FRAMES: u32 = 120;

pub fn enter_text(d: &mut Driver, text: &str, submit: bool) -> Result<Ending, Refusal> {
    let keyboard = d.keyboard().ok_or_else(|| {
        d.refuse(RefusalCode::NamingScreenNotOpen, "the naming keyboard is not up")
    })?;
    if let Some(letter) = text.chars().find(|&letter| key(letter, &keyboard).is_none()) {
        return Err(RefusalCode::EnterTextUnsupportedCharacter
            .because(format!("the keyboard has no key for {letter:?}")));
    }
    if text.chars().count() > keyboard.capacity {
        return Err(RefusalCode::EnterTextTooLong
            .because(format!("this name holds {} characters at most", keyboard.capacity)));
    }
    let mut typed = keyboard.typed;
    let outcome = type_out(d, text, &mut typed)
        .and_then(|()| if submit { confirm(d) } else { Ok(Stop::Typed) });
    let stop = d.close(outcome);
    let typed = d.keyboard().map_or(typed, |keyboard| keyboard.typed);
    d.facts.typing = Some(Typing { typed, confirmed: stop == Stop::Confirmed });
    Ok(Ending { stop, completed: matches!(stop, Stop::Confirmed | Stop::Typed) })
}

/// The page, column and row of a letter, on the nearest page that has it.
fn key(letter: char, keyboard: &Keyboard) -> Option<(usize, usize, usize)> {
    let count = keyboard.pages.len();
    let pages = (0..count).map(|ahead| (keyboard.page + ahead) % count);
    pages.filter(|_| letter != '_').find_map(|page| {
        let mut rows = keyboard.pages[page].rows.iter().enumerate();
        rows.find_map(|(row, keys)| Some((page, keys.chars().position(|key| key == letter)?, row)))
    })
}

fn ready(d: &mut Driver) -> Step<Keyboard> {
    d.wait(DEAF_FRAMES, |d| d.scene.control == Control::Choice || d.keyboard().is_none())?;
    d.keyboard().ok_or(Stop::ScreenClosed)
}

/// Presses `button` until the keyboard changes, and gives what it then shows.
fn press(d: &mut Driver, button: Buttons, before: &Keyboard) -> Step<Keyboard> {
    let taken =
        |d: &Driver| d.scene.control != Control::Choice || d.keyboard().as_ref() != Some(before);
    d.press(button, taken)?;
    let after = ready(d)?;
    if after == *before { Err(Stop::InputNotRegistered) } else { Ok(after) }
}

fn type_out(d: &mut Driver, text: &str, typed: &mut String) -> Step {
    let mut keyboard = ready(d)?;
    while keyboard.typed != text {
        let next = text.strip_prefix(&keyboard.typed).and_then(|rest| rest.chars().next());
        let button = match next.and_then(|letter| key(letter, &keyboard)) {
            None => Buttons::B,
            Some((page, _, _)) if page != keyboard.page => Buttons::SELECT,
            Some((_, column, row)) => toward(&keyboard, column, row),
        };
        let after = press(d, button, &keyboard)?;
        let mut expected = keyboard.typed;
        match button {
            Buttons::A => expected.extend(next),
            Buttons::B => drop(expected.pop()),
            _ => {}
        }
        typed.clone_from(&after.typed);
        if after.typed != expected {
            return Err(Stop::InputNotRegistered);
        }
        keyboard = after;
    }
    Ok(())
}

/// The next press on the way to a key of the current page, or A on it. Rows never wrap.
fn toward(keyboard: &Keyboard, column: usize, row: usize) -> Buttons {
    let page = &keyboard.pages[keyboard.page];
    let ring = page.columns() + 1;
    if keyboard.column != column {
        let rightward = (column + ring - keyboard.column % ring) % ring;
        let right = if page.wraps { rightward <= ring / 2 } else { column > keyboard.column };
        return if right { Buttons::RIGHT } else { Buttons::LEFT };
    }
    match row.cmp(&keyboard.row) {
        std::cmp::Ordering::Less => Buttons::UP,
        std::cmp::Ordering::Greater => Buttons::DOWN,
        std::cmp::Ordering::Equal => Buttons::A,
    }
}

fn confirm(d: &mut Driver) -> Step<Stop> {
    let on_ok =
        |keys: &Keyboard| (keys.column, keys.row) == (keys.pages[keys.page].columns(), OK_ROW);
    let keyboard = ready(d)?;
    if !on_ok(&keyboard) && !on_ok(&press(d, Buttons::START, &keyboard)?) {
        return Err(Stop::InputNotRegistered);
    }
    if !d.press(Buttons::A, |d| d.scene.control != Control::Choice || d.keyboard().is_none())? {
        return Err(Stop::InputNotRegistered);
    }
    d.settle(None);
    Ok(Stop::Confirmed)
}
