"""What tokens cost: as the user states it, or by the list that genai-prices carries."""

import math
from collections.abc import Callable

import genai_prices

from clankie.errors import ClankieError
from clankie.minds.llm.provider import Tokens

Price = Callable[[Tokens], float]
"""In US dollars."""
# What Anthropic and OpenAI both charge for a write to the cache, against plain input.
_WRITE_PREMIUM = 1.25


def stated(text: object) -> Price:
    """`IN,OUT[,CACHED[,WRITTEN]]`, for a million tokens. The last two are of the cache."""
    try:
        rates = [float(part) for part in text.split(",")] if isinstance(text, str) else []
    except ValueError:
        rates = []
    if not (2 <= len(rates) <= 4 and all(0 <= rate < math.inf for rate in rates)):
        raise ClankieError(
            "a price is IN,OUT or IN,OUT,CACHED or IN,OUT,CACHED,WRITTEN in dollars for a million "
            f"tokens, not {text!r}"
        )
    usual = [rates[0], rates[1], rates[0], rates[0] * _WRITE_PREMIUM]
    fresh, out, read, written = rates + usual[len(rates) :]

    def price(tokens: Tokens) -> float:
        plain = tokens.input - tokens.cache_read - tokens.cache_write
        cached = tokens.cache_read * read + tokens.cache_write * written
        return (plain * fresh + cached + tokens.output * out) / 1e6

    return price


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
