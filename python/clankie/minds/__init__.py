"""The minds that ship with Clankie, and loading a user's own."""

import importlib
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import cast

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


def load_mind(given: object, seed: int | None = None) -> Mind:
    """A mind that is no model: from itself, its class, one of our names, or `module:object`."""
    if isinstance(given, str) and given in _SEEDED:
        return _SEEDED[given](int(seed or 0))
    if isinstance(given, str) and given == "guide":
        given = "clankie.minds.guide:Guide"
    return cast(Mind, _load(given, "mind", "decide(view)"))


def load_voice(given: object) -> Voice:
    return cast(Voice, _load(given, "voice", "comment(moment)"))


def _load(given: object, role: str, method: str) -> object:
    found = _resolve(given, role) if isinstance(given, str) else given
    if isinstance(found, type):
        try:
            found = found()
        except Exception as error:
            raise ClankieError(f"cannot make the {role} {given!r}: {error!r}") from error
    if not callable(getattr(found, method.partition("(")[0], None)):
        raise ClankieError(f"{given!r} is not a {role}: it has no method {method}")
    return found


def _resolve(name: str, role: str) -> object:
    if ":" not in name:
        raise ClankieError(f"no {role} is called {name!r}: use {_NAMES[role]}")
    # An installed command, unlike `python`, does not look in the working directory.
    if not name.startswith("clankie.") and (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    importlib.invalidate_caches()
    try:
        return pkgutil.resolve_name(name)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise ClankieError(f"cannot load the {role} {name!r}: {cause}") from error
