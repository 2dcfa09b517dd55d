"""`clankie rom`"""

from clankie.cli import options
from clankie.cli.output import print_json, print_rows


def rom(
    rom: options.Rom = None, symbols: options.Symbols = None, as_json: options.Json = False
) -> None:
    """Say which cartridge this is, and what is decoded for it."""
    from clankie.body.local import LocalBody
    from clankie.contracts import Observation
    from clankie.contracts.actions import CATALOGUE

    body = LocalBody(rom, symbols=symbols)
    identity, cartridge = body.identity, body.emulator.cartridge
    decoded = identity.game is not None
    views = [part for part in Observation.model_fields if decoded and part != "frame"]
    actions = list(CATALOGUE) if decoded else ["button_press", "frame_advance"]
    if as_json:
        print_json(
            {
                "title": identity.title,
                "game": identity.game,
                "code": cartridge.code,
                "size": cartridge.size,
                "sha1": cartridge.sha1,
                "modified": identity.base is not None,
                "base": identity.base,
                "decoded": decoded,
                "whyUndecoded": identity.why_undecoded,
                "observations": views,
                "actions": actions,
                "milestones": identity.milestones,
            }
        )
        return
    print_rows(
        {
            "cartridge": identity.title,
            "header": f"{cartridge.title}, {cartridge.code}, {cartridge.size:,} bytes",
            "sha1": cartridge.sha1,
            "decoded": ", ".join(views) or "nothing: it runs with pictures and raw presses only",
            **({"because": identity.why_undecoded} if identity.why_undecoded else {}),
            "actions": ", ".join(actions),
            "milestones": ", ".join(identity.milestones) or "none",
        }
    )
