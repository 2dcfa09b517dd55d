"""The bundled suites, by number and by game."""

from collections.abc import Mapping, Sequence

from clankie import _core
from clankie.bench.play import opening, whole_game
from clankie.bench.play.scenario import Scenario

SUITES: dict[str, Mapping[str, Sequence[Scenario]]] = {
    "1": opening.SCENARIOS,
    "2": whole_game.SCENARIOS,
}


def reference(game: str, scenario: Scenario) -> str:
    """For a job. It is part of the job's key, so no result of other versions is taken for it."""
    name = f"{game}/{scenario.id}/suite-{scenario.suite}/timing-{_core.TIMING_VERSION}"
    return f"{name}/{scenario.written}" if scenario.written else name


def resolve(name: str) -> Scenario:
    game, wanted, version, _ = name.split("/")
    scenarios = SUITES[version.removeprefix("suite-")][game]
    return next(scenario for scenario in scenarios if scenario.id == wanted)
