"""The minds that ship with Clankie, and loading a user's own."""

import importlib
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import cast

from clankie.contracts import Mind
from clankie.errors import ClankieError
from clankie.minds.explorer import Explorer
from clankie.minds.random import Masher

_SEEDED: dict[str, Callable[[int], Mind]] = {"explorer": Explorer, "random": Masher}


def load_mind(given: object, seed: int | None = None) -> Mind:
    """A mind from itself, its class, the name of one of ours, or `module:object`."""
    if isinstance(given, str) and given in _SEEDED:
        return _SEEDED[given](int(seed or 0))
    mind = _resolve(given) if isinstance(given, str) else given
    if isinstance(mind, type):
        try:
            mind = mind()
        except Exception as error:
            raise ClankieError(f"cannot make the mind {given!r}: {error!r}") from error
    if not callable(getattr(mind, "decide", None)):
        raise ClankieError(f"{given!r} is not a mind: it has no method decide(view)")
    return cast(Mind, mind)


def _resolve(name: str) -> object:
    if name == "guide":
        name = "clankie.minds.guide:Guide"
    elif ":" not in name:
        raise ClankieError(
            f"no mind is called {name!r}: use explorer, guide, random or module:object"
        )
    # An installed command, unlike `python`, does not look in the working directory.
    elif (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    importlib.invalidate_caches()
    try:
        return pkgutil.resolve_name(name)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise ClankieError(f"cannot load the mind {name!r}: {cause}") from error
