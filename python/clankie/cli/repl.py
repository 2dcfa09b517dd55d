"""`clankie repl`"""

from clankie.cli import options


def repl(
    rom: options.Rom = None,
    seed: options.Seed = None,
    state: options.State = None,
    save: options.Save = None,
    speed: options.Speed = "turbo",
    symbols: options.Symbols = None,
) -> None:
    """Open a Python prompt with `game` ready."""
    import clankie
    from clankie.repl import start

    start(clankie.open(rom, seed=seed, state=state, save=save, speed=speed, symbols=symbols))
