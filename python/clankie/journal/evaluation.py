"""A journal judged turn by turn, in the original evaluator's form."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path

from clankie.journal import eventlog, jsonl, verdicts
from clankie.journal.entries import Evidence, Play, Timing, TurnEntry
from clankie.journal.jsonl import Line
from clankie.journal.reader import Reader

COUNTED = (
    "intentToAction",
    "goalToAction",
    "movementEffectiveness",
    "sceneActionAppropriateness",
    "rejectionRecovery",
    "narration",
)
_DECISION = {
    *("monologue", "objective", "objective_retired", "intent", "notes"),
    *("action", "outcome", "effect", "effect_advice"),
}


class Evaluation:
    """`totals` is of the turns that `turns` has given, so that neither is held in memory."""

    def __init__(
        self, reader: Reader, events: Path | None = None, receipts: Path | None = None
    ) -> None:
        self._reader = reader
        self._ending = eventlog.ending(reader.path, reader.header.run_id, events)
        self._receipts = _index(receipts) if receipts else {}
        self._counts: dict[str, Counter[str]] = {key: Counter() for key in ("outcomes", *COUNTED)}
        self._timed: Counter[str] = Counter()
        self._milliseconds: Counter[str] = Counter()
        self._stalled = 0
        self._longest: dict[str, int | None] = dict.fromkeys(
            ("maxTurnsSinceNewTile", "maxRepeatedTurns", "maxRecurringTurns")
        )

    def turns(self) -> Iterator[Line]:
        previous = None
        for entry, following in pairwise(chain(self._reader.turns(), [None])):
            assert entry is not None
            play = entry.turn
            judged = self._judge(
                entry,
                _neighbour(previous, play.turn - 1),
                _neighbour(following, play.turn + 1),
            )
            self._count(entry, judged)
            yield judged
            previous = entry

    def totals(self) -> Line:
        reader, header = self._reader, self._reader.header
        turns = self._counts["outcomes"].total()
        return {
            "run": {
                "runId": header.run_id,
                "scenarioId": header.scenario_id,
                "journalSchemaVersion": header.schema_version,
                "startedAt": header.started_at,
                "terminal": eventlog.terminal(reader.summary, self._ending),
            },
            "aggregate": {
                "turns": turns,
                **self._counts,
                "timing": {part: self._timing(part, turns) for part in ("decision", "action")},
                "stalls": {"signalledTurns": self._stalled, **self._longest},
                "summary": reader.summary and reader.summary.raw,
            },
            "damage": reader.damage,
        }

    def _judge(self, entry: TurnEntry, previous: Play | None, following: Play | None) -> Line:
        play, delivery = entry.turn, entry.speech_delivery_id
        timing = entry.evidence.timing if entry.evidence else Timing()
        movement = verdicts.movement(entry)
        receipts = [
            *((own.status, None) for own in entry.speech_receipts if own.delivery_id == delivery),
            *self._receipts.get(delivery, ()),
        ]
        return {
            "turn": play.turn,
            "at": entry.at,
            "decision": play.model_dump(include=_DECISION),
            "evidence": entry.raw.get("evidence"),
            "movement": movement,
            "communication": {
                "deliveryId": delivery,
                "narrationEvent": entry.narration_event,
                "matchingReceiptTypes": [kind for kind, _ in receipts],
            },
            "verdicts": {
                "intentToAction": verdicts.intent_to_action(play),
                "goalToAction": verdicts.goal_to_action(play),
                "planContinuity": verdicts.plan_continuity(previous, play),
                "sceneActionAppropriateness": verdicts.appropriateness(entry),
                "movementEffectiveness": movement["effectiveness"],
                "rejectionRecovery": verdicts.rejection_recovery(play, following),
                "narration": verdicts.narration(entry, receipts),
            },
            "timing": {"decisionMs": timing.decision_ms, "actionMs": timing.action_ms},
        }

    def _count(self, entry: TurnEntry, judged: Line) -> None:
        self._counts["outcomes"][entry.turn.outcome] += 1
        for key in COUNTED:
            self._counts[key][judged["verdicts"][key]] += 1
        for key, milliseconds in judged["timing"].items():
            if milliseconds is not None:
                self._timed[key] += 1
                self._milliseconds[key] += milliseconds
        if entry.evidence:
            self._count_stalls(entry.evidence)

    def _count_stalls(self, evidence: Evidence) -> None:
        signals = evidence.signals
        self._stalled += signals.stalled_for_turns is not None
        runs = (
            evidence.progress_before.turns_since_new_tile,
            signals.repeating_for_turns,
            signals.recurring_for_turns,
        )
        for (key, longest), turns in zip(self._longest.items(), runs, strict=True):
            if turns is not None:
                self._longest[key] = max(turns, longest or 0)

    def _timing(self, part: str, turns: int) -> Line:
        known, total = self._timed[f"{part}Ms"], self._milliseconds[f"{part}Ms"]
        return {
            "known": known,
            "unknown": turns - known,
            "totalMs": total if known else None,
            "averageMs": total / known if known else None,
        }


def _neighbour(entry: TurnEntry | None, number: int) -> Play | None:
    """Beside a lost line, what came before or after is unknown."""
    return entry.turn if entry and entry.turn.turn == number else None


def _index(path: Path) -> dict[str | None, list[tuple[str, object]]]:
    """The type and phase of the original's voice receipts, by delivery."""
    receipts = defaultdict[str | None, list[tuple[str, object]]](list)
    for receipt in jsonl.objects(path):
        match receipt:
            case {"type": str(kind), "data": {"deliveryId": str(delivery)} as data}:
                receipts[delivery].append((kind, data.get("phase")))
            case _:
                continue
    return receipts
