"""Dollars for tokens, from the table that genai-prices ships."""

import re
from contextlib import suppress

from genai_prices import Usage, calc_price

# OpenAI's closed models. They run on nobody's own machine, so a server that offers one is a gateway.
_HOSTED_ONLY = re.compile(r"(gpt-|o)\d[^:]*")


def price(
    model: str, address: str | None, input_tokens: int, output_tokens: int, cached: int, written: int
) -> float | None:
    """None when the price is unknown. With no `address`, the model's name says who hosts it."""
    cached = min(cached, input_tokens)
    usage = Usage(
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cache_read_tokens=cached,
        cache_write_tokens=min(written, input_tokens - cached),
    )
    provider, _, name = model.rpartition("/")
    with suppress(LookupError):
        if address is None:
            return float(calc_price(usage, name, provider_id=provider or None).total_price)
        return float(calc_price(usage, model, provider_api_url=address).total_price)
    with suppress(LookupError):
        if _HOSTED_ONLY.fullmatch(name):
            return float(calc_price(usage, name, provider_id="openai").total_price)
    return None
