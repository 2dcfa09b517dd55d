//! The text box: which window it is, what it says, and whether its printer waits.

use super::Snapshot;
use super::engines::rs::Printer;
use super::roles::{Role, Screen};
use super::text::{END, NEW_BOX, NEW_LINE, SCROLL, Token, UNREADABLE, tidy, tokens};
use super::windows::Window;
use crate::editions::Language;
use crate::games::scene::{Control, Dialog};

const PRINTER_SIZE: u32 = 0x24;
const ACTIVE: u32 = 0x1B;
const FIELD_TEXT_SIZE: u32 = 1000;
/// `gDisplayedStringBattle` has 300 bytes, and Brock's speech runs past them.
const BATTLE_TEXT_SIZE: u32 = 512;
/// In bytes, with the lines that have scrolled away.
const LONGEST_BOX: u32 = 240;
const A_OR_B: u16 = 3;

// `TextPrinter.state`
const PRINTS: u8 = 0;
const WAITS: std::ops::RangeInclusive<u8> = 1..=3;
const SCROLLS: u8 = 4;

/// The text box on screen.
#[derive(Clone, Copy)]
pub struct TextBox<'a> {
    pub window: Window<'a>,
    /// The address of its `TextPrinter`.
    pub printer: u32,
    pub active: bool,
}

impl<'a> Snapshot<'a> {
    /// The window being typed into or, failing that, a box with text along the bottom of the screen.
    pub fn text_box(&self) -> Option<TextBox<'a>> {
        // The guide at the start of FireRed types into several windows at once, as one page.
        if self.runs(Role::Page) || self.runs(Role::TurningPage) {
            return None;
        }
        if !self.engine.has_windows {
            return self.tiled_text_box();
        }
        let shape = match self.screen {
            Some(Screen::Storage) => (17, 2),
            Some(Screen::Pokenav) => (12, 4),
            _ => (15, 4),
        };
        let mut finished = None;
        for window in self.windows() {
            let printer = self.at.printers + PRINTER_SIZE * u32::from(window.id);
            let text_box = TextBox { window, printer, active: self.m.u8(printer + ACTIVE) != 0 };
            let shaped = (window.top, window.rows) == shape;
            // A show that is cut short leaves its printer on, in a box that it has wiped.
            if text_box.active && (self.screen.is_some() || !window.is_blank()) {
                return Some(text_box);
            }
            if finished.is_none() && shaped && window.columns > 14 && !window.is_blank() {
                finished = Some(text_box);
            }
        }
        finished
    }

    pub fn any_printer_active(&self) -> bool {
        if !self.engine.has_windows {
            return self.tiled_text_box().is_some_and(|text_box| text_box.active);
        }
        self.windows().any(|window| {
            self.m.u8(self.at.printers + PRINTER_SIZE * u32::from(window.id) + ACTIVE) != 0
        })
    }

    /// What an active printer does with a button.
    pub fn printer_control(&self, text_box: &TextBox) -> Control {
        if !self.engine.has_windows {
            return self.tiled_control(Printer(text_box.printer));
        }
        let field = |offset| self.m.u8(text_box.printer + offset);
        let flags = self.m.u8(self.at.text_flags);
        let (may_hurry, scrolls_itself) = (flags & 1 != 0, flags & 4 != 0);
        let hurried = field(0x14) & 0x10 != 0 && self.m.u16(self.at.main + 0x2C) & A_OR_B != 0;
        // A press is only read between letters, and takes two frames to arrive.
        let between_letters = field(0x1C) == PRINTS && field(0x1D) > 0 && field(0x1E) >= 2;
        match field(0x1C) {
            state if WAITS.contains(&state) && !scrolls_itself => Control::Waiting,
            _ if may_hurry
                && !hurried
                && between_letters
                && self.typed(text_box).is_some_and(|text| text.printing) =>
            {
                Control::Slow
            }
            _ => Control::Busy,
        }
    }

    pub fn box_text(&self, text_box: &TextBox) -> Option<Dialog> {
        let typed: Vec<_> = match (self.engine.has_windows, text_box.active) {
            (true, true) => return self.typed(text_box),
            (false, true) => return self.tiled_text(Printer(text_box.printer)),
            (true, false) => self.typed(text_box).into_iter().collect(),
            (false, false) => {
                self.tiled_printers().into_iter().filter_map(|it| self.tiled_text(it)).collect()
            }
        };
        // A finished printer's string may have been overwritten, or the box filled in at once.
        let mut lines = self.fonts().lines(&text_box.window);
        if lines.is_empty() {
            // An angler's dots are no text, and outlast the wait by a frame.
            if self.runs(Role::Fishing) {
                return None;
            }
            lines.push(UNREADABLE.to_owned());
        }
        // The string is exact where pixels are not: in icons, dots, and O against 0.
        let seen = spelling(&lines);
        let agrees = |typed: &Dialog| {
            let (typed, mut seen) = (spelling(&typed.lines), seen.chars().peekable());
            let unseen = typed.chars().filter(|letter| seen.next_if_eq(letter).is_none()).count();
            seen.peek().is_none() && unseen <= typed.len() / 4
        };
        typed.into_iter().find(agrees).or(Some(Dialog { lines, ..Dialog::default() }))
    }

    /// The box that the printer is in, read from its string.
    fn typed(&self, text_box: &TextBox) -> Option<Dialog> {
        let (next, state) = (self.m.pointer(text_box.printer)?, self.m.u8(text_box.printer + 0x1C));
        // A printer that waits or has finished is past the code that stopped it, and still in that box.
        let stopped = !text_box.active || WAITS.contains(&state);
        let at = next - u32::from(stopped);
        let buffers =
            [(self.at.field_text, FIELD_TEXT_SIZE), (self.at.battle_text, BATTLE_TEXT_SIZE)];
        let Some((floor, size)) =
            buffers.into_iter().find(|&(start, size)| (start..start + size).contains(&at))
        else {
            return self.typed_from_elsewhere(text_box, next, stopped);
        };
        let start = (floor..at)
            .rev()
            .find(|&before| matches!(self.m.u8(before), END | NEW_BOX))
            .map_or(floor, |end| end + 1);
        let bytes = self.m.bytes(start, (floor + size - start) as usize)?;
        let mut dialog = current_box(bytes, (at - start) as usize, self.game.language)?;
        dialog.printing = !stopped && (dialog.printing || state == SCROLLS);
        Some(dialog)
    }

    /// Nothing marks where a string outside the two text buffers begins. It begins where its text
    /// agrees with the pixels; failing that, what is printed of it is read from them.
    fn typed_from_elsewhere(&self, text_box: &TextBox, next: u32, stopped: bool) -> Option<Dialog> {
        let mut lines = self.fonts().lines(&text_box.window);
        let at = next - u32::from(stopped);
        let ends = |&before: &u32| matches!(self.m.u8(before), END | NEW_BOX);
        let farthest = at.saturating_sub(LONGEST_BOX);
        let floor = (farthest..at).rev().find(ends).map_or(farthest, |end| end + 1);
        let seen = spelling(&lines);
        let printed_from = |start: u32| {
            let printed = self.m.bytes(start, (at - start) as usize).unwrap_or_default();
            current_box(printed, printed.len(), self.game.language)
                .map_or(Vec::new(), |it| it.lines)
        };
        let agrees = |&start: &u32| spelling(&printed_from(start)) == seen;
        // Ink that cannot be read is at least not nothing, if what lies before it is text at all.
        let unread = seen.is_empty()
            && !text_box.window.is_blank()
            && !printed_from(floor).concat().contains(UNREADABLE);
        if let Some(start) = if unread { Some(floor) } else { (floor..=at).find(agrees) } {
            let mut dialog =
                current_box(self.m.tail(start), (at - start) as usize, self.game.language)?;
            dialog.printing &= !stopped;
            return Some(dialog);
        }
        let last = self.m.u8(next - 1);
        let to_come = if stopped {
            Vec::new()
        } else {
            current_box(self.m.tail(next), 0, self.game.language)
                .map_or(Vec::new(), |rest| rest.lines)
        };
        let printing = !to_come.is_empty();
        let mut to_come = to_come.into_iter();
        let breaks = |code| matches!(code, NEW_LINE | SCROLL);
        if !breaks(last)
            && !breaks(self.m.u8(next))
            && let Some(line) = lines.last_mut()
        {
            let gap = if last == 0 || self.m.u8(next) == 0 { " " } else { "" };
            line.extend(to_come.next().map(|rest| format!("{gap}{rest}")));
        }
        lines.extend(to_come);
        // The top line is on its way out.
        lines.drain(..usize::from(last == SCROLL && lines.len() > 2));
        (!lines.is_empty()).then_some(Dialog { lines, printing, scrolled: true })
    }
}

/// The letters and digits of a text, as far as pixels can tell them apart.
fn spelling(lines: &[String]) -> String {
    let letters = lines.iter().flat_map(|line| line.chars()).filter(|c| c.is_alphanumeric());
    letters.map(|letter| if letter == '0' { 'O' } else { letter }).collect()
}

/// The lines that are up when a printer that has read `read` bytes next stops.
pub fn current_box(bytes: &[u8], read: usize, language: Language) -> Option<Dialog> {
    let mut dialog = Dialog { lines: vec![String::new()], ..Dialog::default() };
    for (token, end) in tokens(bytes, language) {
        match token {
            Token::Scroll | Token::NewBox if end > read => break,
            Token::NewBox => dialog = Dialog { lines: vec![String::new()], ..Dialog::default() },
            Token::Scroll => {
                dialog.lines.push(String::new());
                dialog.scrolled = dialog.lines.len() > 2;
                dialog.lines.drain(..usize::from(dialog.scrolled));
            }
            Token::NewLine => dialog.lines.push(String::new()),
            Token::Letter(letter) => {
                dialog.lines.last_mut()?.push_str(letter);
                dialog.printing = end > read;
            }
            Token::Silent => {}
        }
    }
    dialog.lines =
        dialog.lines.iter().map(|line| tidy(line)).filter(|line| !line.is_empty()).collect();
    (!dialog.lines.is_empty()).then_some(dialog)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_is_what_shows_at_the_next_stop() {
        // A, new line, B, scroll, C, new box, D
        let text = [0xBB, 0xFE, 0xBC, 0xFA, 0xBD, 0xFB, 0xBE, END];
        let shown = |read| {
            current_box(&text, read, Language::English)
                .map(|text| (text.lines.join("/"), text.printing, text.scrolled))
        };
        assert_eq!(shown(0), Some(("A/B".into(), true, false)));
        assert_eq!(shown(3), Some(("A/B".into(), false, false)));
        assert_eq!(shown(4), Some(("B/C".into(), true, true)));
        assert_eq!(shown(6), Some(("D".into(), true, false)));
        assert_eq!(current_box(&text[..6], 6, Language::English), None);
    }
}
