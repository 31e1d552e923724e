"""The model that a run uses, and what it spends."""

from __future__ import annotations

from typing import NamedTuple

from agentic_evals.model.terms import Frozen
from agentic_evals.model.text import Line, count


class Price(NamedTuple):
    """In US dollars for a million tokens."""

    input: float
    output: float

    def of(self, input_tokens: float, output_tokens: float) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / 1e6


class ModelChoice(Frozen):
    name: Line
    api_base: str | None = None
    price: Price | None = None
    vision: bool | None = None
    """None if it is not known. Pictures are then sent until the server refuses one."""
    context: int | None = None
    longest_reply: int | None = None
    reasons: bool = False
    """It thinks before it answers, which counts as output."""
    max_cost: float
    max_tokens: int
    seconds: float = 180
    """The deadline of one call."""


class Spend(Frozen):
    calls: int = 0
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0
    """None if the price is unknown."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def brief(self) -> str:
        return f"{thousands(self.tokens)} tokens" if self.cost is None else dollars(self.cost)

    @property
    def summary(self) -> str:
        cached = f" and {self.cached} answered from the cache" if self.cached else ""
        cost = "cost unknown" if self.cost is None else dollars(self.cost)
        return f"{count(self.calls, 'call')}{cached}, {self.tokens:,} tokens, {cost}"

    def __add__(self, other: Spend) -> Spend:
        return Spend(
            calls=self.calls + other.calls,
            cached=self.cached + other.cached,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


class Estimate(Frozen):
    """The most that a job is expected to take."""

    model: Line
    calls: int
    tokens: int
    cost: float | None = None
    """None if the price is unknown."""
    needs_confirmation: bool

    def __str__(self) -> str:
        cost = "at an unknown price" if self.cost is None else dollars(self.cost)
        calls, tokens = count(self.calls, "call"), thousands(self.tokens)
        return f"{self.model}: up to {calls}, {tokens} tokens, {cost}"


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


def thousands(number: float) -> str:
    return f"{number / 1000:,.0f}k" if number >= 1000 else f"{number:.0f}"
