"""Actions and decisions from the forms in which users and minds give them."""

from collections.abc import Mapping
from typing import TypeVar

from pydantic import ValidationError

from clankie.contracts.actions import CATALOGUE, Action, Limits
from clankie.contracts.base import Model, explain
from clankie.contracts.mind import Decision
from clankie.errors import ClankieError

M = TypeVar("M", bound=Model)


def parse_action(given: object) -> Action:
    """An action from itself, or from a mapping with snake_case or camelCase keys."""
    if isinstance(given, Action):
        return given
    if not isinstance(given, Mapping):
        raise ClankieError(f"an action is a model or a dict with a 'kind', not {given!r:.80}")
    kind = given.get("kind")
    if not isinstance(kind, str) or kind not in CATALOGUE:
        raise ClankieError(f"no action has the kind {kind!r:.80}: use {', '.join(CATALOGUE)}")
    return _parse(CATALOGUE[kind], given, kind)


def parse_decision(given: object) -> Decision:
    """A decision from itself, from a mapping with an `action`, or from just an action."""
    if isinstance(given, Decision):
        return given
    if isinstance(given, Mapping) and "action" in given:
        return _parse(Decision, {**given, "action": parse_action(given["action"])}, "decision")
    return Decision(action=parse_action(given))


def parse_limits(given: object) -> Limits:
    return Limits() if given is None else _parse(Limits, given, "limits")


def _parse(model: type[M], given: object, name: str) -> M:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise ClankieError(f"bad {name}: {explain(error)}") from None
