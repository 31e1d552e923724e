"""Who judges a run, with what they read and what was judged before."""

import asyncio
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from agentic_evals.evals.api import Eval
from agentic_evals.judging.outline import surroundings
from agentic_evals.judging.page_judge import Judgement, judge_page
from agentic_evals.judging.questions import Opinion, Put, ask_about
from agentic_evals.judging.tiles import before_and_after, close_up, comparison
from agentic_evals.llm.batches import in_batches
from agentic_evals.llm.client import Model
from agentic_evals.llm.failures import NeedsVision, NoAnswer
from agentic_evals.llm.prompt import MAX_PICTURES
from agentic_evals.model.evidence import Picture
from agentic_evals.model.findings import Place, Sighting
from agentic_evals.model.observations import Question
from agentic_evals.model.plan import Page
from agentic_evals.project.library import Library
from agentic_evals.review.screenshots import crop_of
from agentic_evals.review.view import ViewRecord

Reply = Opinion | NoAnswer


class Unanswered(NoAnswer):
    """The calling agent passed a question over."""


@dataclass(frozen=True, eq=False)
class Asked:
    agent: str
    view: ViewRecord
    question: Question
    picture: Picture | None = None
    """Of the element in a passing state."""
    earlier: Place | None = None
    """If it is about a finding of an earlier run."""

    @property
    def context(self) -> str:
        return surroundings(self.view.shown, self.question.element)


@dataclass(frozen=True, kw_only=True)
class Judge(ABC):
    name: str
    library: Library
    known: tuple[Sighting, ...]
    """Places of earlier runs that are still open."""
    only_follows_up: bool = False
    """Nothing new is looked for, as when findings are verified."""
    earlier_folder: Path | None = None
    """Within which the pictures of the known places lie, if they are kept."""

    @property
    def gives_second_opinions(self) -> bool:
        """On its own serious claims, and on what a measurement left unsure."""
        return False

    @property
    def sees_every_view(self) -> bool:
        """It has one outline for all rubrics."""
        return False

    def picture_for(self, asked: Asked) -> tuple[bytes | None, bool]:
        """With whether it shows the element as it was then, too."""
        now = crop_of(asked.view, asked.question.element, asked.picture)
        place, folder = asked.earlier, self.earlier_folder
        then = folder / place.evidence[0] if folder and place and place.outline else None
        if now and then and then.is_file():
            return before_and_after(then.read_bytes(), now), True
        return now, False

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
    async def ask(self, questions: Sequence[Asked]) -> list[Reply]:
        """A reply for each."""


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
        earlier_folder: Path | None = None,
    ) -> "ModelJudge | None":
        if not model:
            return None
        return cls(
            name=model.choice.name,
            model=model,
            library=library,
            known=known,
            only_follows_up=only_follows_up,
            earlier_folder=earlier_folder,
        )

    @property
    def gives_second_opinions(self) -> bool:
        return not self.only_follows_up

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

    async def ask(self, questions: Sequence[Asked]) -> list[Reply]:
        puts = await asyncio.to_thread(lambda: {asked: self._put(asked) for asked in questions})

        async def ask(batch: Sequence[Asked]) -> Sequence[Reply]:
            [(agent, _)] = Counter(asked.agent for asked in batch).most_common(1)
            try:
                return await ask_about(self.model, agent, [puts[asked] for asked in batch])
            except NeedsVision as lack:
                others = [asked for asked in batch if not asked.question.needs_picture]
                replies = dict(zip(others, await ask(others) if others else (), strict=True))
                return [replies.get(asked, lack) for asked in batch]

        askable = [each for each in questions if puts[each].picture or not puts[each].needs_picture]
        replies = dict(zip(askable, await in_batches(ask, askable, MAX_PICTURES), strict=True))
        unpictured = NeedsVision("The element is outside the screenshot.")
        return [replies.get(asked, unpictured) for asked in questions]

    def _put(self, asked: Asked) -> Put:
        png, has_both = self.picture_for(asked)
        picture = (comparison if has_both else close_up)(png) if png else None
        return Put(asked.question.text, asked.context, picture, asked.question.needs_picture)
