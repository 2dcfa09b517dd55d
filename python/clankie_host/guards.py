"""Refusals, and the limit on how often anyone may ask."""

import math
from typing import Any

import trio

from clankie.world import wire

Reply = dict[str, Any]


class RefusedError(Exception):
    def __init__(self, code: wire.Code, message: str, **more: Any) -> None:
        super().__init__(message)
        self.reply = wire.Refused(code=code, message=message, **more).model_dump(exclude_none=True)


class Allowance:
    """A token bucket."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._rate, self._burst = per_second, burst
        self._left, self._counted = float(burst), trio.current_time()

    def spend(self) -> None:
        now = trio.current_time()
        self._left = min(self._burst, self._left + (now - self._counted) * self._rate)
        self._counted = now
        if self._left < 1:
            wait = math.ceil(1000 * (1 - self._left) / self._rate)
            limit = f"at most {self._rate:g} such requests a second"
            raise RefusedError(wire.Code.RATE_LIMITED, limit, retry_after_ms=wait)
        self._left -= 1
