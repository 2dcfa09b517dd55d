"""A user's own suite, read from TOML."""

import pkgutil
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, Field, model_validator

from clankie._support.extras import import_from
from clankie._support.files import expanded
from clankie._support.textfiles import read_text
from clankie.bench.play import goals, suite
from clankie.bench.play.goals import Goal
from clankie.bench.play.scenario import Scenario
from clankie.body.local import LocalBody
from clankie.contracts import Observation
from clankie.contracts.actions import Name
from clankie.contracts.base import Request
from clankie.errors import ClankieError

OWN = "own"
MAX_SUITE_BYTES = 1 << 20


class Aim(Request):
    place: Name | None = None
    milestone: Name | None = None
    item: Name | None = None
    check: Name | None = None

    @model_validator(mode="after")
    def _just_one(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise ValueError("a goal is one of place, milestone, item and check")
        return self

    def goal(self) -> Goal:
        if self.milestone:
            return goals.story(self.milestone)
        if self.check:
            return _checked(self.check)
        return goals.reached(self.place) if self.place else goals.holding(str(self.item))


class Written(Request):
    """A table of the file."""

    model_config = ConfigDict(str_strip_whitespace=True)

    id: str = Field(pattern=r"^[\w-]{1,40}$")
    task: str = Field(min_length=1, max_length=400)
    turns: int = Field(ge=1, le=1_000_000, strict=True)
    state: str | None = Field(default=None, min_length=1, exclude=True)
    goal: Aim

    def scenario(self) -> Scenario:
        written, target = self.model_dump_json(exclude_none=True), (self.goal.goal(),)
        return Scenario(self.id, self.task, self.turns, None, target, None, 1, OWN, written)


def read_suite(path: Path) -> tuple[Scenario, ...]:
    """States and modules are looked for beside the file."""
    text, home = read_text(path, MAX_SUITE_BYTES), expanded(path).absolute().parent
    import_from(home, Path.cwd())
    scenarios: dict[str, Scenario] = {}
    where = ""
    try:
        for number, table in enumerate(_tables(text), 1):
            where = f", scenario {number}"
            written = Written(**table)
            if written.id in scenarios:
                raise ClankieError(f"the id {written.id!r} is taken")
            state = home / expanded(written.state) if written.state else None
            scenarios[written.id] = replace(written.scenario(), state=state)
    except ClankieError as error:
        cause = str(error).replace("bad Written: ", "").replace("bad Aim: ", "")
        raise ClankieError(f"the suite {path.name!r}{where}: {cause}") from None
    return tuple(scenarios.values())


def vet(scenario: Scenario, body: LocalBody) -> None:
    """`body` is at the scenario's start."""
    goal, seen, identity = scenario.target, body.look().observation, body.identity
    if identity.game is None:
        raise ClankieError(f"{identity.title} is not decoded, so no goal can be judged on it")
    if goal.in_story and goal.id not in identity.milestones:
        known = ", ".join(identity.milestones)
        raise ClankieError(f"{identity.title} has no milestone {goal.id!r}: it has {known}")
    if goal.holds(seen, seen):
        raise ClankieError(f"the goal of {scenario.id} already holds at its start")


def resolve(reference: str) -> Scenario:
    """The scenario of a job, ours or a user's."""
    _, _, version, _, *written = reference.split("/", 4)
    if version == f"suite-{OWN}":
        return Written.model_validate_json(written[0]).scenario()
    return suite.resolve(reference)


def _tables(text: str) -> list[dict[str, Any]]:
    try:
        found = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ClankieError(f"it is not TOML: {error}") from None
    tables = found.pop("scenarios", None)
    if found:
        raise ClankieError(f"{min(found)!r:.80} is no key of a suite: use [[scenarios]]")
    if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        raise ClankieError("it has no scenarios: each starts with a line [[scenarios]]")
    return tables


def _checked(name: str) -> Goal:
    try:
        function = pkgutil.resolve_name(name)
    except Exception as error:
        raise ClankieError(f"cannot load the check {name!r}: {error!r}") from error

    def holds(now: Observation, _: Observation) -> bool:
        try:
            return bool(function(now))
        except Exception as error:
            raise ClankieError(f"the check {name!r} failed: {error!r}") from error

    return Goal("checked", holds)
