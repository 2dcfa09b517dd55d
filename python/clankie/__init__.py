"""Play Game Boy Advance games from Python, and be told the truth about every action."""

import importlib as _importlib
import typing as _typing

from clankie.errors import ClankieError

if _typing.TYPE_CHECKING:
    from clankie.contracts import ActionResult, Decision, Limits, Mind, Observation, Run, View
    from clankie.emulator import Emulator
    from clankie.game import Game, open  # noqa: A004
    from clankie.loop.interjections import Interjections
    from clankie.run.assembly import play, play_async
    from clankie.run.world_agent import WorldTools

__all__ = [
    "ActionResult",
    "ClankieError",
    "Decision",
    "Emulator",
    "Game",
    "Interjections",
    "Limits",
    "Mind",
    "Observation",
    "Run",
    "View",
    "WorldTools",
    "open",
    "play",
    "play_async",
]

_HOMES = {
    "Emulator": "emulator",
    "Game": "game",
    "Interjections": "loop.interjections",
    "WorldTools": "run.world_agent",
    "open": "game",
    "play": "run.assembly",
    "play_async": "run.assembly",
}


def __getattr__(name: str) -> object:
    """Load on first use, so that `import clankie` costs next to nothing."""
    if name == "contracts":
        return _importlib.import_module("clankie.contracts")
    if name == "__version__":
        return _importlib.import_module("importlib.metadata").version("clankie")
    if name not in __all__:
        raise AttributeError(f"module 'clankie' has no attribute {name!r}")
    home = _importlib.import_module(f"clankie.{_HOMES.get(name, 'contracts')}")
    value = globals()[name] = getattr(home, name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "contracts"]
