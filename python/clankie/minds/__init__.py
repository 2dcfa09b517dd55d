"""The minds that ship with Clankie, and loading a user's own."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, cast

from clankie._support.extras import import_from
from clankie.contracts import Mind
from clankie.contracts.speech import Voice
from clankie.errors import ClankieError
from clankie.minds.explorer import Explorer
from clankie.minds.random import Masher

_SEEDED: dict[str, Callable[[int], Mind]] = {"explorer": Explorer, "random": Masher}
PROVIDERS = {
    "anthropic": "clankie.minds.llm.anthropic_api:Anthropic",
    "openai": "clankie.minds.llm.openai_api:OpenAI",
}
_NAMES = {
    "mind": "explorer, guide, random, anthropic:MODEL, openai:MODEL or module:object",
    "voice": "anthropic:MODEL, openai:MODEL or module:object",
}


def provider_of(name: object) -> str | None:
    """`anthropic` or `openai`, if this names one of their models."""
    provider = name.partition(":")[0] if isinstance(name, str) else None
    return provider if provider in PROVIDERS else None


def load_mind(
    given: object, seed: int | None = None, arguments: Mapping[str, Any] | None = None
) -> Mind:
    """A mind that is no model: from itself, its maker, one of our names, or `module:object`."""
    if isinstance(given, str) and given in _SEEDED:
        given, arguments = _SEEDED[given], {"seed": int(seed or 0), **(arguments or {})}
    if isinstance(given, str) and given == "human":
        raise ClankieError("a person plays on a page that only `clankie play --mind human` serves")
    if isinstance(given, str) and given == "guide":
        given = "clankie.minds.guide:Guide"
    return cast(Mind, _load(given, "mind", "decide(view)", arguments))


def load_voice(given: object) -> Voice:
    return cast(Voice, _load(given, "voice", "comment(moment)"))


def _load(
    given: object, role: str, method: str, arguments: Mapping[str, Any] | None = None
) -> object:
    found: Any = _resolve(given, role) if isinstance(given, str) else given
    name = method.partition("(")[0]
    if isinstance(found, type) or _is_factory(found, name, arguments):
        try:
            found = found(**(arguments or {}))
        except Exception as error:
            raise ClankieError(f"cannot make the {role} {given!r}: {error!r}") from error
    elif arguments:
        raise ClankieError(f"{given!r} takes no arguments: name a class, or a function")
    if not callable(getattr(found, name, None)):
        raise ClankieError(f"{given!r} is not a {role}: it has no method {method}")
    return found


def _is_factory(found: object, method: str, arguments: Mapping[str, Any] | None) -> bool:
    """A function that wants an argument and is given none is more likely `decide` itself."""
    if not inspect.isfunction(found) or hasattr(found, method):
        return False
    parameters = inspect.signature(found).parameters.values()
    wanted = (p for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD and p.default is p.empty)
    return bool(arguments) or not any(wanted)


def _resolve(name: str, role: str) -> object:
    if ":" not in name:
        raise ClankieError(f"no {role} is called {name!r}: use {_NAMES[role]}")
    # An installed command, unlike `python`, does not look in the working directory.
    if not name.startswith("clankie."):
        import_from(Path.cwd())
    importlib.invalidate_caches()
    try:
        return pkgutil.resolve_name(name)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise ClankieError(f"cannot load the {role} {name!r}: {cause}") from error
