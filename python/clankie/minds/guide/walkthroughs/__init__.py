"""Each region's walkthrough."""

from clankie.contracts.observations import Trainer
from clankie.minds.guide.steps import Walkthrough
from clankie.minds.guide.walkthroughs import hoenn, kanto, practice

_NONE = Walkthrough()


def walkthrough(game: str | None, trainer: Trainer | None) -> Walkthrough:
    match game:
        case "firered" | "leafgreen":
            return kanto.KANTO
        case "emerald" | "ruby" | "sapphire":
            return hoenn.walkthrough(game == "emerald", bool(trainer and trainer.gender == "girl"))
        case "practice":
            return practice.PRACTICE
        case _:
            return _NONE
