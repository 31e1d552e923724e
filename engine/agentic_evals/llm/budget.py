"""The caps on cost and tokens. A call reserves the most that it can take before it is made."""

import asyncio
from dataclasses import dataclass

from agentic_evals.llm.failures import CapReached
from agentic_evals.model.spending import ModelChoice, Spend, dollars


@dataclass(frozen=True, eq=False)
class Reservation:
    guessed_input: int
    input_tokens: int
    output_tokens: int


class Budget:
    def __init__(self, choice: ModelChoice, spent: Spend) -> None:
        self.spent = spent + Spend(cost=0 if choice.price else None)
        self._price = choice.price
        self._most_cost = choice.max_cost
        self._most_tokens = choice.max_tokens
        self._held: set[Reservation] = set()
        self._released = asyncio.Event()
        self._undercount = 1.0
        """How far the model's count of a prompt has been seen to exceed ours."""

    @property
    def committed(self) -> Spend:
        """What is spent if every call under way takes all that it may."""
        held = (
            self._priced(reservation.input_tokens, reservation.output_tokens)
            for reservation in self._held
        )
        return sum(held, self.spent)

    async def reserve(self, guessed_input: int, output: int, least_output: int) -> Reservation:
        """Wait for calls under way if they might leave room. Near a cap, a reply gets less."""
        while True:
            inputs = round(guessed_input * self._undercount)
            by_tokens, by_cost = self._room_for_output(inputs)
            room = int(min(by_tokens, by_cost, output))
            if room >= output or (room >= least_output and not self._held):
                self._held.add(reservation := Reservation(guessed_input, inputs, room))
                return reservation
            if not self._held:
                raise self._refusal(is_of_cost=by_cost < by_tokens)
            self._released.clear()
            await self._released.wait()

    def release(self, reservation: Reservation) -> None:
        self._held.discard(reservation)
        self._released.set()

    def charge(self, reservation: Reservation, input_tokens: int, output_tokens: int) -> Spend:
        self._undercount = max(self._undercount, input_tokens / reservation.guessed_input)
        spend = self._priced(input_tokens, output_tokens)
        self.spent += spend
        return spend

    def _priced(self, input_tokens: int, output_tokens: int) -> Spend:
        cost = self._price.of(input_tokens, output_tokens) if self._price else None
        return Spend(calls=1, input_tokens=input_tokens, output_tokens=output_tokens, cost=cost)

    def _room_for_output(self, inputs: int) -> tuple[float, float]:
        """Under the cap on tokens, and under the cap on cost."""
        taken = self.committed + self._priced(inputs, 0)
        by_tokens, left = self._most_tokens - taken.tokens, self._most_cost - (taken.cost or 0)
        if self._price and self._price.output:
            return by_tokens, left / self._price.of(0, 1)
        # A cap of nothing is kept even when the price is unknown.
        is_over = left < 0 or not (self._price or self._most_cost)
        return by_tokens, -1 if is_over else by_tokens

    def _refusal(self, is_of_cost: bool) -> CapReached:
        cap, flag = (
            (dollars(self._most_cost), "--max-cost")
            if is_of_cost
            else (f"{self._most_tokens:,} tokens", "--max-tokens")
        )
        return CapReached(
            f"Asking the model could have exceeded the cap of {cap}.",
            f"Raise {flag}; what was answered is not paid for again.",
        )
