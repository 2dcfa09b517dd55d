"""The steps that follow an answer with no further call, until something surprises."""

import ast
from collections import deque

from clankie.contracts import Action, Mode, Observation, Status, UseMove, View
from clankie.contracts.actions import CATALOGUE, CheckpointAction
from clankie.contracts.mind import HISTORY_TURNS
from clankie.contracts.parsing import parse_action, reading_on
from clankie.contracts.results import OUT_OF_BUDGET
from clankie.errors import ClankieError

# With the answer's own action, a plan's turns all fit in the next view's history.
MAX_STEPS = HISTORY_TURNS - 1
_MAX_CHARACTERS = 1000
_LOW_HEALTH = 1 / 3

Step = Action | CheckpointAction


class Plan:
    """With `persist`, a step that runs out is repeated, and so is a move while the fight lasts."""

    def __init__(self, first: Step, view: View, steps: list[Step], *, persist: bool) -> None:
        self.stopped: str | None = None
        """Which steps were not taken, and why."""
        self._steps = deque(steps)
        self._persist = persist
        self._last, self._view = first, view
        self._taken = 0

    def next(self, view: View) -> Step | None:
        """`None` hands control back."""
        again = self._persist and self._unfinished(view)
        if not (again or self._steps):
            return None
        step = self._last if again else self._steps[0]
        if surprise := self._surprise(view, step, again):
            if self._steps:
                self.stopped = f"{'; '.join(map(str, self._steps))} was not done: {surprise}"
            return None
        if not again:
            self._steps.popleft()
        self._last, self._view, self._taken = step, view, self._taken + 1
        return step

    def _unfinished(self, view: View) -> bool:
        if view.history and view.history[-1].stop_reason in OUT_OF_BUDGET:
            return True
        return isinstance(self._last, UseMove) and view.observation.battle is not None

    def _surprise(self, view: View, step: Step, again: bool) -> str | None:
        was, now = self._view.observation, view.observation
        past = view.history[-1] if view.history else None
        if not past or (past.turn, past.action) != (self._view.turn, self._last) or view.replaced:
            return "the game went on without you"
        if view.interjection:
            return "a person spoke"
        if self._taken == MAX_STEPS:
            return f"a plan lasts {MAX_STEPS} turns"
        if again and past.stop_reason in OUT_OF_BUDGET:
            return None
        if past.status is not Status.COMPLETED:
            return "the last step was not completed"
        if now.battle and _fighters(now) != _fighters(was):
            return "the fighters changed" if was.battle else "a battle began"
        if (own := now.battle and now.fighter) and own.current_hp < _LOW_HEALTH * own.max_hp:
            return "your health is low"
        return None if _suits(step, now) else "the screen is not one for it"


def read_steps(text: str) -> list[Step]:
    """Calls as a history shows them: `heal(); travel_to('Route 3')`. Nothing is evaluated."""
    if len(text) > _MAX_CHARACTERS:
        raise ClankieError(f"it is over {_MAX_CHARACTERS} characters")
    try:
        return [_step(statement) for statement in ast.parse(text.strip()).body]
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ClankieError("write it as in heal(); walk_to(3, 4)") from None


def _step(statement: ast.stmt) -> Step:
    match statement:
        case ast.Expr(ast.Call(ast.Name(kind), given, named)) if kind in CATALOGUE:
            names = [
                name for name in CATALOGUE[kind].model_fields if name not in ("kind", "read_on")
            ]
            if len(given) > len(names):
                raise ClankieError(f"{kind} takes {', '.join(names) or 'nothing'}")
            values = dict(zip(names, map(_value, given), strict=False))
            values |= {str(each.arg): _value(each.value) for each in named}
            return parse_action(reading_on({**values, "kind": kind}))
    raise ClankieError(f"{ast.unparse(statement):.80} is no call of a game action")


def _value(node: ast.expr) -> object:
    words = {"true": True, "false": False, "null": None}
    return words.get(node.id, node.id) if isinstance(node, ast.Name) else ast.literal_eval(node)


def _fighters(seen: Observation) -> object:
    foe, own = seen.battle and seen.battle.opponent, seen.fighter
    return foe and (foe.species_id, foe.level, own and own.slot)


def _suits(step: Step, seen: Observation) -> bool:
    match step.kind:
        case "use_move" | "switch_to" | "flee":
            return bool(seen.battle and seen.menu)
        case "select_menu_entry" | "buy" | "sell":
            return seen.menu is not None
        case "enter_text":
            return seen.scene.mode is Mode.NAMING
        case "advance_dialog":
            return not seen.free
        case "use_item":
            return seen.free or seen.menu is not None
        case "button_press" | "frame_advance":
            return True
        case _:
            return seen.free
