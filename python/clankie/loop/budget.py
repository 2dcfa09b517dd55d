"""What a run may spend, and what it has."""

import logging
import math

import trio

from clankie._support.defaults import MAX_TOKENS
from clankie.contracts.runs import Limit
from clankie.contracts.usage import UNREPORTED_CALL_TOKENS, Usage
from clankie.errors import ClankieError

_log = logging.getLogger("clankie.models")


class Budget:
    """Tokens and cost are known only after a call, so a run can pass them by one turn's worth."""

    def __init__(
        self, tokens: int | None = None, cost: float | None = None, minutes: float | None = None
    ) -> None:
        for name, value in {"tokens": tokens, "cost": cost, "minutes": minutes}.items():
            if value is not None and not (isinstance(value, int | float) and 0 < value < math.inf):
                raise ClankieError(f"max_{name} must be a number above 0, not {value!r}")
        self.tokens = MAX_TOKENS if tokens is None and cost is None else tokens
        self.cost = cost
        self.minutes = minutes
        self.spent: Usage | None = None
        self.deadline = math.inf

    def start(self) -> None:
        if self.minutes:
            self.deadline = trio.current_time() + 60 * self.minutes

    def collect(self, *spenders: object) -> Usage | None:
        """Take up what minds and voices have used since they were last asked."""
        new: Usage | None = None
        for spender in spenders:
            if usage := _usage_of(spender):
                new = usage + new
        if new:
            self.spent = new + self.spent
        return new

    def reach(self, usage: Usage) -> int | None:
        """How many calls like these the limits on tokens and cost allow in all."""
        shares = [(self.tokens, usage.charged_tokens), (self.cost, usage.estimated_cost_usd)]
        return min(
            (int(usage.calls * most / used) for most, used in shares if most and used), default=None
        )

    @property
    def out_of_time(self) -> bool:
        return bool(self.minutes) and trio.current_time() >= self.deadline

    def exhausted(self) -> Limit | None:
        if self.out_of_time:
            return "minutes"
        if self.spent is None:
            return None
        if self.tokens and self.spent.charged_tokens >= self.tokens:
            return "tokens"
        if self.cost and (cost := self.spent.estimated_cost_usd) is None:
            raise ClankieError("max_cost cannot be kept: the mind does not know what it costs")
        return "cost" if self.cost and cost and cost >= self.cost else None


def _usage_of(spender: object) -> Usage | None:
    """A report that fails counts as a call with no count, so that a budget still ends the run."""
    if (take := getattr(spender, "take_usage", None)) is None:
        return None
    try:
        if (given := take()) is None:
            return None
        usage = Usage.model_validate(given)
    except Exception as error:
        _log.warning("take_usage must give a Usage or None: %r", error)
        usage = Usage(unreported_calls=1)
    least = usage.input_tokens + usage.output_tokens
    least += usage.unreported_calls * UNREPORTED_CALL_TOKENS
    return usage.model_copy(update={"charged_tokens": max(usage.charged_tokens, least)})
