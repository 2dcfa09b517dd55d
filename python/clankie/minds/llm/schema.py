"""The answers' schemas, in the part of JSON Schema that both providers take for strict output.

Every property is required, and there are no bounds or patterns. The prompt states those, and the
catalogue's models check them.
"""

from collections.abc import Iterable

from clankie.contracts import Decision, Speech, actions
from clankie.contracts.base import Request
from clankie.minds.llm.provider import Json

_TEXT: Json = {"type": "string"}
_TEXT_OR_NULL: Json = {"anyOf": [_TEXT, {"type": "null"}]}


def text_limits(model: type[Request]) -> dict[str, int]:
    return {
        name: bound.max_length
        for name, field in model.model_fields.items()
        for bound in field.metadata
        if hasattr(bound, "max_length")
    }


DECISION_LIMITS = text_limits(Decision)
SPEECH_LIMITS = text_limits(Speech)


def decision_schema(kinds: Iterable[str]) -> Json:
    """Models write in the schema's order, so the monologue comes before the action."""
    return _object(
        monologue=_TEXT,
        action={"anyOf": [_action(tool) for tool in actions.tools(kinds)]},
        then=_TEXT,
        persist={"type": "boolean"},
        intent=_TEXT,
        note=_object(name=_TEXT, text=_TEXT, pin={**_TEXT, "enum": ["none", "place", "tile"]}),
        recall=_TEXT,
        map=_TEXT,
        **dict.fromkeys(("objective", "notes", "reply", "speak"), _TEXT_OR_NULL),
    )


def speech_schema() -> Json:
    return _object(reply=_TEXT_OR_NULL, speak=_TEXT_OR_NULL)


def _object(**properties: Json) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _action(tool: Json) -> Json:
    parameters = {name: _plain(p) for name, p in tool["input_schema"]["properties"].items()}
    return _object(kind={"type": "string", "enum": [tool["name"]]}, **parameters)


def _plain(schema: Json) -> Json:
    if "anyOf" in schema:
        return {"anyOf": [_plain(option) for option in schema["anyOf"]]}
    return {key: schema[key] for key in ("type", "enum") if key in schema}
