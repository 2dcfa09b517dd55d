//! Menus and the naming keyboard.

use gba_schema::Model;
use serde::Serialize;

use super::ids;
pub use super::ids::slug;
use super::team::Move;
use crate::buttons::Buttons;

/// Which menu this is. Composite actions find their way by these and by the entry ids named here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MenuId {
    /// `skip`
    Intro,
    /// `start`
    Title,
    MainMenu,
    /// `yes`, `no`
    YesNo,
    /// Any other list. Ids are made from the labels.
    Choice,
    /// Ids are made from the labels, among them `bag` and `pokemon`.
    StartMenu,
    Options,
    /// `party-slot-N` from 0, `partner-slot-N`, `confirm` while a team is picked, `cancel`
    PartyMenu,
    /// What to do with a party member: `shift` or `send-out` in battle, and `cancel`.
    PartyActionMenu,
    Summary,
    /// A member's moves, to forget one or to use an item on it.
    MoveList,
    /// One pocket: its items, `cancel`, and `next-pocket` and `previous-pocket` where they work.
    Bag,
    /// What to do with an item: `use`, `cancel` and others.
    ItemActionMenu,
    /// `buy`, `sell` and a last entry that leaves.
    ShopMenu,
    /// The wares, `cancel`
    ShopList,
    /// `more`, `fewer`, `confirm`, `cancel`
    Quantity,
    /// `fight`, `bag`, `pokemon`, `run`
    BattleActionMenu,
    BattleMoveMenu,
    /// `opponent-N` from 0, `ally`
    BattleTargetMenu,
    Storage,
    FlyMap,
    Clock,
    StarterBag,
    HelpSystem,
    /// `match-call`, `switch-off`; the contacts; `call`, `cancel`
    Pokenav,
    /// A page to read: `close`.
    Page,
    NamingScreen,
}

/// How the direction pad moves a menu's cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Rows of this many entries. A plain list has one.
    Grid(usize),
    /// Right goes to another entry, and reaches them all in the end.
    Ring,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
pub struct Entry {
    pub id: String,
    pub label: String,
    /// What stands beside the label: a price, a count, PP, a setting.
    pub detail: Option<String>,
    /// The cursor position that chooses this entry, or `None` if `button` works anywhere.
    #[serde(skip)]
    pub cell: Option<usize>,
    #[serde(skip)]
    pub button: Buttons,
}

impl Entry {
    /// An entry chosen with A at `cell`, with an id made from its label.
    pub fn at(cell: usize, label: impl Into<String>) -> Self {
        Self { cell: Some(cell), ..Self::shortcut(Buttons::A, label) }
    }

    /// An entry chosen with one button, wherever the cursor is.
    pub fn shortcut(button: Buttons, label: impl Into<String>) -> Self {
        let label = label.into().trim().to_owned();
        Self { id: slug(&label), label, detail: None, cell: None, button }
    }

    pub fn with_id(self, id: impl Into<String>) -> Self {
        Self { id: id.into(), ..self }
    }

    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Menu {
    pub menu_id: MenuId,
    /// The index of the entry under the cursor; `None` if the cursor is on no entry.
    pub cursor: Option<usize>,
    pub entries: Vec<Entry>,
    /// Other text that belongs to the menu: a heading, a prompt, a description.
    pub text: Vec<String>,
    /// The number being set on a [`MenuId::Quantity`].
    pub amount: Option<u16>,
    pub new_move: Option<Move>,
    /// The PC's box that is shown.
    #[serde(skip)]
    pub shown_box: Option<u8>,
    #[serde(skip)]
    pub cell: usize,
    #[serde(skip)]
    pub layout: Layout,
}

impl Menu {
    /// A plain list with its cursor at `cell`. An id that repeats gets `-2`, `-3` and so on.
    pub fn new(menu_id: MenuId, cell: usize, mut entries: Vec<Entry>) -> Self {
        for index in (0..entries.len()).rev() {
            let earlier = entries[..index].iter().filter(|e| e.id == entries[index].id).count();
            if earlier > 0 {
                entries[index].id = format!("{}-{}", entries[index].id, earlier + 1);
            }
        }
        let cursor = entries.iter().position(|entry| entry.cell == Some(cell));
        Self {
            menu_id,
            cursor,
            entries,
            text: Vec::new(),
            amount: None,
            new_move: None,
            shown_box: None,
            cell,
            layout: Layout::Grid(1),
        }
    }

    /// A plain list of labels.
    pub fn list<S: Into<String>>(
        menu_id: MenuId,
        cell: usize,
        labels: impl IntoIterator<Item = S>,
    ) -> Self {
        let entries = labels.into_iter().enumerate().map(|(cell, label)| Entry::at(cell, label));
        Self::new(menu_id, cell, entries.collect())
    }

    pub fn quantity(amount: u16) -> Self {
        let keys = [
            (Buttons::UP, "More"),
            (Buttons::DOWN, "Fewer"),
            (Buttons::A, "Confirm"),
            (Buttons::B, "Cancel"),
        ];
        let entries = keys.map(|(button, label)| Entry::shortcut(button, label));
        Self { amount: Some(amount), ..Self::new(MenuId::Quantity, 0, entries.into()) }
    }

    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    pub fn with_shortcut(mut self, button: Buttons, label: &str) -> Self {
        self.entries.push(Entry::shortcut(button, label));
        self
    }

    pub fn with_text(self, text: Vec<String>) -> Self {
        Self { text, ..self }
    }

    /// The entry with this id, else with this label, in any letter case, accented or not.
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        ids::find(&self.entries, name, |entry| [&entry.id, &entry.label])
    }
}

/// One page of keys. A button strip stands in the column after the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyPage {
    pub name: &'static str,
    /// Rows of equal length. `_` is a key that is never aimed at.
    pub rows: [&'static str; 4],
    /// Whether a route may wrap around through the button strip.
    pub wraps: bool,
}

impl KeyPage {
    pub fn columns(&self) -> usize {
        self.rows[0].chars().count()
    }
}

/// The English keyboard.
pub const KEY_PAGES: [KeyPage; 3] = [
    KeyPage {
        name: "upper-case",
        rows: ["ABCDEF .", "GHIJKL_,", "MNOPQRS_", "TUVWXYZ_"],
        wraps: true,
    },
    KeyPage {
        name: "lower-case",
        rows: ["abcdef .", "ghijkl_,", "mnopqrs_", "tuvwxyz_"],
        wraps: true,
    },
    KeyPage { name: "symbols", rows: ["01234_", "56789_", "!?__/-", "______"], wraps: false },
];

/// The row of the button strip that confirms the name. START moves the cursor there.
pub const OK_ROW: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keyboard {
    pub typed: String,
    /// The most characters that this name may have.
    pub capacity: usize,
    /// In the order that SELECT cycles through them.
    pub pages: &'static [KeyPage; 3],
    /// An index into `pages`.
    pub page: usize,
    pub column: usize,
    pub row: usize,
    /// What is being named, such as `player`.
    pub subject: String,
}

impl From<Keyboard> for Menu {
    fn from(keyboard: Keyboard) -> Self {
        let fact = |id, label| Entry::shortcut(Buttons::NONE, label).with_id(id);
        let entries = vec![
            fact("typed-text", keyboard.typed)
                .with_detail(format!("up to {} characters", keyboard.capacity)),
            fact("keyboard-page", keyboard.pages[keyboard.page].name.to_owned()),
            fact("naming", keyboard.subject),
        ];
        Self::new(MenuId::NamingScreen, 0, entries)
    }
}
