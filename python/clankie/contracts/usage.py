"""What thinking costs."""

from pydantic import Field, NonNegativeInt

from clankie.contracts.base import Model

UNREPORTED_CALL_TOKENS = 16_000


class Usage(Model):
    """The model calls of a turn or of a run. Usages add up."""

    calls: NonNegativeInt = 1
    input_tokens: NonNegativeInt = 0
    """With those read from a cache or written to one."""
    output_tokens: NonNegativeInt = 0
    charged_tokens: NonNegativeInt = 0
    """What counts against a budget: the two above, and 16,000 for each unreported call."""
    unreported_calls: NonNegativeInt = 0
    """Calls that may have been billed and gave no count: timed out, or interrupted."""
    estimated_cost_usd: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """`None` if the price of any call is unknown."""
    cached_tokens: NonNegativeInt = 0
    """The input tokens that were read from a cache."""
    latency_ms: NonNegativeInt = 0
    trimmed_fields: NonNegativeInt = 0
    """Texts that were cut to their limit."""
    model: str | None = None
    """Several are joined by `+`."""

    def __add__(self, other: "Usage | None") -> "Usage":
        if other is None:
            return self
        counts = {name: n + getattr(other, name) for name, n in self if isinstance(n, int)}
        ours, theirs = self.estimated_cost_usd, other.estimated_cost_usd
        models = {name for usage in (self, other) for name in (usage.model or "").split("+")}
        return Usage(
            **counts,
            estimated_cost_usd=None if ours is None or theirs is None else round(ours + theirs, 9),
            model="+".join(sorted(models - {""})) or None,
        )

    __radd__ = __add__
