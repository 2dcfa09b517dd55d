"""One run of a batch, and what tells it from the others."""

import hashlib
import json
import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import UnionType
from typing import Any, Union, cast, get_args, get_origin

from pydantic.alias_generators import to_camel

from clankie import _core
from clankie._support import defaults
from clankie._support.files import expanded
from clankie.contracts import Limits
from clankie.emulator import Source
from clankie.errors import ClankieError
from clankie.minds import provider_of
from clankie.run.assembly import prepare
from clankie.run.options import DECLARED, planned_types
from clankie.run.playthrough import Playthrough

Row = dict[str, Any]
"""A line of results.jsonl."""

# What a batch decides for itself, or what makes sense for one run only.
NOT_IN_A_BATCH = [name for name, option in DECLARED.items() if not option.planned]


def _choices(hint: object) -> Iterator[Any]:
    if get_origin(hint) in (Union, UnionType):
        for part in get_args(hint):
            yield from _choices(part)
    else:
        yield hint


TYPES = {
    name: tuple(_choices(hint))
    for name, hint in {"rom": Source, **planned_types(), "provider": str}.items()
}
"""The types that each key of a plan takes."""
FILES = frozenset(name for name, types in TYPES.items() if os.PathLike[str] in types)
# Editors differ in how they store an accent, and that makes no other run.
_PROSE = frozenset(("task", "audience"))


@dataclass(frozen=True, slots=True)
class Job:
    key: str
    """The same for the same options and file contents, wherever the files are."""
    options: Mapping[str, Any]
    """As they were written."""
    files: Mapping[str, str]
    """The full path for each option that names a file."""
    scenario: str | None = None
    """The benchmark scenario that judges the run."""
    provider: str | None = None
    """Whom the run waits for, if its mind or its voice is a model."""
    referee: str | None = None
    """`module:class` of the `Judge` of its scenario. A worker finds it by this name."""

    @property
    def may_cost(self) -> bool:
        """The minds with a plain name are the bundled ones, which are free."""
        return ":" in self.options["mind"] or "voice" in self.options

    def prepare(self, folder: Path, **overrides: Any) -> Playthrough:
        """The run keeps all that it writes in `folder`, so that no run can see another's saves."""
        places = {"journal_dir": folder, "checkpoint_dir": folder / "checkpoints"}
        options = {"autosave": 0, **self.options, **self.files, **places, **overrides}
        if isinstance(options.get("limits"), dict):
            options["limits"] = Limits(**options["limits"])
        playthrough = prepare(options.pop("rom", None), **options)
        # A worker may play from copies, and a replay must look for the user's own files.
        start = cast(dict[str, object], playthrough.body.identity.start)
        for name, path in self.files.items():
            if f"{name}Path" in start:
                start[f"{name}Path"] = os.fsencode(path).decode(errors="replace")
        return playthrough

    def columns(self) -> Row:
        """The options as results name them. `turns` there is the turns taken."""
        options = {"rom": None, "mind": None, "seed": None, "until": None, **self.options}
        return {"maxTurns" if name == "turns" else to_camel(name): v for name, v in options.items()}


class JobMaker:
    """Files are looked for in `home`, and then in the working directory."""

    def __init__(self, home: Path, referee: str | None = None) -> None:
        self._home = home
        self._referee = referee
        self._files: dict[str, tuple[str, str]] = {}
        self._seen: Counter[str] = Counter()

    def make(self, given: Mapping[str, Any], scenario: str | None = None) -> Job:
        options = {"mind": defaults.MIND, "turns": defaults.TURNS, **given}
        for name in _PROSE & options.keys():
            options[name] = unicodedata.normalize("NFC", options[name])
        provider = options.pop("provider", None) or _provider(options)
        found = {name: self._find(name, options[name]) for name in FILES & options.keys()}
        essence = {**options, **{name: digest for name, (_, digest) in found.items()}}
        # Results on disk are matched by this key, so its recipe can never change.
        text = json.dumps([essence, scenario], sort_keys=True)
        key = hashlib.sha256(text.encode()).hexdigest()[:16]
        self._seen[key] += 1
        if self._seen[key] > 1:
            key = f"{key}-{self._seen[key]}"
        files = {name: path for name, (path, _) in found.items()}
        return Job(key, options, files, scenario, provider, self._referee if scenario else None)

    def _find(self, option: str, name: str) -> tuple[str, str]:
        """A file's full path and its digest."""
        if name not in self._files:
            try:
                path = expanded(name)
                if (self._home / path).exists() or not path.exists():
                    path = self._home / path
                if path.exists() and not path.is_file():
                    raise ValueError("it is not a file")
                if path.stat().st_size > _core.MAX_FILE_SIZE:
                    raise ValueError(f"it is over the limit of {_core.MAX_FILE_SIZE >> 20} MiB")
                with path.open("rb") as file:
                    digest = hashlib.file_digest(file, "sha256").hexdigest()
            except (OSError, ValueError) as error:
                cause = getattr(error, "strerror", None) or error
                raise ClankieError(f"cannot read the {option} {name!r}: {cause}") from None
            self._files[name] = str(path.absolute()), digest
        return self._files[name]


def _provider(options: Mapping[str, Any]) -> str | None:
    name = provider_of(options["mind"]) or provider_of(options.get("voice"))
    return name and (options.get("base_url") or name).rstrip("/")
