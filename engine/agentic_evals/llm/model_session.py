"""The model of a job: choosing it, pricing the job, and holding it for as long as that lasts."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Protocol

from agentic_evals.llm import models
from agentic_evals.llm.client import Model
from agentic_evals.model.events import Listener
from agentic_evals.model.spending import Estimate, ModelChoice, Spend
from agentic_evals.project.root import Project
from agentic_evals.store.home import app_folder
from agentic_evals.store.replies import ReplyCache

CONFIRMED_ABOVE = 0.5
"""In US dollars."""
NO_MODEL = (
    "No model is named, so nothing was scored. Name one with --model or `model`, or set "
    "AGENTIC_EVALS_MODEL or JUDGE_MCP_MODEL, with its provider's key."
)


class Account(Protocol):
    def spend(self) -> Spend: ...

    def save_spend(self, spend: Spend) -> None: ...


@dataclass
class SharedBudget:
    """One budget for many jobs, which take turns. Each gets what the others have left."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    _cost: float = 0
    _tokens: int = 0
    _latest: Spend = field(default_factory=Spend)

    def within(self, choice: ModelChoice) -> ModelChoice:
        self._cost, self._tokens = (
            self._cost + (self._latest.cost or 0),
            self._tokens + self._latest.tokens,
        )
        self._latest = Spend()
        cost, tokens = (
            max(0, choice.max_cost - self._cost),
            max(0, choice.max_tokens - self._tokens),
        )
        return choice.model_copy(update={"max_cost": cost, "max_tokens": tokens})

    def spend(self) -> Spend:
        return Spend()

    def save_spend(self, spend: Spend) -> None:
        self._latest = spend


def estimate(choice: ModelChoice, calls: Sequence[tuple[int, int]]) -> Estimate:
    """Each call is its tokens in and out. An unknown price may be high, unless it is local."""
    inputs, outputs = sum(call[0] for call in calls), sum(call[1] for call in calls)
    cost = (
        round(min(choice.price.of(inputs, outputs), choice.max_cost), 4) if choice.price else None
    )
    is_dear = bool(calls and models.receiver(choice)) if cost is None else cost > CONFIRMED_ABOVE
    tokens = inputs + outputs
    return Estimate(
        model=choice.name, calls=len(calls), tokens=tokens, cost=cost, needs_confirmation=is_dear
    )


@asynccontextmanager
async def model_for(
    choice: ModelChoice | None,
    project: Project,
    listener: Listener = lambda _: None,
    store: Account | None = None,
) -> AsyncIterator[Model | None]:
    """With a store, the caps hold across every attempt at the session's run."""
    if not choice:
        yield None
        return
    spent, record = (store.spend(), store.save_spend) if store else (Spend(), lambda _: None)
    model = Model(choice, ReplyCache(app_folder(project.app)), listener, spent, record)
    try:
        yield model
    finally:
        await model.close()
