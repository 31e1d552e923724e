"""Who judges a run, with what they read and what was judged before."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from agentic_evals.evals.api import Eval
from agentic_evals.judging.outline import surroundings
from agentic_evals.judging.page_judge import Judgement, judge_page
from agentic_evals.judging.questions import Opinion, ask_about
from agentic_evals.llm.client import Model
from agentic_evals.llm.failures import NeedsVision
from agentic_evals.model.evidence import Picture
from agentic_evals.model.findings import Sighting
from agentic_evals.model.observations import Question
from agentic_evals.model.plan import Page
from agentic_evals.project.library import Library
from agentic_evals.review.screenshots import crop_of
from agentic_evals.review.view import ViewRecord


@dataclass(frozen=True, kw_only=True)
class Judge(ABC):
    name: str
    library: Library
    known: tuple[Sighting, ...]
    """Places of earlier runs that are still open."""
    only_follows_up: bool = False
    """Nothing new is looked for, as when findings are verified."""

    def known_on(self, page: Page, eval_id: str) -> list[Sighting]:
        return [
            sighting
            for sighting in self.known
            if sighting.place.eval == eval_id and sighting.is_on(page)
        ]

    @abstractmethod
    async def judge(self, chosen: Eval, views: Sequence[ViewRecord]) -> Judgement:
        """Apply an eval's rubric. Raises NoAnswer."""

    @abstractmethod
    async def ask(
        self, agent: str, view: ViewRecord, question: Question, picture: Picture | None = None
    ) -> Opinion:
        """Put one question about one element. Raises NoAnswer."""


@dataclass(frozen=True, kw_only=True)
class ModelJudge(Judge):
    model: Model

    @classmethod
    def of(
        cls,
        model: Model | None,
        library: Library,
        known: tuple[Sighting, ...],
        only_follows_up: bool = False,
    ) -> "ModelJudge | None":
        if not model:
            return None
        return cls(
            name=model.choice.name,
            model=model,
            library=library,
            known=known,
            only_follows_up=only_follows_up,
        )

    async def judge(self, chosen: Eval, views: Sequence[ViewRecord]) -> Judgement:
        assert chosen.rubric
        route, shown = views[0].page.route, [view.shown for view in views]
        return await judge_page(
            self.model,
            chosen.agent,
            self.library,
            chosen.rubric,
            route,
            shown,
            chosen.sees_screenshots,
        )

    async def ask(
        self, agent: str, view: ViewRecord, question: Question, picture: Picture | None = None
    ) -> Opinion:
        context = surroundings(view.shown, question.element)
        crop = await asyncio.to_thread(crop_of, view, question.element, picture)
        if question.needs_picture and not crop:
            raise NeedsVision("The element is outside the screenshot.")
        return await ask_about(
            self.model, agent, question.text, context, crop, question.needs_picture
        )
