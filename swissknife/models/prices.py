"""Dollars for tokens, from the table that genai-prices ships."""

from contextlib import suppress

from genai_prices import Usage, calc_price


def price(
    model: str, address: str | None, input_tokens: int, output_tokens: int, cached_tokens: int
) -> float | None:
    """None when the price is unknown. `address` is the server's, where we know it."""
    usage = Usage(
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cache_read_tokens=min(cached_tokens, input_tokens),
    )
    if address:
        with suppress(LookupError):
            return float(calc_price(usage, model, provider_api_url=address).total_price)
    # An unlisted server that offers an OpenAI model is a gateway to it. Any other name there may be
    # running on the user's own machine, where its maker's price would be wrong.
    provider, _, name = model.rpartition("/")
    with suppress(LookupError):
        provider_id = "openai" if address else provider or None
        return float(calc_price(usage, name, provider_id=provider_id).total_price)
    return None
