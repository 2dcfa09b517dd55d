"""Speech: who words it, when it may be said, and what became of it. It never costs a turn."""

import inspect
import logging
import uuid
from collections import deque
from collections.abc import Awaitable, Iterable
from typing import TypeVar, get_args

import trio
from trio.lowlevel import disable_ki_protection

from clankie.contracts.speech import Delivery, Moment, Receipt, Speech, SpeechSink, Utterance, Voice
from clankie.errors import ClankieError
from clankie.journal.records import Said, Turn, Volition

GAP_TURNS = 4
SINK_SECONDS = 5
VOICE_SECONDS = 60

_log = logging.getLogger("clankie.speech")
_T = TypeVar("_T")


class Narrator:
    def __init__(
        self,
        voice: Voice | None = None,
        sinks: Iterable[SpeechSink] = (),
        audience: str | None = None,
    ) -> None:
        if not (audience is None or (isinstance(audience, str) and len(audience) <= 200)):
            raise ClankieError("an audience is described in at most 200 characters")
        self.voice = voice
        self.sinks = list(sinks)
        for sink in self.sinks:
            if not callable(getattr(sink, "deliver", None)):
                raise ClankieError(f"{sink!r} is not a speech sink: it has no deliver(utterance)")
        self.audience = audience
        self.volition = Volition()
        self._spoke_on: int | None = None
        self._recent: deque[str] = deque(maxlen=3)

    def turns_since_spoke(self, turn: int) -> int | None:
        return None if self._spoke_on is None else turn - self._spoke_on

    async def narrate(self, turn: Turn, deadline: float) -> Said | None:
        if turn.attempt is None:
            return None
        self.volition.offered += 1
        since = turn.view.turns_since_spoke
        may_remark = since is None or since >= GAP_TURNS
        speech: Speech = turn.attempt.decision
        if self.voice and (may_remark or turn.view.interjection):
            speech = await self._consult(self.voice, turn, deadline)
        elif self.voice:
            self.volition.skipped += 1
            return None
        reply, remark = (speech.reply or "").strip(), (speech.speak or "").strip()
        if not (reply or remark):
            return None

        said = Said(reply or None, remark if may_remark and remark else None, bool(remark))
        self.volition.suppressed += said.suppressed
        event = _event(turn)
        if said.reply:
            await self._deliver(Utterance(str(uuid.uuid4()), "reply", said.reply, event), said)
        if said.speak:
            self.volition.taken += 1
            self._spoke_on = turn.past.turn
            utterance = Utterance(str(uuid.uuid4()), "remark", said.speak, event)
            said.narration = utterance if self.sinks else None
            await self._deliver(utterance, said)
        return said

    async def _consult(self, voice: Voice, turn: Turn, deadline: float) -> Speech:
        moment = Moment(
            turn=turn.past.turn,
            monologue=turn.attempt.decision.monologue if turn.attempt else None,
            effect=turn.past.effect,
            intent=turn.past.intent,
            objective=turn.objective,
            heard=turn.view.interjection,
            turns_since_spoke=turn.view.turns_since_spoke,
            audience=self.audience,
            recently_said=tuple(self._recent),
            frame_png=(turn.attempt.after if turn.attempt else turn.seen).picture.png(),
        )
        try:
            with trio.fail_at(min(deadline, trio.current_time() + VOICE_SECONDS)):
                speech = await _settled(voice.comment(moment))
            return Speech(reply=speech.reply, speak=speech.speak)
        except Exception as error:
            if not self.volition.failed:
                _log.warning("the voice failed, and play goes on: %r", error)
            self.volition.failed += 1
            return Speech()

    async def _deliver(self, utterance: Utterance, said: Said) -> None:
        self._recent.append(utterance.text)
        for sink in self.sinks:
            try:
                with trio.fail_after(SINK_SECONDS):
                    status = await _settled(sink.deliver(utterance))
            except Exception:
                status = None
            said.receipts.append(
                Receipt(
                    delivery_id=utterance.delivery_id,
                    kind=utterance.kind,
                    sink=type(getattr(sink, "__wrapped__", sink)).__name__,
                    status=status if status and status in get_args(Delivery) else "failed",
                )
            )


@disable_ki_protection
async def _settled(answer: _T | Awaitable[_T]) -> _T:
    return await answer if inspect.isawaitable(answer) else answer


def _event(turn: Turn) -> str:
    parts = (
        ("thought", turn.attempt and turn.attempt.decision.monologue, 160),
        ("observed", turn.past.effect, 120),
        ("goal", turn.objective, 80),
        ("next", turn.past.intent, 80),
    )
    lines = (f"{name}={' '.join(text.split())[:limit]}" for name, text, limit in parts if text)
    return "\n".join((f"turn={turn.past.turn}", *lines))
