"""Which milestones play has reached, as against those that its game already held."""

from dataclasses import dataclass, field

from clankie.contracts import Mode, Observation

_OPENING = (Mode.MENU, Mode.DIALOG, Mode.NAMING)
"""With the flags unreadable, these can only be the screens before play."""
_ENTERING = "new_game"
"""Starting a game reaches it, and so does continuing one."""


@dataclass
class Milestones:
    """The game's flags cannot be read in a fade or at the title, so a start may not show them."""

    known: list[str] = field(default_factory=list)
    readable: bool = False
    from_title: bool = False

    def note(self, seen: Observation) -> list[str]:
        """Those that play has reached since the last call."""
        if seen.milestones is None:
            self.from_title |= seen.scene.mode in _OPENING
            return []
        new = [name for name in seen.milestones if name not in self.known]
        self.known += new
        if not self.readable:
            self.readable = True
            return [name for name in new if name == _ENTERING and self.from_title]
        return new
