"""The model of a run or a verification, for as long as that lasts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from agentic_evals.llm.client import Model
from agentic_evals.model.events import Listener
from agentic_evals.model.spending import ModelChoice, Spend
from agentic_evals.project.root import Project
from agentic_evals.store.home import app_folder
from agentic_evals.store.replies import ReplyCache
from agentic_evals.store.sessions import SessionStore


@asynccontextmanager
async def model_for(
    choice: ModelChoice | None,
    project: Project,
    listener: Listener = lambda _: None,
    store: SessionStore | None = None,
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
