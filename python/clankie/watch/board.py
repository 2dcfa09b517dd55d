"""What the page says about a run. It is sent whole, so a viewer may miss any but the newest."""

from collections import deque

import orjson
import trio

from clankie._support import pages
from clankie.body import Identity
from clankie.contracts import Observation, Run
from clankie.contracts.usage import Usage
from clankie.journal.records import Turn

LINES_SHOWN = 40


class Board:
    def __init__(self, identity: Identity, mind: str, *, silent: bool) -> None:
        self.identity = identity
        self.mind = mind
        self.silent = silent
        self._lines: deque[dict[str, object]] = deque(maxlen=LINES_SHOWN)
        self._state: dict[str, object] = {"phase": "thinking", "turn": 0, "cost": _cost(None)}
        self._changed = trio.Event()

    def see(self, seen: Observation) -> None:
        members = seen.party and [
            member.model_dump(include={"nickname", "level", "current_hp", "max_hp", "status"})
            for member in seen.party.members
        ]
        self._post(party=members, place=seen.overworld and seen.overworld.place)
        if seen.milestones is not None:
            self._post(milestones=seen.milestones)

    def decide(self, turn: Turn) -> None:
        self._post(
            phase="acting",
            turn=turn.past.turn,
            monologue=turn.attempt and turn.attempt.decision.monologue,
            action=str(turn.past.action or "no action"),
            objective=turn.objective,
        )

    def settle(self, turn: Turn, spent: Usage | None) -> None:
        past, said = turn.past, turn.speech
        self._lines.appendleft(
            {
                "turn": past.turn,
                "action": str(past.action or "no action"),
                "status": past.status or "failed",
                "effect": past.effect,
                "heard": turn.view.interjection,
                "reply": said and said.reply,
                "speak": said and said.speak,
            }
        )
        self.see((turn.attempt.after if turn.attempt else turn.seen).observation)
        self._post(phase="thinking", turn=past.turn + 1, cost=_cost(spent))

    def set_controls(self, **controls: bool) -> None:
        if controls != self._state.get("controls"):
            self._post(controls=controls)

    def end(self, run: Run | None) -> None:
        self._post(phase="ended", outcome=run and run.outcome)

    def read(self) -> tuple[str, trio.Event]:
        """As JSON, with an event that is set once that is out of date."""
        return orjson.dumps({**self._state, "lines": [*self._lines]}).decode(), self._changed

    def _post(self, **news: object) -> None:
        self._state.update(news)
        self._changed.set()
        self._changed = trio.Event()


def _cost(spent: Usage | None) -> list[str]:
    """A headline, and its detail."""
    if spent is None:
        return ["Nothing", "No model has reported any use."]
    price = spent.estimated_cost_usd
    return [
        "Price unknown" if price is None else pages.dollars(price),
        f"{spent.input_tokens:,} tokens in, {spent.output_tokens:,} out, {spent.calls:,} calls",
    ]
