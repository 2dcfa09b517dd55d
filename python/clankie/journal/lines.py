"""The journal's lines. Key names and order are those of the V3 format."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from importlib.metadata import version
from typing import NamedTuple

import orjson

from clankie.body import Identity, Snapshot
from clankie.contracts.actions import CheckpointAction
from clankie.contracts.mind import Progress
from clankie.journal.jsonl import Line
from clankie.journal.places import timestamp
from clankie.journal.records import Attempt, Said, Summary, Turn

# An observation's parts, and their `kind` in a journal.
KINDS = {
    "scene": "scene",
    "overworld": "overworld",
    "battle": "battle",
    "dialog": "dialog",
    "menu": "menu",
    "party": "party",
    "bag": "inventory",
}
_SILENCE = Said(None, None, wanted=False)


class Stage(NamedTuple):
    sight: Snapshot
    encoded: orjson.Fragment
    sha256: str


class Lines:
    def __init__(self, run_id: str, identity: Identity) -> None:
        self._run_id = run_id
        self._identity = identity
        self._stage: Stage | None = None
        self._stages = 0
        self._progress: tuple[Progress, Line] | None = None

    def header(self, started: datetime, options: Mapping[str, object], state: Line | None) -> Line:
        identity = self._identity
        return {
            "kind": "header",
            "schemaVersion": 3,
            "runId": self._run_id,
            "environmentSessionId": self._run_id,
            "scenarioId": f"{identity.venue}:{identity.environment_id}",
            "startedAt": timestamp(started),
            "resumedFromCheckpointId": None,
            "journeyId": identity.journey_id,
            "environmentId": identity.environment_id,
            "venue": identity.venue,
            "producer": {"name": "clankie", "version": version("clankie")},
            "title": identity.title,
            **options,
            "start": {**identity.start, "state": state},
        }

    def stage(self, sight: Snapshot) -> Stage:
        """A sight is encoded once, however many stages it serves."""
        if self._stage is None or self._stage.sight is not sight:
            self._stage = self._encode(sight)
        return self._stage

    def _encode(self, sight: Snapshot) -> Stage:
        self._stages += 1
        parts = sight.plain or sight.observation.model_dump()
        envelope = {
            "schemaVersion": 1,
            "sessionId": self._run_id,
            "characterId": "clankie",
            "worldId": self._identity.environment_id,
            "goalVersion": 1,
            "capturedAt": timestamp(),
            "frame": parts["frame"],
        }
        observations = orjson.dumps(
            [
                {**envelope, "observationId": f"{kind}-{self._stages}", "kind": kind, "data": data}
                for part, kind in KINDS.items()
                if (data := parts[part]) is not None
            ],
            option=orjson.OPT_SORT_KEYS,
        )
        stage = {
            "observations": orjson.Fragment(observations),
            "provenance": sight.provenance,
            "trainer": parts["trainer"],
            "milestones": parts["milestones"],
            "frameDigest": sight.picture.digest,
        }
        digest = hashlib.sha256(observations).hexdigest()
        return Stage(sight, orjson.Fragment(orjson.dumps(stage)), digest)

    def _encode_progress(self, progress: Progress) -> Line:
        """What one turn ends with, the next begins with."""
        if self._progress is None or self._progress[0] is not progress:
            self._progress = progress, progress.model_dump()
        return self._progress[1]

    def turn(self, turn: Turn) -> Line:
        past, view, attempt = turn.past, turn.view, turn.attempt
        seen = self.stage(turn.seen)
        now = timestamp()
        result, detail, raw_input = (
            self._result(past.turn, past.effect, attempt, now)
            if attempt
            else (None, turn.failure, [])
        )
        said = turn.speech or _SILENCE
        line: Line = {
            "kind": "turn",
            "schemaVersion": 2,
            "at": now,
            "turn": {
                "turn": past.turn,
                "observationSha256": seen.sha256,
                "framebufferSha256": turn.seen.picture.sha256(),
                "monologue": attempt and attempt.decision.monologue,
                "intent": past.intent,
                "notes": turn.notes,
                "objective": turn.objective,
                "objectiveRetired": turn.objective_retired,
                "interjection": view.interjection,
                "reply": said.reply,
                "speak": said.speak,
                "speakSuppressed": said.suppressed,
                "speakWanted": said.wanted,
                "action": past.action and past.action.model_dump(),
                "outcome": past.outcome,
                "detail": detail,
                "effect": past.effect,
                "effectAdvice": None,
                "status": past.status,
                "stopReason": past.stop_reason,
                "input": raw_input,
                "milestones": turn.milestones,
            },
            "evidence": {
                "decision": seen.encoded,
                "immediatePreAction": attempt and self.stage(attempt.before).encoded,
                "postAction": attempt and self.stage(attempt.after).encoded,
                "actionResult": result,
                "progressBefore": self._encode_progress(view.progress),
                "progressAfter": self._encode_progress(turn.progress),
                "signals": {
                    **view.signals.model_dump(),
                    "previousObjective": view.objective,
                    "previousNotes": view.notes,
                    "decisionPreemptions": turn.deliberation.preemptions,
                    "stateRedecisions": turn.deliberation.redecisions,
                },
                "timing": {
                    "decisionStartedAt": timestamp(turn.decision_started),
                    "decisionSettledAt": timestamp(turn.decision_settled),
                    "actionStartedAt": attempt and timestamp(attempt.started),
                    "actionSettledAt": attempt and timestamp(attempt.settled),
                },
            },
        }
        if turn.usage:
            line["turn"]["usage"] = turn.usage.model_dump()
        if attempt and attempt.decision.notebook:
            line["turn"]["notebook"] = [note.model_dump() for note in attempt.decision.notebook]
        if turn.checkpoint_id:
            line["turn"]["checkpointId"] = turn.checkpoint_id
        if said.narration:
            line["speechDeliveryId"] = said.narration.delivery_id
            line["narrationEvent"] = said.narration.event
        if said.receipts:
            line["speechReceipts"] = [receipt.model_dump() for receipt in said.receipts]
        return line

    def _result(
        self, number: int, effect: str, attempt: Attempt, now: str
    ) -> tuple[Line, str, list[Line] | None]:
        """A turn's `actionResult`, `detail` and `input`."""
        refusal = attempt.report.refusal
        if refusal and attempt.remembered:
            result = {"source": "body", "status": "rejected", "summary": effect, "advice": None}
            return result, f"failed:known_non_retryable:{refusal.code}:{refusal.reason}", []
        if isinstance(attempt.decision.action, CheckpointAction):
            status = "rejected" if refusal else "completed"
            result = {"source": "body", "status": status, "summary": effect, "advice": None}
            return result, f"failed:{refusal.code}:{refusal.reason}" if refusal else effect, []
        envelope: Line = {
            "schemaVersion": 1,
            "actionId": f"action-{number}",
            "sessionId": self._run_id,
            "updatedAt": now,
            "acceptedGoalVersion": 1,
        }
        if refusal:
            envelope.update(
                status="failed", errorCode=refusal.code, message=refusal.reason, retryable=False
            )
            detail, raw_input = f"failed:{refusal.code}:{refusal.reason}", []
        else:
            outcome = attempt.report.model_dump(exclude_none=True)
            raw_input = outcome.pop("input", None)
            envelope.update(status="completed", outcome=outcome)
            costs = {key: outcome[key] for key in ("inputsSpent", "framesSpent", "screenChanged")}
            detail = orjson.dumps(costs).decode()
        return {"source": "environment", "result": envelope}, detail, raw_input

    def summary(self, summary: Summary, seconds: float) -> Line:
        run = summary.run
        return {
            "kind": "summary",
            "schemaVersion": 2,
            "at": timestamp(),
            "outcome": run.outcome,
            "turnsTaken": run.turns,
            "accepted": summary.accepted,
            "durationMs": round(seconds * 1000),
            "checkpointId": run.checkpoint_id,
            "progress": summary.progress.model_dump(),
            "volition": asdict(summary.volition),
            "coherence": run.coherence,
            "longestUnchangedRun": summary.longest_unchanged_run,
            "longestRecurringRun": summary.longest_recurring_run,
            "objectivesRetired": summary.objectives_retired,
            "frames": run.frames,
            "milestones": run.milestones,
            "frameDigest": run.frame_digest,
            "error": run.error,
            "limit": run.limit,
            **({"usage": run.usage.model_dump()} if run.usage else {}),
            **summary.losses,
        }
