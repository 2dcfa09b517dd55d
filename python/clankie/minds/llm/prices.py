"""What tokens cost: as the user states it, or by the list that genai-prices carries."""

import math
from collections.abc import Callable

import genai_prices

from clankie.errors import ClankieError
from clankie.minds.llm.provider import Tokens

Price = Callable[[Tokens], float]
"""In US dollars."""


def stated(text: object) -> Price:
    """`IN,OUT` or `IN,OUT,CACHED`, for a million tokens."""
    try:
        rates = [float(part) for part in text.split(",")] if isinstance(text, str) else []
    except ValueError:
        rates = []
    if len(rates) not in (2, 3) or not all(0 <= rate < math.inf for rate in rates):
        raise ClankieError(
            f"a price is IN,OUT or IN,OUT,CACHED in dollars for a million tokens, not {text!r}"
        )
    fresh, out, cached = (*rates, rates[0])[:3]
    return lambda t: (
        ((t.input - t.cache_read) * fresh + t.output * out + t.cache_read * cached) / 1e6
    )


def listed(model: str, url: str) -> Price | None:
    """Found by the server's address: a model's name on another server says nothing of its price."""

    def price(tokens: Tokens) -> float:
        usage = genai_prices.Usage(
            input_tokens=tokens.input,
            output_tokens=tokens.output,
            cache_read_tokens=tokens.cache_read,
            cache_write_tokens=tokens.cache_write,
        )
        return float(genai_prices.calc_price(usage, model, provider_api_url=url).total_price)

    try:
        # The list gives nothing both for what is free and for what it has no figures for.
        return price if price(Tokens(1000, 1000)) else None
    except LookupError:
        return None
