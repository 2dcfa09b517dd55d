"""A cartridge's standings as tables of text, for the terminal and the page alike."""

from collections.abc import Iterator
from typing import NamedTuple

from clankie._support.pages import duration
from clankie.batch.jobs import Row
from clankie.batch.tables import cost, figure
from clankie.bench.play.scenario import OPENING, WHOLE_GAME
from clankie.contracts.actions import CATALOGUE

_METRICS = {
    "acceptedActionRate": "accepted",
    "distinctAcceptedActionKeys": "distinct actions",
    "longestRepeatedInputRun": "longest repeat",
    "distinctTiles": "tiles",
    "actionsPerNewTile": "actions per tile",
    "longestStallTurns": "longest stall",
    "resolvedStallWindows": "stalls resolved",
    "coherence": "coherence",
}
_SHARES = ("acceptedActionRate", "coherence")


class Sheet(NamedTuple):
    headers: list[str]
    rows: list[list[str]]
    title: str


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def interval(totals: Row) -> str:
    low, high = totals["interval"]
    return f"{100 * low:.0f}-{100 * high:.0f}%" if totals["runs"] else "-"


def effort(split: Row) -> list[str]:
    """What it took to reach a milestone."""
    if not split["reached"]:
        return []
    turns = f"{figure(split['turns'])} turn{'' if split['turns'] == 1 else 's'}"
    paid = [f"{split['tokens']:,.0f} tokens", cost(split["costUsd"])] if split["tokens"] else []
    return [turns, duration(split["gameSeconds"]), *(part for part in paid if part != "-")]


def ranking(cartridge: Row) -> Sheet:
    rows = [
        [
            *(str(mind["rank"]), mind["mind"], f"{mind['succeeded']}/{mind['runs']}"),
            *(percent(mind["successRate"]), interval(mind)),
        ]
        for mind in cartridge["minds"]
    ]
    return Sheet(["rank", "mind", "succeeded", "rate", "95% interval"], rows, cartridge["title"])


def scenarios(cartridge: Row) -> Sheet:
    rows = [
        [
            *(played["id"], mind["mind"], f"{played['succeeded']}/{played['runs']}"),
            *(interval(played), ", ".join(effort(played["splits"][-1])) or "-"),
        ]
        for index in range(len(cartridge["scenarios"]))
        for mind in cartridge["minds"]
        for played in [mind["scenarios"][index]]
    ]
    headers = ["scenario", "mind", "succeeded", "95% interval", "median success"]
    return Sheet(headers, rows, "Scenarios")


def from_power_on(cartridge: Row) -> list[Row]:
    """Each mind's, if that scenario was played."""
    played = (scenario for mind in cartridge["minds"] for scenario in mind["scenarios"])
    return [scenario for scenario in played if scenario["id"] in (OPENING, WHOLE_GAME)]


def splits(cartridge: Row) -> Sheet:
    played = from_power_on(cartridge)
    rows = [
        [
            across[0]["milestone"],
            *(
                ", ".join([f"{split['reached']}/{opening['runs']}", *effort(split)])
                for split, opening in zip(across, played, strict=True)
            ),
        ]
        for across in zip(*(opening["splits"] for opening in played), strict=True)
    ]
    headers = ["milestone", *(mind["mind"] for mind in cartridge["minds"])]
    return Sheet(headers, rows, "Splits from power-on")


def spending(cartridge: Row) -> Sheet:
    def row(mind: Row) -> list[str]:
        each, seconds = mind["perMilestone"], mind["perMilestone"]["gameSeconds"]
        return [
            *(mind["mind"], figure(mind["milestones"]), figure(each["turns"])),
            "-" if seconds is None else duration(seconds),
            figure(each["tokens"] or None),
            cost(each["costUsd"]) if mind["milestones"] else "-",
            cost(mind["costUsd"]),
        ]

    headers = ["mind", "milestones", "turns", "game time", "tokens", "cost", "cost in all"]
    return Sheet(headers, [*map(row, cartridge["minds"])], "Spent per milestone, over all runs")


def competence(cartridge: Row) -> Sheet:
    rows = [
        [
            mind["mind"],
            *((percent if key in _SHARES else figure)(mind["metrics"][key]) for key in _METRICS),
            f"{mind['checksPassed']}/{mind['runs']}",
        ]
        for mind in cartridge["minds"]
    ]
    return Sheet(["mind", *_METRICS.values(), "all checks"], rows, "Competence, as means of runs")


def conditions(cartridge: Row) -> Sheet:
    def row(name: str, allowed: Row) -> list[str]:
        actions = allowed["actions"]
        budgets = {"{:,} tokens": "maxTokens", "${:g}": "maxCostUsd", "{:g} min": "maxMinutes"}
        return [
            name,
            " and ".join(allowed["sees"]),
            f"all {len(actions)}" if actions == [*CATALOGUE] else ", ".join(actions),
            f"{allowed['maxInputs']} presses, {allowed['maxFrames']:,} frames",
            ", ".join(form.format(allowed[key]) for form, key in budgets.items() if allowed[key]),
            "on" if allowed["rewind"] else "off",
        ]

    rows = [row(mind["mind"], mind["allowed"]) for mind in cartridge["minds"] if mind["allowed"]]
    return Sheet(["mind", "sees", "actions", "an action", "a run", "rewinding"], rows, "Allowed")


def caveats(cartridge: Row) -> Iterator[str]:
    """Why a mind's rate may be lower than its play deserves."""
    for mind in cartridge["minds"]:
        of = f"of {mind['mind']}'s {mind['runs']} runs"
        if mind["failed"]:
            yield f"{mind['failed']} {of} ended in an error"
        if mind["cutShort"]:
            yield f"{mind['cutShort']} {of} ran out of tokens, cost or time before their turns"
