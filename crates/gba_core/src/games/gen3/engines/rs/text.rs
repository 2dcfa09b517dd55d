//! Windows, found by their frames in the tile map, and the three printers (`struct Window`).

use crate::games::gen3::Snapshot;
use crate::games::gen3::dialog::{TextBox, current_box};
use crate::games::gen3::roles::Role;
use crate::games::gen3::windows::Window;
use crate::games::scene::{Control, Dialog};

/// Left, top, columns and rows, in tiles.
type Area = (u32, u32, usize, usize);
const MESSAGE: Area = (2, 15, 26, 4);
const FRAME_PALETTE: u16 = 14 << 12;
const A_OR_B: u16 = 3;

// `Window.state`
const ENDED: u16 = 0;
const BETWEEN_LETTERS: u16 = 3;
const WAITS: [u16; 3] = [5, 8, 9];
const STARTS: u16 = 1;
/// `sWaitType`
const SCROLLS_ITSELF: u8 = 2;

/// The address of one.
#[derive(Clone, Copy)]
pub struct Printer(pub u32);

impl<'a> Snapshot<'a> {
    fn has_battle_text(&self) -> bool {
        self.roles(self.at.main + 4).contains(&Role::BattleText)
    }

    /// A part of the screen, on the background that text is written to.
    pub fn area(&self, (left, top, columns, rows): Area) -> Option<Window<'a>> {
        let template = self.m.pointer(self.m.pointer(self.at.menu_printer)? + 0x2C);
        let layer = if self.has_battle_text() { 0 } else { self.m.u8(template?) };
        self.window_on_layer(layer.into(), (left, top), (columns, rows))
    }

    /// The insides of the frames on screen, from the top.
    pub fn framed_windows(&self) -> Vec<Window<'a>> {
        let Some(screen) = self.area((0, 0, 30, 20)) else { return Vec::new() };
        if self.has_battle_text() {
            // The battle's menus lie further down the same background.
            let shown = self.m.u16(self.at.battle_scroll) == 0;
            return self.area(MESSAGE).filter(|_| shown).into_iter().collect();
        }
        let [frame, speech] = [self.at.frame_tile, self.at.speech_tile].map(|at| self.m.u16(at));
        let is = |(x, y), part: u16| screen.cell(x, y) == FRAME_PALETTE | frame.wrapping_add(part);
        let corners = (0..19).flat_map(|y| (0..29).map(move |x| (x, y))).filter(|&at| is(at, 0));
        let inside = |(x, y): (usize, usize)| {
            let columns = (x + 1..30).take_while(|&x| is((x, y), 1)).count();
            let rows = (y + 1..20).take_while(|&y| is((x, y), 3)).count();
            (columns * rows > 0).then_some((x as u32 + 1, y as u32 + 1, columns, rows))
        };
        let speaks = screen.cell(0, 14) & 0xFFF == speech.wrapping_add(1);
        let areas = corners.filter_map(inside).chain(speaks.then_some(MESSAGE));
        (0..).zip(areas).filter_map(|(id, area)| Some(Window { id, ..self.area(area)? })).collect()
    }

    /// Those that may have written on this screen.
    pub fn tiled_printers(&self) -> Vec<Printer> {
        if self.has_battle_text() {
            return vec![Printer(self.at.battle_printer)];
        }
        [self.at.field_printer, self.m.u32(self.at.menu_printer)].map(Printer).into()
    }

    fn state(&self, printer: Printer) -> u16 {
        self.m.u16(printer.0.wrapping_add(0x16))
    }

    pub fn tiled_text_box(&self) -> Option<TextBox<'a>> {
        let windows = self.framed_windows();
        let is_hidden = |printer: &Printer| {
            printer.0 == self.at.field_printer && self.m.u8(self.at.field_box_mode) == 0
        };
        let mut active = self.tiled_printers();
        active.retain(|printer| self.state(*printer) != ENDED && !is_hidden(printer));
        let typed_into = active.into_iter().find_map(|printer| {
            let (x, y) = (self.m.u8(printer.0 + 0x12) / 8, self.m.u16(printer.0 + 0x14) / 8);
            let window = *windows.iter().rfind(|window| window.contains(x.into(), y.into()))?;
            Some(TextBox { window, printer: printer.0, active: true })
        });
        let is_box =
            |it: &&Window| it.top >= 14 && it.rows == 4 && it.columns > 20 && !it.is_blank();
        let finished = |&window| TextBox { window, printer: 0, active: false };
        typed_into.or_else(|| windows.iter().rfind(is_box).map(finished))
    }

    pub fn tiled_control(&self, printer: Printer) -> Control {
        let state = self.state(printer);
        let hurried =
            self.m.u16(self.at.main + 0x34) != 0 && self.m.u16(self.at.main + 0x2C) & A_OR_B != 0;
        let has_time = state == BETWEEN_LETTERS && self.m.u8(printer.0 + 0x0D) > 2;
        match self.m.u8(self.at.wait_type) {
            SCROLLS_ITSELF => Control::Busy,
            _ if WAITS.contains(&state) => Control::Waiting,
            _ if has_time && !hurried && self.tiled_text(printer).is_some_and(|it| it.printing) => {
                Control::Slow
            }
            _ => Control::Busy,
        }
    }

    /// The box that the printer is in, read from its string.
    pub fn tiled_text(&self, printer: Printer) -> Option<Dialog> {
        let (text, state) = (self.m.pointer(printer.0.checked_add(0x20)?)?, self.state(printer));
        // One that waits or has finished is past the code that stopped it, and still in that box.
        let stopped = state == ENDED || WAITS.contains(&state);
        let read = usize::from(self.m.u16(printer.0 + 0x1E)).saturating_sub(stopped.into());
        let mut dialog = current_box(self.m.tail(text), read, self.game.language)?;
        dialog.printing = !stopped && (dialog.printing || state == STARTS);
        Some(dialog)
    }
}
