"""Actions and decisions from the forms in which users and minds give them."""

from collections.abc import Mapping
from typing import Any, TypeVar

from clankie.contracts.actions import ALL_ACTIONS, CATALOGUE, Action, CheckpointAction, Limits
from clankie.contracts.base import Request
from clankie.contracts.mind import Decision
from clankie.errors import ClankieError

R = TypeVar("R", bound=Request)


def parse_action(given: object) -> Action | CheckpointAction:
    """An action from itself, or from a mapping with snake_case or camelCase keys."""
    if isinstance(given, Action | CheckpointAction):
        return given
    if not isinstance(given, Mapping):
        raise ClankieError(f"an action is a model or a dict with a 'kind', not {given!r:.80}")
    kind = given.get("kind")
    if not isinstance(kind, str) or kind not in ALL_ACTIONS:
        raise ClankieError(f"no action has the kind {kind!r:.80}: use {', '.join(ALL_ACTIONS)}")
    return _parse(ALL_ACTIONS[kind], given)


def reading_on(action: dict[str, Any]) -> dict[str, Any]:
    """A whole action reads on, unless it says otherwise."""
    form = CATALOGUE.get(kind) if isinstance(kind := action.get("kind"), str) else None
    unsaid = form and "read_on" in form.model_fields and not {"readOn", "read_on"} & action.keys()
    return {**action, "read_on": True} if unsaid else action


def parse_decision(given: object) -> Decision:
    """A decision from itself, from a mapping with an `action`, or from just an action."""
    if isinstance(given, Decision):
        return given
    if isinstance(given, Mapping) and "action" in given:
        return _parse(Decision, {**given, "action": parse_action(given["action"])})
    return Decision(action=parse_action(given))


def _parse(model: type[R], given: Mapping[object, object]) -> R:
    return model(**{str(key): value for key, value in given.items()})


def parse_limits(limits: Limits | str | None) -> Limits | None:
    """Text is `PRESSES,FRAMES`."""
    if not isinstance(limits, str):
        return limits
    try:
        presses, frames = map(int, limits.split(","))
        return Limits(max_inputs=presses, max_frames=frames)
    except ValueError:
        raise ClankieError(
            f"limits are PRESSES,FRAMES, from 1,1 to 1024,36000, not {limits!r:.80}"
        ) from None
