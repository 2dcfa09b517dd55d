"""`clankie repl`"""

from typing import Unpack

from clankie.cli import options
from clankie.run.options import GameOptions


@options.with_flags(GameOptions)
def repl(
    rom: options.Rom = None, checkpoint: options.Checkpoint = None, **given: Unpack[GameOptions]
) -> None:
    """Open a Python prompt with `game` ready."""
    import clankie
    from clankie.repl import start

    start(clankie.open(rom, checkpoint=checkpoint, **given))
