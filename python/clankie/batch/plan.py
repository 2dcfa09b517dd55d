"""A plan file, read into jobs. Whatever would fail at a run's start fails here."""

import difflib
import itertools
import json
import math
import re
import tempfile
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic.alias_generators import to_snake

from clankie._support.extras import import_from
from clankie._support.files import expanded
from clankie._support.textfiles import read_text
from clankie.batch.jobs import FILES, NOT_IN_A_BATCH, TYPES, Job, JobMaker
from clankie.contracts import Limits
from clankie.emulator import Emulator
from clankie.errors import ClankieError

MAX_PLAN_BYTES = 2 << 20
MAX_RUNS = 200_000

_DEEP_KEY = re.compile(r"^[ \t]*+(?!#)(?:[^.\n]*+\.){1000}", re.MULTILINE)
_WORDING = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    Limits: "a table",
}
_KEYS = [
    name
    for name, types in TYPES.items()
    if any(kind in _WORDING or get_origin(kind) in (Literal, Mapping) for kind in types)
]


def read_plan(path: Path, max_cost: float | None = None) -> list[Job]:
    """The plan's folder is added to the places where minds are imported from."""
    text = read_text(path, MAX_PLAN_BYTES)
    home = expanded(path).absolute().parent
    import_from(home)
    where = ""
    try:
        maker, jobs, tables = JobMaker(home), list[Job](), list[list[dict[str, Any]]]()
        # All are counted before any is tried, which takes far longer.
        for number, table in enumerate(_tables(text), 1):
            where = f", table {number}"
            tables.append([*_expand(table, MAX_RUNS - sum(map(len, tables)))])
        for number, runs in enumerate(tables, 1):
            where = f", table {number}"
            made = [maker.make(options) for options in runs]
            check(made, max_cost)
            jobs += made
    except ClankieError as error:
        raise ClankieError(f"the plan {path.name!r}{where}: {error}") from None
    return jobs


def check(jobs: Iterable[Job], max_cost: float | None) -> None:
    """Set each run up without playing it. Of those that differ only by seed, the extremes do."""
    alike: dict[str, list[Job]] = {}
    for job in jobs:
        alike.setdefault(repr({**job.options, "seed": None}), []).append(job)
    cartridge = cache(lambda path: Emulator(path).cartridge)
    with tempfile.TemporaryDirectory() as scratch:
        for group in alike.values():
            group.sort(key=lambda job: job.options.get("seed", 0))
            for job in group[:1] + group[1:][-1:]:
                # With a limit on its cost, a run refuses a model whose price is not known.
                cost = job.options.get("max_cost", max_cost)
                job.prepare(Path(scratch), max_cost=cost, rom=cartridge(job.files.get("rom")))


def read_option(text: str) -> tuple[str, object]:
    """`KEY=VALUE` from a command line, as it would be in a plan. Text needs no quotes."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise ClankieError(f"an option is KEY=VALUE, not {text!r}")
    name = _known(key, _KEYS)
    try:
        return name, _typed(name, tomllib.loads(f"value = {value}")["value"])
    except (ValueError, RecursionError, ClankieError):
        return name, _typed(name, value)


def _tables(text: str) -> list[dict[str, Any]]:
    # tomllib's time and memory grow with the square of a dotted key's depth.
    if _DEEP_KEY.search(text):
        raise ClankieError("a line has over 1,000 dots")
    try:
        plan = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ClankieError(f"it is not TOML: {error}{_hint(text, str(error))}") from None
    for key in plan:
        if _spelling(key) in _KEYS:
            raise ClankieError(f"{key} must be under a [[runs]] line")
        _known(key, ["runs"])
    tables = [table for runs in plan.values() for table in _listed(runs)]
    if not tables or not all(isinstance(table, dict) for table in tables):
        raise ClankieError("it has no runs: each starts with a line [[runs]]")
    return tables


def _hint(text: str, error: str) -> str:
    """For the faults that are hard to see: a pasted character, and a Windows path."""
    if not (place := re.search(r"line (\d+), column (\d+)\)$", error)):
        return ""
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2])
    if error.startswith(("Unescaped", "Invalid hex")):
        return "; a path with backslashes goes in 'single quotes'"
    found = line[column - 1 : column]
    return "" if found.isascii() else f"; that is a {unicodedata.name(found, ascii(found))}"


def _expand(table: dict[str, Any], room: int) -> Iterator[dict[str, Any]]:
    values: dict[str, list[Any]] = {}
    for key, given in table.items():
        name = _known(key, _KEYS)
        if name in values:
            raise ClankieError(f"{name} is given twice")
        if given == []:
            raise ClankieError(f"{name} is an empty list, which would make no runs")
        values[name] = [_typed(name, value) for value in _listed(given)]
    if math.prod(map(len, values.values())) > room:
        raise ClankieError(f"it makes more than the limit of {MAX_RUNS:,} runs")
    for choice in itertools.product(*values.values()):
        yield dict(zip(values, choice, strict=True))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _spelling(key: str) -> str:
    return to_snake(key[:80].replace("-", "_"))


def _known(key: str, keys: list[str]) -> str:
    if (name := _spelling(key)) in keys:
        return name
    if name in NOT_IN_A_BATCH:
        why = "each run is a new local game, with its own folder in --out"
        raise ClankieError(f"a batch has no {name}: {why}")
    nearest = difflib.get_close_matches(name, keys, 1, cutoff=0.5)
    advice = f"did you mean {nearest[0]!r}?" if nearest else f"use {', '.join(keys)}"
    raise ClankieError(f"there is no key {key!r:.80}: {advice}")


def _typed(name: str, value: object) -> object:
    types = (str,) if name in FILES else TYPES[name]
    words = [word for kind in types if get_origin(kind) is Literal for word in get_args(kind)]
    if isinstance(value, str) and value.lower() in words:
        return value.lower()
    if type(value) is int and not -(2**64) < value < 2**64:
        raise ClankieError(f"{name} is too large a number")
    if type(value) is int and float in types and int not in types:
        return float(value)
    if type(value) in types and (not isinstance(value, float) or math.isfinite(value)):
        return value
    if isinstance(value, dict) and any(get_origin(kind) is Mapping for kind in types):
        # As JSON, so that the table is the same in a worker and in the results.
        with suppress(TypeError, ValueError, RecursionError):
            return json.loads(json.dumps(value, allow_nan=False))
    if isinstance(value, dict) and Limits in types:
        return Limits(**value).model_dump(by_alias=False)
    wanted = " or ".join([*map(repr, words), *(_WORDING[t] for t in types if t in _WORDING)])
    wanted = wanted or "a table of JSON values"
    given = "a list or a table" if isinstance(value, list | dict) else f"{value!r:.80}"
    raise ClankieError(f"{name} must be {wanted}, not {given}")
