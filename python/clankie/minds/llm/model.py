"""Calling a model: backing off, counting what it costs, and keeping the key out of every record."""

import json
import logging
from collections.abc import Callable, Mapping

import trio

from clankie.contracts.usage import UNREPORTED_CALL_TOKENS, Usage
from clankie.errors import InvalidAnswerError, MindUnavailableError
from clankie.minds.llm import prices
from clankie.minds.llm.failures import PassingError, explanation, refusal
from clankie.minds.llm.provider import Json, Provider, Question, Reply, Tokens

WAITS = (1, 2, 4, 8)
"""Seconds between tries. One more failure than these, in a row, is the end."""
LONGEST_WAIT = 300
_NOTHING = Tokens(0, 0)

_log = logging.getLogger("clankie.models")


class Model:
    def __init__(
        self,
        provider: Provider,
        name: str,
        *,
        timeout: float,
        price: str | None = None,
        params: Mapping[str, object] | None = None,
    ) -> None:
        self.provider = provider
        self.name = name
        self.price = prices.listed(name, provider.url) if price is None else prices.stated(price)
        self.params = params or {}
        self.record: Callable[[Json], object] | None = None
        self._timeout = timeout
        self._usage: Usage | None = None
        self._failures = 0
        self._has_answered = False
        self._gone: str | None = None

    async def ask(
        self, question: Question, label: Json, limits: Mapping[str, int], *, patient: bool = True
    ) -> Json:
        """The object that the model answers with, its texts trimmed to their `limits`."""
        request = _merged(self.provider.request(self.name, question), self.params)
        reply = await self._persist(request, label, patient)
        if reply.fault:
            raise InvalidAnswerError(reply.fault)
        answer = _object_in(reply.text)
        for field, limit in limits.items():
            if isinstance(text := answer.get(field), str) and len(text) > limit:
                answer[field] = text[: limit - 1] + "…"
                self._usage = Usage(calls=0, estimated_cost_usd=0, trimmed_fields=1) + self._usage
        return answer

    def take_usage(self) -> Usage | None:
        usage, self._usage = self._usage, None
        return usage

    async def _persist(self, request: Json, label: Json, patient: bool) -> Reply:
        while self._gone is None:
            try:
                reply = await self._call(request, label)
            except MindUnavailableError as error:
                self._gone = str(error)
            except PassingError as error:
                self._failures += 1
                if self._failures > len(WAITS):
                    self._gone = f"{self._failures} calls in a row failed: {error}"
                elif not patient:
                    raise
                elif error.wait > LONGEST_WAIT:
                    self._gone = f"told to wait {error.wait:.0f} s: {error}"
                else:
                    wait = max(WAITS[self._failures - 1], error.wait)
                    _log.warning("%s; trying again in %g s", error, wait)
                    await trio.sleep(wait)
            else:
                self._failures, self._has_answered = 0, True
                return reply
        raise MindUnavailableError(self._gone)

    async def _call(self, request: Json, label: Json) -> Reply:
        provider, started = self.provider, trio.current_time()
        # Until the server says otherwise, a call that was sent may have been billed.
        tokens, model = None, None
        outcome: Json = {"error": "interrupted"}
        try:
            with trio.fail_after(self._timeout):
                response = await provider.send(request)
            body = provider.redact(response.text)
            # Providers quote parts of a key that they refuse.
            outcome = {"status": response.status_code}
            if response.status_code != 401:
                outcome["reply"] = body
            if not response.is_success:
                tokens = _NOTHING
                raise refusal(provider, response, body, first=not self._has_answered)
            try:
                reply = provider.read(body)
            except ValueError:
                reason = f"{provider.host} answered with no completion: {explanation(body)}"
                raise PassingError(reason) from None
            tokens, model = reply.tokens, reply.model
            if reply.broke_off:
                raise PassingError(f"{provider.host} failed as it answered: {explanation(body)}")
            return reply
        except trio.TooSlowError:
            outcome = {"error": f"{provider.host} gave no answer in {self._timeout:g} s"}
            raise PassingError(outcome["error"]) from None
        except ConnectionError as error:
            tokens = _NOTHING if isinstance(error, ConnectionRefusedError) else None
            outcome = {"error": provider.redact(f"cannot reach {provider.host}: {error}")}
            raise PassingError(outcome["error"]) from None
        finally:
            self._count(tokens, model, trio.current_time() - started)
            if self.record:
                self.record({**label, "request": request, **outcome})

    def _count(self, tokens: Tokens | None, model: str | None, seconds: float) -> None:
        reported = tokens or _NOTHING
        charged = tokens or Tokens(UNREPORTED_CALL_TOKENS, 0)
        self._usage = self._usage + Usage(
            input_tokens=reported.input,
            output_tokens=reported.output,
            cached_tokens=reported.cache_read,
            charged_tokens=charged.input + charged.output,
            unreported_calls=int(tokens is None),
            estimated_cost_usd=round(self.price(charged), 9) if self.price else None,
            latency_ms=round(seconds * 1000),
            model=(model or self.name)[:200],
        )


def _merged(base: Json, changes: Mapping[str, object]) -> Json:
    """A JSON merge patch: objects are merged, and null removes a key."""
    merged = dict(base)
    for key, value in changes.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, Mapping) and isinstance(base.get(key), dict):
            merged[key] = _merged(base[key], value)
        else:
            merged[key] = value
    return merged


def _object_in(text: str) -> Json:
    """Servers that do not enforce the schema let a code fence or a model's thoughts through."""
    if text.lstrip().startswith("<think>"):
        text = text.partition("</think>")[2]
    try:
        found, _ = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))
        # Half of a surrogate pair can be written in JSON, and in no journal.
        whole: Json = json.loads(json.dumps(found, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        raise InvalidAnswerError(f"the answer is not a JSON object: {text!r:.120}") from None
    return whole
