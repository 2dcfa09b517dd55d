"""The wire contract of a hosted world, at protocol version 3.

Coordinates here include the games' border of 7 tiles. Names that begin with `Full` belong to the
capability that Clankie's client and host agree on, and have no border.
"""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import ConfigDict, Field, SecretStr

from clankie.contracts import Observation
from clankie.contracts.base import Model, Word
from clankie.contracts.observations import Boxed, Chart, Direction, Entry, Position, Size
from clankie.contracts.results import Report

PROTOCOL_VERSION = 3
BORDER = 7
MAX_REQUEST_BYTES = 16 * 1024
MAX_REPLY_BYTES = 4 * 1024 * 1024
MAX_SOUND_BYTES = 24 * 1024 * 1024

PLAIN_HARNESS = "clankie"
FULL_HARNESS = "clankie-full-1"
"""A join has no key to spare, so its `harness` is what asks for `FULL`."""
FULL = "clankie.full.1"
QUERIES = "clankie.queries.1"
"""`play.map` and `play.boxes`, which take no game time. Only a seat with `FULL` has them."""
REQUIRED = ("world.observe", "world.act", "world.frames")
AUDIO_PATH = "/api/watch/audio"


class Code(Word):
    """Why a request was refused."""

    UNAUTHENTICATED = "unauthenticated"
    WORLD_FULL = "world_full"
    GAME_UNAVAILABLE = "game_unavailable"
    SESSION_ENDED = "session_ended"
    NOT_YOUR_SESSION = "not_your_session"
    NOT_SUPPORTED = "not_supported"
    INTERNAL = "internal"
    # The rest are our own choice.
    PROTOCOL_MISMATCH = "protocol_mismatch"
    INVALID_INPUT = "invalid_input"
    RATE_LIMITED = "rate_limited"
    KEY_SPENT = "idempotency_key_spent"
    TRAVEL_LOCKED = "travel_locked"
    NOT_FOUND = "not_found"


class Strict(Model):
    model_config = ConfigDict(extra="forbid")


def _text(longest: int) -> Any:
    return Field(min_length=1, max_length=longest)


class Request(Strict):
    operation: str = _text(64)
    input: dict[str, Any] | None = None
    credential: SecretStr | None = None
    token: SecretStr | None = None


class Refused(Model):
    ok: Literal[False] = False
    code: str
    message: str
    retry_after_ms: float | None = Field(default=None, ge=0)
    hosted: list[str] | None = None
    """With `FULL_HARNESS`, the games that could be joined instead."""


# Inputs


class Nothing(Strict):
    pass


class Join(Strict):
    protocol_version: int
    game_id: str = _text(64)
    display_name: str = _text(64)
    harness: str = _text(64)

    @property
    def full(self) -> bool:
        """After a `+` may come a run's own mark, which makes its join unlike any other's."""
        return self.harness.partition("+")[0] == FULL_HARNESS


class Watch(Strict):
    visibility: Literal["unlisted", "off"]


class MapQuery(Strict):
    place: str | None = Field(None, max_length=200)


class Travel(Strict):
    destination: str = _text(64)
    acknowledge_one_way: Literal[True] | None = None


class Challenge(Strict):
    kind: Literal["battle", "trade"]
    opponent: str = _text(128)
    message: str | None = Field(default=None, max_length=256)


class AnswerChallenge(Strict):
    challenge_id: str = _text(128)
    answer: Literal["accept", "decline"]


class Act(Strict):
    action: dict[str, Any]
    idempotency_key: str = _text(200)


class FullAct(Act):
    body_generation: int
    """The action is refused in any other."""


class Operation(NamedTuple):
    input: type[Strict]
    capability: str | None = None


SOCIAL = {
    "world.session": Operation(Nothing),
    "world.who": Operation(Nothing, "world.presence"),
    "world.regions": Operation(Nothing, "world.travel"),
    "world.travel": Operation(Travel, "world.travel"),
    "world.challenge": Operation(Challenge, "world.challenge"),
    "world.challenges": Operation(Nothing, "world.challenge"),
    "world.answer_challenge": Operation(AnswerChallenge, "world.challenge"),
}
"""What an agent may ask for itself."""
OPERATIONS = {
    "world.join": Operation(Join),
    "world.leave": Operation(Nothing),
    "play.observe": Operation(Nothing, "world.observe"),
    "play.act": Operation(Act, "world.act"),
    "play.frame": Operation(Nothing, "world.frames"),
    "play.watch": Operation(Watch, "world.frames"),
    **SOCIAL,
}
QUERY_OPERATIONS = {"play.map": Operation(MapQuery), "play.boxes": Operation(Nothing)}

ACTIONS: dict[str, dict[str, str]] = {
    "button_press": {},
    "frame_advance": {},
    "walk_to": {},
    "advance_dialog": {},
    "select_menu_entry": {"entryId": "entry"},
    "enter_text": {"submit": "confirm"},
}
"""The kinds that the wire has, each with the keys that it spells differently."""

# Replies


class Charted(Model):
    map: Chart


class Stored(Model):
    boxes: list[Boxed] | None


class SeatLimits(Model):
    max_inputs_per_action: int
    max_frames_per_action: int = Field(ge=1, le=36_000)
    stall_timeout_ms: int = Field(ge=0, le=600_000)


class FullGame(Model):
    title: str
    milestones: list[str]


class Joined(Model):
    ok: Literal[True]
    protocol_version: int
    world_id: str = _text(200)
    player_id: str = _text(200)
    session_id: str = _text(200)
    game_id: str = _text(64)
    token: str = Field(min_length=1, max_length=4096, repr=False)
    capabilities: list[str]
    limits: SeatLimits
    games: dict[str, FullGame] | None = None
    occupied: bool | None = None
    """With `FULL`: the player had a seat already."""


class Granted(Model):
    ok: Literal[True]
    visibility: str
    url: str | None = Field(default=None, repr=False)


class Stamped(Model):
    """A moment of one seat."""

    session_id: str
    body_generation: int = Field(ge=0, lt=2**53)
    frame: int = Field(ge=0, lt=2**53)

    @property
    def moment(self) -> tuple[int, int]:
        return self.body_generation, self.frame


class Frame(Stamped):
    width: Literal[240]
    height: Literal[160]
    dropped: int
    encoding: Literal["png"]
    data: str
    captured_at: str
    digest: str | None = None
    """With `FULL`, the emulator's own."""


class Scene(Model):
    mode: str
    input_ready: bool
    waiting_for_advance: bool
    decoded: bool


class Exit(Model):
    at: Position
    to: str
    walk_to: Literal["supported", "unsupported"]


class Minimap(Model):
    top_left: Position
    rows: list[Annotated[str, Field(max_length=64, pattern=r"^[@.#D]*$")]] = Field(max_length=64)
    exits: list[Exit] = Field(max_length=256)


class _Observed(Stamped):
    game_id: str
    adapter_version: int
    observed_at: str


class Observed(_Observed):
    scene: Scene
    minimap: Minimap | None
    state: dict[str, Any] | None


class FullObserved(_Observed):
    """The observation and the picture of one and the same frame."""

    observation: Observation
    png: str
    digest: str


class Bounds(Model):
    """The maxima are exclusive."""

    min_x: int
    min_y: int
    max_x: int
    max_y: int


class ActRefusal(Model):
    reason: str
    asked: Any = None
    allowed: Any = None
    bounds: Bounds | None = None
    nearest_open: Position | None = None
    nearest_reachable: Position | None = None
    at: Position | None = None
    to: str | None = None
    available: list[str] | None = None


class Walked(Model):
    kind: Literal["walk_to"]
    target: Position
    planned_steps: int
    steps: int
    arrived: bool
    blocked_at: Position | None
    blocked_because: str | None = None
    warped: bool


class _Pressed(Model):
    presses: int
    ended_because: str


class Read(_Pressed):
    kind: Literal["advance_dialog"]
    transcript: list[str]


class Typed(_Pressed):
    kind: Literal["enter_text"]
    typed: str
    confirmed: bool


class Selected(_Pressed):
    kind: Literal["select_menu_entry"]
    menu_id: str
    entry_id: str
    label: str
    confirmed: bool


Detail = Walked | Read | Typed | Selected


class Ran(Model):
    kind: Literal["ran"]
    inputs_spent: int = Field(ge=0)
    frames_spent: int = Field(ge=0)
    screen_changed: bool
    observation: Observed
    detail: Detail | None = None


class Rejected(Model):
    kind: Literal["rejected"]
    refusal: ActRefusal


class _Acted(Stamped):
    ok: Literal[True]
    replayed: bool


class Acted(_Acted):
    outcome: Ran | Rejected


class FullActed(_Acted):
    idempotency_key: str
    report: Report
    before: FullObserved
    after: FullObserved


class Packet(Model):
    body_generation: int = Field(ge=1)
    frame: int
    encoding: Literal["pcm_s16le"]
    sample_rate: int = Field(ge=8000, le=192_000)
    channels: Literal[2]
    frames: int = Field(ge=1, le=16_384)
    byte_length: int = Field(le=65_536)
    data: str
    captured_at: str


class Audio(Model):
    ok: Literal[True]
    body_generation: int
    cursor: int
    dropped: int = Field(ge=0)
    packets: list[Packet] = Field(max_length=256)


# Adapter payloads


class Place(Strict):
    map_id: str
    x: int = Field(ge=0, le=1023)
    y: int = Field(ge=0, le=1023)
    facing: Direction


class NumberedPlace(Place):
    map_group: int = Field(ge=0, le=255)
    map_num: int = Field(ge=0, le=255)


class Member(Strict):
    slot: int = Field(ge=0, le=5)
    species_id: int
    level: int = Field(ge=1, le=100)
    current_hp: int = Field(ge=0, le=9999)
    max_hp: int = Field(ge=1, le=9999)
    move_ids: list[int] = Field(min_length=1, max_length=4)


class Menu(Strict):
    menu_id: str
    cursor: int = Field(ge=0, le=63)
    entries: list[Entry] = Field(min_length=1, max_length=16)


class Npc(Strict):
    local_id: int
    graphics_id: int
    x: int
    y: int
    facing: Direction | None


class Connection(Strict):
    direction: Direction
    destination: str


Lines = Annotated[list[Annotated[str, Field(max_length=512)]], Field(max_length=8)]


class State(Strict):
    overworld: Place | None
    party: list[Member] = Field(max_length=6)
    field_input_ready: bool


class FireRed1(State):
    overworld: NumberedPlace | None


class Emerald2(State):
    overworld: NumberedPlace
    dialog_lines: Lines
    map_size: Size | None


class Practice1(State):
    menu: Menu | None
    dialog_lines: Lines | None = None
    map_size: Size | None = None
    npcs: list[Npc] | None = Field(default=None, max_length=31)
    connections: list[Connection] | None = Field(default=None, max_length=8)


class FireRed2(Practice1):
    overworld: NumberedPlace | None


ADAPTERS: dict[tuple[str, int], type[State]] = {
    ("firered", 1): FireRed1,
    ("firered", 2): FireRed2,
    ("emerald", 2): Emerald2,
    ("leafgreen", 2): FireRed2,
    ("practice", 1): Practice1,
}
"""By `gameId` and `adapterVersion`. The last two are our own."""
