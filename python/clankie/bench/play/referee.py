"""Judging a run from the game's memory, as it is played and again in a replay."""

import hashlib
from pathlib import Path

from clankie import _core
from clankie.batch.jobs import Job, Row
from clankie.bench.play import competence, own
from clankie.body.local import LocalBody
from clankie.contracts import Observation
from clankie.contracts.runs import RunOutcome
from clankie.emulator import Emulator
from clankie.errors import ClankieError
from clankie.journal.reader import Reader
from clankie.journal.replay import Replay

_ENDINGS = {"succeeded": RunOutcome.GOAL_REACHED, "lost": RunOutcome.STOPPED}
_SEES = {
    "both": ["observation", "picture"],
    "text": ["observation"],
    "picture": ["picture"],
}


class Referee:
    """It decodes for itself, as a mind can alter the observations that it is shown."""

    def __init__(self, reference: str, emulator: Emulator) -> None:
        self._scenario = own.resolve(reference)
        self._emulator = emulator
        self._session = _core.Session(emulator._native, None, None)
        self._start, self._start_sha256 = self._look()
        self._marks: list[Row] = []
        self._verdict = "unfinished"

    def turn_ended(self, turn: int) -> RunOutcome | None:
        """`None` until the scenario is decided."""
        if self._verdict == "unfinished":
            scenario, (now, sha256) = self._scenario, self._look()
            reached = {mark["milestoneId"] for mark in self._marks}
            for goal in scenario.goals:
                if goal.id not in reached and goal.holds(now, self._start):
                    reached.add(goal.id)
                    self._marks.append(
                        {"milestoneId": goal.id, "turn": turn, "observationSha256": sha256}
                    )
            if scenario.target.id in reached:
                self._verdict = "succeeded"
            elif scenario.over and scenario.over.holds(now, self._start):
                self._verdict = "lost"
        return _ENDINGS.get(self._verdict)

    def score(self, journal: Path) -> Row:
        """Once the run is over."""
        reader = Reader(journal)
        header, scenario = reader.header.raw, self._scenario
        metrics, splits = competence.measure(reader, scenario, self._marks)
        return {
            "suiteVersion": scenario.suite,
            "scenario": scenario.id,
            "game": self._session.game_id,
            "cartridge": self._session.title,
            "romSha1": self._emulator.cartridge.sha1,
            "startSha256": self._start_sha256,
            "allowed": _allowed(header),
            "verdict": self._verdict,
            "splits": splits,
            "metrics": metrics,
            "checks": competence.checks(scenario, metrics),
        }

    def _look(self) -> tuple[Observation, str]:
        decoded = self._session.observe()
        return Observation.model_validate_json(decoded), hashlib.sha256(decoded).hexdigest()


def _allowed(header: Row) -> Row:
    """A mind that is no bundled model is handed the whole view."""
    return {
        "sees": _SEES[header.get("model", {}).get("sight", "both")],
        "actions": header["actions"],
        "rewind": "load_checkpoint" in header["actions"],
        **header["start"]["limits"],
        **{name: header[name] for name in ("maxTokens", "maxCostUsd", "maxMinutes")},
    }


def dispute(job: Job, row: Row, journal: Path, cartridge: _core.Cartridge) -> str | None:
    """Replay a result's journal and judge it afresh. Gives what is wrong, if anything is."""
    assert job.scenario
    try:
        reader = Reader(journal)
        replay = Replay(reader, cartridge)
        start = LocalBody(cartridge, state=job.files.get("state"), seed=job.options["seed"])
        if replay.emulator.save_state() != start.emulator.save_state():
            return "it did not begin at the scenario's start, with its seed"
        referee = Referee(job.scenario, replay.emulator)
        verdict = replay.run(on_turn=lambda entry, _: referee.turn_ended(entry.turn.turn))
        if not verdict.ok:
            return f"turn {verdict.differs_at} does not replay: {verdict.reason}"
        found = {**referee.score(journal), "turns": verdict.turns, "frames": verdict.frames}
        found["usage"] = reader.summary and reader.summary.raw.get("usage")
    except ClankieError as error:
        return str(error)
    except (KeyError, TypeError, AttributeError):
        return "its journal is not that of a benchmark run"
    claimed = {**row, **row["score"]}
    wrong = [name for name in found if found[name] != claimed.get(name)]
    return f"the replay gives another {', '.join(wrong)}" if wrong else None
