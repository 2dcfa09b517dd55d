"""What a server's error means: wait and try again, lose one turn, or end the run."""

import json
import math
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx2

from clankie.errors import ClankieError, MindUnavailableError
from clankie.minds.llm.provider import Provider, one_line

# These come as a 400, a 422 or a 429, which otherwise pass. Two of Anthropic's have no code.
_OUT_OF_MONEY = re.compile(
    r"insufficient_quota|(spend|usage)_limit_(reached|exceeded)|credit_balance_exhausted"
    r"|budget_exceeded|your specified (workspace )?API usage limits|credit balance is too low"
)
_HINTS = {
    "image": "for a model that cannot see: --sight text",
    "maximum context length": """for a small context: --params '{"max_completion_tokens": 1024}'""",
}


class PassingError(ClankieError):
    """A failure that waiting may cure. `wait` is what the server asked for."""

    def __init__(self, reason: str, wait: float = 0) -> None:
        super().__init__(reason)
        self.wait = wait


def refusal(
    provider: Provider, response: httpx2.Response, body: str, *, first: bool
) -> ClankieError:
    """`first` is whether no call has succeeded yet, so that the settings may be at fault."""
    status, wait = response.status_code, _retry_after(response)
    if status == 401:
        return MindUnavailableError(
            f"{provider.host} refused the key (401): check {provider.key_variable}"
        )
    reason = f"{provider.host} answered {status}: {explanation(body)}"
    hint = next((hint for mark, hint in _HINTS.items() if mark in reason.lower()), None)
    if first and hint and status in (400, 404, 500):
        return MindUnavailableError(f"{reason} ({hint})")
    if _OUT_OF_MONEY.search(body):
        return MindUnavailableError(reason)
    # With a time to wait, OpenRouter's 402 is only about the calls that are still in flight.
    if status in (408, 409, 429) or status >= 500 or (status == 402 and wait is not None):
        return PassingError(reason, wait or 0)
    if status in (400, 413, 422) and not first:
        return ClankieError(reason)
    return MindUnavailableError(reason)


def explanation(body: str) -> str:
    with suppress(ValueError, RecursionError):
        body = _message(json.loads(body)) or body
    return one_line(body) or "nothing"


def _message(reply: object) -> str | None:
    match reply:
        # OpenRouter's own message is often only "Provider returned error".
        case {"message": str(message), "metadata": {"raw": str(raw)}}:
            return f"{message}: {explanation(raw)}"
        case {"error": error} if error:
            return _message(error)
        # Gemini's comes in a list.
        case [part, *_] | {"choices": [part, *_]}:
            return _message(part)
        case str(message) | {"message": str(message)}:
            return message
        case _:
            return None


def _retry_after(response: httpx2.Response) -> float | None:
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(ValueError):
            if 0 <= (seconds := float(response.headers.get(header, "")) * unit) < math.inf:
                return seconds
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(response.headers.get("retry-after", ""))
        return max(moment.timestamp() - time.time(), 0)
    return None
