"""Cartridges, minds, scenarios and seeds, multiplied into a batch's jobs."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from clankie import _core
from clankie.batch.jobs import Job, JobMaker, Row
from clankie.batch.plan import MAX_RUNS, check, read_option
from clankie.bench.play import own, suite
from clankie.bench.play.scenario import Scenario
from clankie.bench.play.starts import start_states
from clankie.body.local import LocalBody
from clankie.errors import ClankieError

PRACTICE = "practice"
# What would make one mind's runs other than another's.
_THE_SUITES = ("rom", "state", "save", "symbols", "speed", "seed", "turns", "until", "task")


@dataclass(frozen=True, slots=True, eq=False)
class Course:
    """A cartridge, and the scenarios that are played on it."""

    path: Path | None
    cartridge: _core.Cartridge
    game: str
    title: str
    scenarios: tuple[Scenario, ...]


@dataclass(frozen=True, slots=True)
class Entry:
    course: Course
    mind: str
    """Its label, or else as it was written, with its options."""
    scenario: Scenario
    job: Job


def open_courses(roms: Sequence[str], wanted: Sequence[str], chosen: str = "1") -> list[Course]:
    """With no `wanted`, every scenario. A cartridge is counted once, however often it is named."""
    if chosen.isdecimal() and chosen not in suite.SUITES:
        bundled = ", ".join(suite.SUITES)
        raise ClankieError(f"there is no suite {chosen}: use {bundled}, or a file of your own")
    users = None if chosen.isdecimal() else own.read_suite(Path(chosen))
    courses: dict[str, Course] = {}
    known: dict[str, None] = {}
    for rom in roms or [PRACTICE]:
        path = None if rom == PRACTICE else Path(rom)
        body = LocalBody(path)
        game, cartridge = body.identity.game, body.emulator.cartridge
        for scenario in users or ():
            own.vet(scenario, LocalBody(cartridge, state=scenario.state))
        if game is None or not (scenarios := users or suite.SUITES[chosen].get(game)):
            raise ClankieError(
                f"the suite has no scenarios for {rom!r}: the bundled ones cover FireRed, "
                "LeafGreen and Emerald, and suite 1 the practice cartridge too"
            )
        known |= dict.fromkeys(scenario.id for scenario in scenarios)
        if played := tuple(s for s in scenarios if not wanted or s.id in wanted):
            course = Course(path, cartridge, game, body.identity.title, played)
            courses.setdefault(cartridge.sha1, course)
    if unknown := [name for name in wanted if name not in known]:
        raise ClankieError(f"there is no scenario {unknown[0]!r} here: use {', '.join(known)}")
    return list(courses.values())


def enter(
    courses: Sequence[Course],
    minds: Sequence[str],
    seeds: int,
    max_cost: float | None,
    on_making: Callable[[Course], object],
) -> list[Entry]:
    """The minds are checked before any start state is made."""
    field: dict[str, Row] = {}
    for text in minds:
        options = _read_mind(text)
        if field.setdefault(name := options.get("label") or text.strip(), options) != options:
            raise ClankieError(f"two minds have the label {name!r}")
    if len(field) * seeds * sum(len(course.scenarios) for course in courses) > MAX_RUNS:
        raise ClankieError(f"that is more than the limit of {MAX_RUNS:,} runs")
    maker, entries = JobMaker(Path.cwd(), "clankie.bench.play.referee:Referee"), []
    check([maker.make(options) for options in field.values()], max_cost)
    for course in courses:
        states = start_states(course.cartridge, course.scenarios, partial(on_making, course))
        # Seeds vary slowest, so that a batch that is cut short has treated all alike.
        for seed, scenario, mind in product(range(1, seeds + 1), course.scenarios, field):
            state = states.get(scenario.id, scenario.state)
            given = {
                **field[mind],
                "rom": course.path and str(course.path),
                "state": state and str(state),
                "seed": seed,
                "turns": scenario.turns,
                "task": scenario.task,
                "until": scenario.target.id if scenario.target.in_story else None,
                "rewind": False,
            }
            options = {name: value for name, value in given.items() if value is not None}
            job = maker.make(options, suite.reference(course.game, scenario))
            entries.append(Entry(course, mind, scenario, job))
    return entries


def _read_mind(text: str) -> Row:
    """`NAME KEY=VALUE ...`, split as a shell would."""
    try:
        name, *rest = shlex.split(text) or [""]
    except ValueError as error:
        raise ClankieError(f"cannot read the mind {text!r}: {str(error).lower()}") from None
    options = dict(map(read_option, rest))
    for key in options.keys() & {*_THE_SUITES, "rewind", "mind"}:
        raise ClankieError(f"a mind cannot choose its {key}: the suite does")
    return {"mind": name, **options}
