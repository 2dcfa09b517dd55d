"""What is decoded from the game. `None` means unknown or not applicable; `[]` means none."""

from typing import Literal

from clankie.contracts.base import Model, Readable, Word
from clankie.contracts.text import describe, describe_chart

Direction = Literal["north", "south", "west", "east"]
Condition = Literal["healthy", "asleep", "poisoned", "burned", "frozen", "paralyzed", "fainted"]
Gait = Literal["foot", "bike", "surf", "dive"]
BattleKind = Literal["wild", "trainer", "safari", "tutorial"]
"""A tutorial is a demonstration that the game plays by itself."""


class Mode(Word):
    UNKNOWN = "unknown"
    """No decoder knows this screen."""
    OVERWORLD = "overworld"
    DIALOG = "dialog"
    """A text box outside battle, with no choice on it."""
    MENU = "menu"
    """A choice, other than the battle screen's own."""
    NAMING = "naming"
    CUTSCENE = "cutscene"
    """A script, a film or a fade, with no text box."""
    BATTLE = "battle"
    BATTLE_WON = "battle_won"
    BATTLE_LOST = "battle_lost"

    @property
    def is_battle(self) -> bool:
        return self.startswith("battle")


class Phase(Word):
    AWAITING_INPUT = "awaiting_input"
    RESOLVING = "resolving"
    WON = "won"
    LOST = "lost"
    FLED = "fled"
    CAUGHT = "caught"
    OPPONENT_FLED = "opponent_fled"
    ENDED = "ended"
    """Over in another way, such as running out of Safari Balls."""


class Scene(Model):
    """Who owns the screen."""

    mode: Mode
    input_ready: bool
    """The player may walk, or a decoded menu takes input."""
    waiting_for_dialog_advance: bool
    """A text box waits for A."""


class Point(Model):
    """A tile. The map's north-west tile is (0, 0)."""

    x: int
    y: int

    def __str__(self) -> str:
        return f"({self.x}, {self.y})"


class Position(Point):
    map_id: str


class Size(Model):
    width: int
    height: int


class Neighbour(Point):
    passable: bool
    """The terrain lets the player step, jump or warp this way. Occupants are not counted."""
    elevation: int | None = None
    metatile_id: int | None = None


class Surroundings(Model):
    north: Neighbour
    south: Neighbour
    west: Neighbour
    east: Neighbour
    ahead: Neighbour


class Minimap(Model):
    top_left: Point
    rows: list[str]
    """One character a tile, from `MINIMAP_LEGEND`."""
    marked_rows: list[str] | None = None
    """The same rows with the floor's marks, such as a spinner's direction, if it has any."""

    def at(self, x: int, y: int) -> str | None:
        """The character of a tile of the map, if the minimap covers it."""
        column, row = x - self.top_left.x, y - self.top_left.y
        inside = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[row])
        return self.rows[row][column] if inside else None


class Occupant(Point):
    """A person, an item ball or a boulder."""

    local_id: int
    graphics_id: int
    name: str
    """What it looks like."""
    facing: Direction | None = None
    beaten: bool | None = None
    """For a trainer."""


class Sign(Point):
    kind: str
    """`sign` or `pc`."""
    name: str | None = None
    """What it looks like, where that is known: `bin`, `statue`, `lift panel`, `locked door`."""
    facing: Direction | None = None
    """The way that the player must face, if only one works."""


class Gate(Point):
    """A turnstile on the north-west corner of this tile. Walking into an arm turns it."""

    arms: list[int]
    """Their lengths in tiles: north, east, south and west."""


class Warp(Point):
    destination: str | None
    """A map id; `None` where the game decides later, as in a lift."""
    place: str | None = None
    walk_to: Literal["supported", "unsupported"] | None = None
    lands_at: Point | None = None
    """Where the player came out, once it has been taken."""
    reachable: bool | None = None
    """On a `Chart`: a route leads through it from where the player is."""


class Connection(Model):
    """An edge that continues into another map."""

    direction: Direction
    destination: str
    place: str | None = None
    crossing: Point | None = None
    """The nearest open tile just past the edge: a target for `walk_to`."""
    reachable: bool | None = None


class Exits(Model):
    warps: list[Warp]
    connections: list[Connection] | None = None


class Safari(Model):
    """What is left of a Safari game."""

    steps: int
    balls: int


class Overworld(Model):
    position: Position
    place: str
    facing: Direction
    gait: Gait | None = None
    map_size: Size | None = None
    surroundings: Surroundings | None = None
    minimap: Minimap | None = None
    occupants: list[Occupant] | None = None
    signs: list[Sign] | None = None
    gates: list[Gate] | None = None
    exits: Exits | None = None
    safari: Safari | None = None

    def occupant_at(self, x: int, y: int) -> Occupant | None:
        return next((o for o in self.occupants or () if (o.x, o.y) == (x, y)), None)


class Chart(Readable, Model):
    """A whole place as far as it has been seen, with everyone where they last stood."""

    map_id: str
    place: str
    rows: list[str]
    """One character a tile from (0, 0), from `MINIMAP_LEGEND` and `MARKS`."""
    occupants: list[Occupant]
    signs: list[Sign]
    exits: Exits

    def __str__(self) -> str:
        return describe_chart(self)


class Dialog(Model):
    lines: list[str]
    """What the box shows once it has finished printing."""

    @property
    def text(self) -> str:
        return " ".join(self.lines)


class Move(Model):
    move_id: int
    id: str | None = None
    """The same in every language, as are all ids and slugs: `thunder-wave`."""
    name: str
    type: str
    type_id: str | None = None
    power: int
    """0 for a move that does no direct damage."""
    pp: int
    max_pp: int
    accuracy: int | None = None
    """In per cent. 0 for a move that cannot miss."""
    effect: str | None = None
    """What it does beyond damage, such as `recoil` or `sleep`. `hit` is nothing more."""
    matchups: list[float] | None = None
    """In battle, for a move that does damage: the type chart's factor against each opponent."""


class Entry(Model):
    id: str
    label: str
    detail: str | None = None
    """What stands beside the label: a price, a count, PP, a setting."""


class Menu(Model):
    menu_id: str
    cursor: int | None
    """The index of the entry under the cursor."""
    entries: list[Entry]
    text: list[str] | None = None
    """A heading, a prompt or a description."""
    amount: int | None = None
    """The number being set on a `quantity` menu."""
    new_move: Move | None = None
    """The move being learned, on a `move-list`."""

    def entry(self, entry_id: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.id == entry_id), None)


class Stats(Model):
    attack: int
    defense: int
    speed: int
    special_attack: int
    special_defense: int


class Member(Model):
    slot: int
    species_id: int
    species: str
    species_slug: str | None = None
    nickname: str
    level: int
    current_hp: int
    max_hp: int
    status: Condition | None
    types: list[str] | None
    type_ids: list[str] | None = None
    moves: list[Move] | None
    held_item: str | None = None
    is_egg: bool = False
    stats: Stats | None = None
    experience: int | None = None
    ability: str | None = None
    nature: str | None = None


class Party(Model):
    members: list[Member]


class Item(Model):
    pocket: str
    item_id: int
    id: str | None = None
    name: str
    count: int
    teaches: Move | None = None
    """For a TM or HM."""
    learners: list[int] | None = None
    """The party slots that can learn that move."""


class Bag(Model):
    items: list[Item]


class Boxed(Model):
    """A Pokémon in the PC."""

    box: int
    """From 0."""
    slot: int
    species_id: int
    species: str
    species_slug: str
    nickname: str
    level: int


class Trainer(Model):
    name: str
    money: int
    badges: int
    gender: Literal["boy", "girl"] | None = None


class Opponent(Model):
    """An opponent as a player sees it: a health bar, and no moves."""

    species_id: int
    species: str
    species_slug: str | None = None
    level: int
    hp_percent: int
    status: Condition
    types: list[str]
    type_ids: list[str] | None = None


class Battle(Model):
    kind: BattleKind
    phase: Phase
    opponent: Opponent
    second_opponent: Opponent | None = None
    partner: Opponent | None = None
    """What a partner has out on the player's side."""
    active_party_slot: int | None = None
    moves: list[Move]
    """The moves of the active party member."""


class Observation(Readable, Model):
    """Everything decoded at one frame."""

    frame: int
    scene: Scene
    overworld: Overworld | None = None
    dialog: Dialog | None = None
    menu: Menu | None = None
    party: Party | None = None
    bag: Bag | None = None
    battle: Battle | None = None
    trainer: Trainer | None = None
    milestones: list[str] | None = None
    """The milestones that the game's own flags show as reached, in story order."""

    @property
    def free(self) -> bool:
        """The player is on the map and may walk."""
        return self.scene.mode is Mode.OVERWORLD and self.scene.input_ready and self.menu is None

    @property
    def fighter(self) -> Member | None:
        """The party member that is out in battle."""
        if self.battle is None or self.party is None:
            return None
        slot = self.battle.active_party_slot
        return next((member for member in self.party.members if member.slot == slot), None)

    def __str__(self) -> str:
        return describe(self)
