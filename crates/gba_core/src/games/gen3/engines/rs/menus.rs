//! The menus that the later games make of windows and lists.

use crate::buttons::Buttons;
use crate::games::gen3::Snapshot;
use crate::games::gen3::hearing::Hearing;
use crate::games::gen3::menus::Standard;
use crate::games::gen3::roles::Role;
use crate::games::gen3::text::tidy;
use crate::games::gen3::windows::Window;
use crate::games::menu::{Entry, Layout, Menu, MenuId};

/// What the outline that serves as a cursor has for its sprite while there is none.
const NO_SPRITE: u8 = 0x40;
const SPRITE_SIZE: u32 = 0x44;
const SPRITE_DATA: u32 = 0x2E;
const ROW: usize = 16;
/// In pixels, between the two columns of what can be done with an item.
const ACTION_COLUMN: usize = 48;

impl<'a> Snapshot<'a> {
    /// The tile of the first choice of `gMenu`.
    fn menu_corner(&self) -> (u32, u32) {
        (self.m.u8(self.at.menu).wrapping_add(1).into(), self.m.u8(self.at.menu + 1).into())
    }

    fn menu_frame(&self) -> Option<Window<'a>> {
        let (x, y) = self.menu_corner();
        self.framed_windows().into_iter().rfind(|window| window.contains(x, y))
    }

    /// The window of `gMenu`, while that listens. Its cursor is a sprite, which may outlive it.
    pub fn tiled_cursor_window(&self) -> Option<Window<'a>> {
        let window = self.has_cursor().then(|| self.menu_frame())??;
        matches!(self.hearing(), Some(Hearing::Menu | Hearing::Other)).then_some(window)
    }

    pub fn tiled_standard(&self, window: &Window, is_grid: bool) -> Standard {
        let field = |offset| usize::from(self.m.u8(self.at.menu + offset));
        let (x, y) = self.menu_corner();
        let (columns, width) =
            if is_grid { (field(5).max(1), 8 * field(9)) } else { (1, window.width()) };
        Standard {
            left: 8 * x.saturating_sub(window.left) as usize,
            top: 8 * y.saturating_sub(window.top) as usize,
            cursor: field(2),
            count: field(4) + 1,
            columns,
            width,
            height: ROW,
        }
    }

    pub fn tiled_bag(&self) -> Menu {
        let pocket = self.m.u8(self.at.open_pocket);
        let scroll = self.at.pocket_scrolls + 4 * u32::from(pocket);
        let cursor = usize::from(self.m.u8(scroll)) + usize::from(self.m.u8(scroll + 1));
        let items = self.pocket(pocket.into());
        let close = self.name(self.at.close_bag, 32);
        let entries = items.iter().enumerate().map(|(cell, item)| {
            let taught = self.lesson(item.item_id, &[]).map(|(it, _)| format!("{}, ", it.name));
            Entry::at(cell, &item.name).with_detail(format!(
                "{}×{}",
                taught.unwrap_or_default(),
                item.count
            ))
        });
        let entries = entries.chain([Entry::at(items.len(), tidy(&close)).with_id("cancel")]);
        let description = self.area((0, 13, 13, 6)).map(|window| self.fonts().lines(&window));
        Menu::new(MenuId::Bag, cursor, entries.collect())
            .with_shortcut(Buttons::RIGHT, "Next pocket")
            .with_shortcut(Buttons::LEFT, "Previous pocket")
            .with_text(description.unwrap_or_default())
    }

    /// The game counts down the first column and then the second.
    pub fn tiled_bag_actions(&self) -> Option<Menu> {
        let window = self.menu_frame()?;
        let (rows, chosen) = ((window.rows / 2).max(1), usize::from(self.m.u8(self.at.menu + 2)));
        let entries = (0..2 * rows).filter_map(|cell| {
            let (x, y) = (cell % 2 * ACTION_COLUMN, cell / 2 * ROW);
            // CHECK TAG takes the whole of the berries' first row.
            let is_wide = rows == 3 && y == 0;
            let width = if is_wide { 2 * ACTION_COLUMN - 2 * x } else { ACTION_COLUMN };
            Some(Entry::at(cell, self.fonts().lines_in(&window, x..x + width, y..y + ROW).first()?))
        });
        let menu =
            Menu::new(MenuId::ItemActionMenu, chosen % rows * 2 + chosen / rows, entries.collect());
        Some(menu.with_layout(Layout::Grid(2)))
    }

    /// `gMartInfo`. A shop of decorations is not decoded.
    pub fn tiled_shop(&self) -> Option<Menu> {
        let field = |offset| self.m.u8(self.at.mart + offset);
        let wares = self.m.pointer(self.at.mart + 4).filter(|_| field(0xC) == 0)?;
        let ware = |cell: u8| {
            let item = self.m.u16(wares + 2 * u32::from(cell));
            Entry::at(cell.into(), self.item_name(item))
                .with_detail(format!("₽{}", self.price(item)))
        };
        let cancel =
            Entry::at(field(8).into(), tidy(&self.name(self.at.cancel, 32))).with_id("cancel");
        let entries = (0..field(8)).map(ware).chain([cancel]).collect();
        Some(Menu::new(MenuId::ShopList, usize::from(field(9)) + usize::from(field(0xB)), entries))
    }

    /// A sprite holds its place. The task names that, or for a second choice `ePartyMenu` does.
    pub fn tiled_party_cursor(&self, task: u32) -> u8 {
        let sprite = self.m.u8(if self.runs(Role::PartySwitch) {
            self.at.shared + 0x1002
        } else {
            task + 7
        });
        self.m.u8(self.at.sprites + SPRITE_SIZE * u32::from(sprite) + SPRITE_DATA)
    }

    /// The battle's own box, which has no standard frame.
    pub fn tiled_battle_yes_no(&self) -> Option<Window<'a>> {
        let window = self.area((25, 9, 4, 4)).filter(|_| self.has_cursor())?;
        (self.fonts().lines(&window).len() == 2).then_some(window)
    }

    fn has_cursor(&self) -> bool {
        [0, 2].iter().any(|offset| self.m.u8(self.at.cursor_sprites + offset) != NO_SPRITE)
    }
}
