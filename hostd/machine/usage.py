"""How each agent counts tokens and cost, in Usage's terms. What has another shape counts as nothing."""

from protocol.sessions import Usage


def claude_usage(tokens: object, cost: object = None) -> Usage:
    read = _sum(tokens, "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    return Usage(read, _sum(tokens, "output_tokens"), _cost(cost))


def codex_usage(tokens: object) -> Usage:
    """Its cached and its reasoning tokens are parts of these two."""
    return Usage(_sum(tokens, "input_tokens"), _sum(tokens, "output_tokens"))


def opencode_usage(tokens: object, cost: object) -> Usage:
    cached = _sum(tokens.get("cache"), "read", "write") if isinstance(tokens, dict) else 0
    return Usage(_sum(tokens, "input") + cached, _sum(tokens, "output", "reasoning"), _cost(cost))


def _sum(counts: object, *names: str) -> int:
    values = [counts.get(name) for name in names] if isinstance(counts, dict) else []
    return sum(value for value in values if isinstance(value, int) and 0 < value < 2**48)


def _cost(value: object) -> float | None:
    """An agent that knows no price for its model says 0."""
    return float(value) if isinstance(value, int | float) and 0 < value < 2**48 else None
