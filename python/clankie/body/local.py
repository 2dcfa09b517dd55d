"""A body that is an emulator in this process. It stands still between actions."""

import copy
import os
from dataclasses import replace
from functools import cached_property
from typing import Self
from urllib.parse import quote

import numpy as np
import orjson

from clankie import _core
from clankie._support.files import expanded
from clankie._support.textfiles import UnreadableError, read_text
from clankie.body import ActionOutcome, Body, Identity, Snapshot
from clankie.body.frames import Still
from clankie.contracts import Action, Limits, Observation
from clankie.contracts.hidden import Inspection
from clankie.contracts.observations import Boxed, Chart
from clankie.contracts.results import Report
from clankie.emulator import Emulator, Source, Speed
from clankie.errors import ClankieError

StrPath = str | os.PathLike[str]
# What encodeURIComponent leaves alone, and `quote` does not.
_URI_MARKS = "!*'()"
_MAX_SYMBOL_BYTES = 64 << 20

# Checkpoints are kept by journey, and those of every other cartridge are stored under its hash.
_NAMED_JOURNEYS = ("BPRE", "BPGE", "BPEE")


class LocalBody(Body):
    emulator: Emulator

    def __init__(
        self,
        rom: Source | _core.Cartridge | None = None,
        *,
        state: Source | None = None,
        save: Source | None = None,
        seed: int | None = None,
        speed: Speed = "turbo",
        symbols: StrPath | None = None,
        limits: Limits | None = None,
        profile: str = "main",
    ) -> None:
        self.seed = seed = None if seed is None else _checked(seed)
        if not (isinstance(profile, str) and profile.isprintable() and 0 < len(profile) <= 40):
            raise ClankieError(f"a profile is a name of 1 to 40 characters, not {profile!r}")
        if not isinstance(limits, Limits | None):
            raise ClankieError(f"limits must be a clankie.Limits, not {limits!r}")
        self.limits = limits or Limits()
        self.emulator = emulator = Emulator(rom, speed)
        if state is not None:
            emulator.load_state(state)
        # After the state, which replaces the save memory with its own.
        if save is not None:
            emulator.load_save(save)
        start_state = None if state is None and save is None else emulator.save_state()
        self.symbols = read_symbols(symbols)
        self._session = _core.Session(emulator._native, seed, self.symbols)
        self._seen: tuple[int, Snapshot] | None = None

        cartridge, game = emulator.cartridge, self._session.game_id
        self._provenance = {
            "body": "local",
            "coreId": f"mgba/{emulator.speed}/{_core.TIMING_VERSION}",
            "romSha256": cartridge.sha256,
            "real": True,
        }
        environment = _environment_id(None if self._session.base else game, cartridge.sha1)
        named = game == "practice" or symbols is not None or cartridge.code in _NAMED_JOURNEYS
        journey = environment if named else _environment_id(None, cartridge.sha1)
        self.identity = Identity(
            venue="local",
            game=game,
            title=self._session.title or cartridge.title,
            milestones=tuple(self._session.milestones),
            environment_id=environment,
            journey_id=f"local:{journey}:profile:{quote(profile, safe=_URI_MARKS)}",
            start={
                "romPath": _where(rom),
                "romSha1": cartridge.sha1,
                "statePath": _where(state),
                "savePath": _where(save),
                "symbolsPath": _where(symbols),
                "speed": emulator.speed,
                "timingVersion": _core.TIMING_VERSION,
                "seed": seed,
                "frame": emulator.frame,
                "input": orjson.loads(self._session.opening_input()),
                "limits": self.limits.model_dump(),
            },
            start_state=start_state,
            base=self._session.base,
            why_undecoded=self._session.why_undecoded,
        )

    @cached_property
    def decoder(self) -> _core.Decoder | None:
        """Reads what a player cannot see. Nothing from it may reach a view."""
        return _core.Decoder.of(self.emulator.cartridge, self.symbols)

    def fork(self) -> Self:
        """An independent copy. An action that ran out of budget does not go on in it."""
        twin, state = copy.copy(self), self.emulator.save_state()
        twin.emulator, twin._seen = self.emulator.fork(), None
        twin._session = _core.Session(twin.emulator._native, self.seed, self.symbols)
        # Opening planted the seed again.
        twin.emulator.load_state(state)
        return twin

    def reseed(self, seed: int) -> None:
        self._decoded()
        self.seed = _checked(seed)
        self._session.reseed(self.seed)

    def inspect(self) -> Inspection:
        return Inspection.model_validate_json(self._decoded().inspect(self.emulator._native))

    def _decoded(self) -> _core.Decoder:
        if self.decoder is None:
            raise ClankieError(f"{self.identity.title} is not decoded")
        return self.decoder

    def begin_from(self, state: bytes, *, reseed: bool = False) -> None:
        """Start from here instead. The game's luck carries on, unless the seed is planted again."""
        self.emulator.load_state(state)
        if reseed and self.seed is not None:
            self._session.reseed(self.seed)
            state = self.emulator.save_state()
        start = {**self.identity.start, "frame": self.emulator.frame, "input": []}
        self.identity = replace(self.identity, start=start, start_state=state)

    def catch_up(self, state: bytes) -> None:
        """Go to where this same game got with no input. An unfinished action can still go on."""
        frame = self.emulator.frame
        self.emulator.load_state(state)
        if self.emulator.frame > frame:
            self._session.idled(self.emulator.frame - frame)

    def look(self) -> Snapshot:
        revision = self.emulator._native.revision
        if self._seen is None or self._seen[0] != revision:
            plain = orjson.loads(self._session.observe())
            observation, picture = Observation.model_validate(plain), Still.of(self.emulator)
            self._seen = revision, Snapshot(observation, picture, self._provenance, plain=plain)
        return self._seen[1]

    def routes(self) -> bytes:
        return self._session.memory()

    def remember(self, routes: bytes) -> None:
        self._session.remember(routes)

    def chart(self, place: str | None) -> Chart:
        if not isinstance(place, str | None):
            raise ClankieError(f"a place is a name or a map id, not {place!r}")
        return Chart.model_validate_json(self._session.chart(place))

    def boxes(self) -> list[Boxed] | None:
        stored = orjson.loads(self._session.boxes())
        return None if stored is None else [Boxed.model_validate(each) for each in stored]

    def perform(self, action: Action) -> Report:
        request = action.model_dump_json().encode()
        report = self._session.act(request, self.limits.max_inputs, self.limits.max_frames)
        return Report.model_validate_json(report)

    # An action takes milliseconds, and a hop to a thread would cost more than the rest of a turn.
    async def observe(self) -> Snapshot:
        return self.look()

    async def act(self, action: Action, seen: Snapshot) -> ActionOutcome:
        before = self.look()
        return ActionOutcome(self.perform(action), before, self.look())


def _checked(seed: object) -> int:
    if not (isinstance(seed, int | np.integer) and 0 <= int(seed) < 2**64):
        raise ClankieError(f"a seed is a whole number from 0 to {2**64 - 1}, not {seed!r}")
    return int(seed)


def _environment_id(game: str | None, sha1: str) -> str:
    if game is None:
        return f"gba-{sha1[:12]}"
    return game if game == "practice" else f"pokemon-{game}"


def _where(source: object) -> str | None:
    if not isinstance(source, str | os.PathLike):
        return None
    return os.fsencode(expanded(source).absolute()).decode(errors="replace")


def read_symbols(path: StrPath | None) -> str | None:
    if path is None:
        return None
    if not isinstance(path, str | os.PathLike):
        raise ClankieError(f"symbols must be a path, not {type(path).__name__}")
    try:
        return read_text(path, _MAX_SYMBOL_BYTES)
    except UnreadableError as error:
        raise ClankieError(f"cannot read the symbol file {error.path!r}: {error.cause}") from None
