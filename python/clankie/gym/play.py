"""`clankie/Play-v0`: a decoded game, by whole actions, rewarded for its milestones."""

from typing import Annotated, Any

from gymnasium import Env, spaces
from numpy.typing import NDArray
from pydantic import Field, PlainValidator

from clankie.body.local import LocalBody
from clankie.contracts import Action, AdvanceDialog, ButtonPress, FrameAdvance, Observation
from clankie.contracts.parsing import parse_action
from clankie.contracts.runs import ENDING
from clankie.emulator import Emulator, Source
from clankie.errors import ClankieError
from clankie.game import Game
from clankie.gym import features
from clankie.gym.episodes import Detour, Episode, Info, Settings, metadata, read_options
from clankie.loop.milestones import Milestones

Arrays = dict[str, NDArray[Any]]


class PlaySettings(Settings[Game]):
    actions: list[Annotated[Action, PlainValidator(parse_action)]] = Field(
        default=[
            *(ButtonPress(button=b) for b in ("up", "down", "left", "right", "a", "b", "start")),
            AdvanceDialog(),
            FrameAdvance(frames=60),
        ],
        min_length=1,
    )
    until: str | None = None
    """The milestone that ends an episode."""


class PlayEnv(Env[Arrays, Any]):
    """The manual's page on Gymnasium lists the settings."""

    metadata = metadata()

    def __init__(self, rom: Source | None = None, **settings: Any) -> None:
        self._settings = checked = PlaySettings(rom=rom, **settings)
        body = LocalBody(rom, speed=checked.speed, symbols=checked.symbols)
        identity = body.identity
        if identity.game is None:
            raise ClankieError(f"{identity.title} is not decoded: use clankie/Gba-v0")
        if checked.until not in (None, *identity.milestones):
            known = ", ".join(identity.milestones)
            raise ClankieError(f"{identity.title} has no milestone {checked.until!r}: use {known}")
        self._starts = checked.starts(body.emulator)
        self._episode = Episode()
        self._luck: int | None = None
        self._reached = Milestones()
        self.game = Game(body)
        self.milestones = features.main_milestones(identity.milestones)
        self.action_space = spaces.Discrete(len(checked.actions))
        self.observation_space = features.space(self.milestones)
        self.render_mode = checked.render_mode

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Arrays, Info]:
        options, cartridge = read_options(options), self.game.emulator.cartridge
        scratch = Emulator(cartridge, self._settings.speed)
        detour = Detour.to(options.get("state"), options, scratch)
        super().reset(seed=seed)
        state, self._luck = self._episode.begin(self._starts, seed, detour)
        self._open(cartridge, state)
        seen = self.game.observe()
        self._reached = Milestones()
        self._reached.note(seen)
        return self._encode(seen), {"observation": seen}

    def step(self, action: Any) -> tuple[Arrays, float, bool, bool, Info]:
        settings = self._settings
        result = self.game.act(settings.actions[self._episode.check(action, len(settings.actions))])
        seen = result.observation
        earned = float(
            len({*self.milestones, settings.until}.intersection(self._reached.note(seen)))
        )
        reward, terminated, truncated = self._episode.judge(settings, self.game, earned)
        return (
            self._encode(seen),
            reward,
            terminated or not {settings.until, ENDING}.isdisjoint(self._reached.known),
            truncated,
            {"observation": seen, "status": result.status, "effect": result.effect},
        )

    def render(self) -> Any:
        return self.game.emulator.screen if self.render_mode else None

    def _open(self, rom: Any, state: bytes) -> None:
        speed, symbols = self._settings.speed, self._settings.symbols
        self.game = Game(LocalBody(rom, state=state, seed=self._luck, speed=speed, symbols=symbols))

    def _encode(self, seen: Observation) -> Arrays:
        return features.encode(seen, self.milestones)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "game": self.game.emulator.save_state()}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        self._open(self._settings.rom, fields["game"])
        # Opening planted the episode's luck again.
        self.game.emulator.load_state(fields["game"])
