"""The settings of `clankie/Gba-v0`, and the lenses through which they show a console."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import Field, InstanceOf, model_validator

from clankie import _core
from clankie.emulator import WORK_RAM
from clankie.gym.episodes import Memo, Settings
from clankie.gym.readings import Exploration

_Address = Annotated[int, Field(ge=0, lt=2**32)]
_Length = Annotated[int, Field(ge=1, le=_core.MAX_CARTRIDGE_SIZE)]
_Size = tuple[Annotated[int, Field(ge=1, le=160)], Annotated[int, Field(ge=1, le=240)]]
Part = Literal["rgb", "grey", "gray", "ram", "decoded", "visited"]
PICTURES = ("rgb", "grey", "gray")


class GbaSettings(Settings[Any]):
    actions: list[str | list[str]] = Field(
        default=[[], "up", "down", "left", "right", "a", "b", "start", "select", "l", "r"],
        min_length=1,
    )
    """Each is a button, or a list of buttons held together."""
    frame_skip: int = Field(default=4, ge=1, le=3600)
    hold_frames: int | None = Field(default=None, ge=1)
    """`None` holds the buttons for the whole step."""
    observation: Part | Annotated[list[Part], Field(min_length=1)] = "rgb"
    """A list gives a dict."""
    size: _Size | None = None
    """The picture's height and width."""
    channels: Literal["first", "last"] | None = None
    ram: list[tuple[_Address, _Length]] | None = Field(default=None, min_length=1)
    radius: int | None = Field(default=None, ge=1, le=127)
    """Of the mask of visited tiles."""
    decoded: bool = False
    reward: InstanceOf[Exploration] | Callable[[Any, Memo], float] | None = None  # type: ignore[assignment]

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.hold_frames and self.hold_frames > self.frame_skip:
            raise ValueError(f"hold_frames is more than the {self.frame_skip} frames of a step")
        for name, part in ("ram", "ram"), ("radius", "visited"):
            if getattr(self, name) and part not in self.parts:
                raise ValueError(f"{name} goes with observation={part!r}")
        for name in "size", "channels":
            if getattr(self, name) and not self.has_picture:
                raise ValueError(
                    f"{name} goes with a picture, not with observation={self.observation!r}"
                )
        return self

    @property
    def parts(self) -> list[Part]:
        given = self.observation
        return [given] if isinstance(given, str) else [*dict.fromkeys(given)]

    @property
    def has_picture(self) -> bool:
        return any(part in PICTURES for part in self.parts)

    @property
    def decodes(self) -> bool:
        """Whatever needs the game decoded asks for that."""
        shows = "decoded" in self.parts or "visited" in self.parts
        return self.decoded or shows or isinstance(self.reward, Exploration)

    def lens(self, part: Part) -> Any:
        """As `_core.Stepper` takes it."""
        if part in PICTURES:
            return (*(self.size or (160, 240)), part != "rgb")
        return self.ram or [*WORK_RAM] if part == "ram" else 2 * (self.radius or 7) + 1
