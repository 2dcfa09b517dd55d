"""Each region's walkthrough."""

from clankie.contracts.observations import Trainer
from clankie.minds.guide.steps import Walkthrough
from clankie.minds.guide.walkthroughs import hoenn, kanto, practice

_NONE = Walkthrough()


def walkthrough(game: str | None, trainer: Trainer | None) -> Walkthrough:
    match game:
        case "firered" | "leafgreen":
            return kanto.KANTO
        case "emerald":
            return hoenn.AS_GIRL if trainer and trainer.gender == "girl" else hoenn.AS_BOY
        case "practice":
            return practice.PRACTICE
        case _:
            return _NONE
