"""A game played one call at a time."""

import copy
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from clankie.body.checkpoints import CheckpointStore
from clankie.body.journey import Journey
from clankie.body.local import LocalBody, StrPath
from clankie.contracts import Action, ActionResult, Decision, Limits, Observation, View, actions
from clankie.contracts.hidden import Inspection
from clankie.contracts.observations import Boxed, Chart
from clankie.contracts.parsing import parse_decision, parse_limits
from clankie.emulator import Emulator, Source, Speed
from clankie.errors import ClankieError
from clankie.loop.memory import RunMemory
from clankie.loop.saves import learned_in
from clankie.loop.step import TurnTaker, at_once


class Game:
    """A running cartridge that stands still between calls. `clankie.open` makes one.

    Each action gives an `ActionResult`. One that the game cannot take now is `rejected`; one that
    could never be taken raises `ClankieError`.
    """

    def __init__(self, body: LocalBody) -> None:
        self._body = body
        self._memory = RunMemory(body, body.look())
        self._taker = TurnTaker(body, self._memory)
        self._closed = False

    @property
    def emulator(self) -> Emulator:
        """The console itself. Whatever is done to it shows in the next observation."""
        return self._body.emulator

    def observe(self) -> Observation:
        """Everything decoded now. No time passes."""
        return self._body.look().observation

    def view(self) -> View:
        """What a mind would be shown now."""
        return self._memory.view(self._body.look())

    def map(self, place: str | None = None) -> Chart:
        """All that has been seen of a place, by default the player's. No time passes."""
        return self._body.chart(place)

    def recall(self, query: str) -> str:
        """Search the notebook, and the places, obstacles, words and milestones met so far."""
        return self._memory.recall(query)

    def boxes(self) -> list[Boxed] | None:
        """The Pokémon in the PC. No time passes."""
        return self._body.boxes()

    def inspect(self) -> Inspection:
        """What the game hides: IVs, shininess, flags, the opponent's exact state."""
        return self._body.inspect()

    def fork(self) -> "Game":
        """An independent game in the same state, which knows all that this one has learned."""
        twin = copy.copy(self)
        twin._body = self._body.fork()
        twin._memory = self._memory.fork(twin._body)
        twin._taker, twin._closed = TurnTaker(twin._body, twin._memory), False
        return twin

    def reseed(self, seed: int) -> None:
        """Give the game other luck from here on."""
        self._body.reseed(seed)

    def tools(self) -> list[dict[str, Any]]:
        """Each action's `name`, `description` and `input_schema`, for `act(name, **input)`."""
        return actions.tools()

    def act(
        self, action: Action | Decision | Mapping[str, Any] | str, /, **parameters: Any
    ) -> ActionResult:
        """Run an action: a model, a dict with a `kind`, or a kind and its parameters."""
        if self._closed:
            raise ClankieError("the game is closed")
        if isinstance(action, str):
            action = {**parameters, "kind": action}
        elif parameters:
            raise ClankieError("parameters go with a kind's name: act('walk_to', x=1, y=2)")
        decision = parse_decision(action)
        if isinstance(decision.action, actions.CheckpointAction):
            raise ClankieError(
                "checkpoints belong to a run: use game.emulator.save_state and load_state"
            )
        seen = self._body.look()
        past, attempt, _ = at_once(self._taker.step(decision, seen, seen))
        after = attempt.after.observation
        return ActionResult(**vars(attempt.report), effect=past.effect, observation=after)

    def press(
        self, button: str, hold_frames: int = actions.DEFAULT_HOLD, repeat: int = 1
    ) -> ActionResult:
        """Press a, b, start, select, up, down, left, right, l or r."""
        return self.act("button_press", button=button, hold_frames=hold_frames, repeat=repeat)

    def wait(self, frames: int = 60) -> ActionResult:
        """Let time pass with no button held."""
        return self.act("frame_advance", frames=frames)

    def walk_to(self, x: int, y: int, *, read_on: bool = False) -> ActionResult:
        """Walk to a tile, through a door, or one tile past an edge into the next map."""
        return self.act("walk_to", x=x, y=y, read_on=read_on)

    def advance_dialog(self, *, read_on: bool = False) -> ActionResult:
        """Read text and wait out scripts, up to the next choice or free control."""
        return self.act("advance_dialog", read_on=read_on)

    def select(self, entry: str, *, read_on: bool = False) -> ActionResult:
        """Choose the open menu's entry with this id or label."""
        return self.act("select_menu_entry", entry_id=entry, read_on=read_on)

    def enter_text(self, text: str, submit: bool = True, *, read_on: bool = False) -> ActionResult:
        """Type a name on the naming keyboard."""
        return self.act("enter_text", text=text, submit=submit, read_on=read_on)

    def travel_to(
        self, place: str, x: int | None = None, y: int | None = None, *, read_on: bool = False
    ) -> ActionResult:
        """Walk across maps to a known place, or to a tile of it."""
        return self.act("travel_to", place=place, x=x, y=y, read_on=read_on)

    def interact(self, x: int, y: int, *, read_on: bool = False) -> ActionResult:
        """Walk up to whoever or whatever is on a tile, press A and read."""
        return self.act("interact", x=x, y=y, read_on=read_on)

    def use_move(
        self, move: str, target: str | None = None, *, read_on: bool = False
    ) -> ActionResult:
        """In battle, use a move and read the round."""
        return self.act("use_move", move=move, target=target, read_on=read_on)

    def switch_to(self, slot: int, *, read_on: bool = False) -> ActionResult:
        """In battle, send out the party member in this slot."""
        return self.act("switch_to", slot=slot, read_on=read_on)

    def use_item(
        self,
        item: str,
        slot: int | None = None,
        *,
        forget: str | None = None,
        move: str | None = None,
        read_on: bool = False,
    ) -> ActionResult:
        """Use an item, on the member in `slot` if it needs one. A TM takes a move to `forget`."""
        return self.act("use_item", item=item, slot=slot, forget=forget, move=move, read_on=read_on)

    def flee(self, *, read_on: bool = False) -> ActionResult:
        """Try to run from a wild battle."""
        return self.act("flee", read_on=read_on)

    def buy(self, item: str, quantity: int = 1, *, read_on: bool = False) -> ActionResult:
        """Buy from the shop that is open."""
        return self.act("buy", item=item, quantity=quantity, read_on=read_on)

    def sell(self, item: str, quantity: int = 1, *, read_on: bool = False) -> ActionResult:
        """Sell to the shop that is open."""
        return self.act("sell", item=item, quantity=quantity, read_on=read_on)

    def push(self, x: int, y: int, to_x: int, to_y: int, *, read_on: bool = False) -> ActionResult:
        """Push the boulder on a tile to another tile."""
        return self.act("push", x=x, y=y, to_x=to_x, to_y=to_y, read_on=read_on)

    def fly_to(self, place: str, *, read_on: bool = False) -> ActionResult:
        """Fly to a town that was visited."""
        return self.act("fly_to", place=place, read_on=read_on)

    def heal(self, *, read_on: bool = False) -> ActionResult:
        """Walk to the nearest known nurse, and have the party healed."""
        return self.act("heal", read_on=read_on)

    def fish(self, rod: str, *, read_on: bool = False) -> ActionResult:
        """Walk to this map's nearest water and cast once."""
        return self.act("fish", rod=rod, read_on=read_on)

    def swap_members(self, slot: int, other: int = 0, *, read_on: bool = False) -> ActionResult:
        """Have two party members change places."""
        return self.act("swap_members", slot=slot, other=other, read_on=read_on)

    def give_item(self, item: str, slot: int, *, read_on: bool = False) -> ActionResult:
        """Give a party member an item to hold."""
        return self.act("give_item", item=item, slot=slot, read_on=read_on)

    def deposit(self, slot: int, *, read_on: bool = False) -> ActionResult:
        """Store a party member in the nearest known Pokémon Center's PC."""
        return self.act("deposit", slot=slot, read_on=read_on)

    def withdraw(self, name: str, *, read_on: bool = False) -> ActionResult:
        """Take a Pokémon out of the nearest known Pokémon Center's PC."""
        return self.act("withdraw", name=name, read_on=read_on)

    def set_options(
        self,
        *,
        text_speed: str | None = None,
        battle_scene: str | None = None,
        battle_style: str | None = None,
        read_on: bool = False,
    ) -> ActionResult:
        """Change the game's own options."""
        return self.act(
            "set_options",
            text_speed=text_speed,
            battle_scene=battle_scene,
            battle_style=battle_style,
            read_on=read_on,
        )

    def close(self) -> None:
        """Take no more actions. The last state can still be observed."""
        self._closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        seen = self.observe()
        return f"<Game {self._body.identity.title}, frame {seen.frame}, {seen.scene.mode}>"

    def _repr_png_(self) -> bytes:
        return self.emulator.png()


def open(  # noqa: A001
    rom: Source | None = None,
    *,
    state: Source | None = None,
    save: Source | None = None,
    seed: int | None = None,
    speed: Speed = "turbo",
    symbols: StrPath | None = None,
    limits: Limits | str | None = None,
    checkpoint: str | None = None,
    checkpoint_dir: StrPath | None = None,
) -> Game:
    """Switch on a cartridge; with no `rom`, the practice cartridge.

    `state` is a savestate and `save` a `.sav`; neither is ever written. `seed` sets the game's
    luck. `symbols` is the symbol file of a ROM hack. `limits` bounds each action.
    `checkpoint` is the id or label of one that a run saved, to go on from with all that it knew.
    """
    if not (checkpoint is None or (isinstance(checkpoint, str) and checkpoint)):
        raise ClankieError(f"a checkpoint is an id or a label, not {checkpoint!r}")
    if checkpoint is None and checkpoint_dir is not None:
        raise ClankieError("checkpoint_dir is where to find a checkpoint: name one")
    if checkpoint is not None and not (state is None and save is None):
        raise ClankieError("a checkpoint has its own state and save: give one or the other")
    body = LocalBody(
        rom,
        state=state,
        save=save,
        seed=seed,
        speed=speed,
        symbols=symbols,
        limits=parse_limits(limits),
    )
    if checkpoint is None:
        return Game(body)
    journey = Journey(body, CheckpointStore(Path(checkpoint_dir) if checkpoint_dir else None))
    found, _ = journey.resume(checkpoint)
    game = Game(body)
    if found:
        game._memory.resume(found.continuity, learned_in(journey, found))
    return game
