"""What a calling agent is handed so that it can judge a run's pages, and what it hands in."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.judging.outline import Outline
from agentic_evals.judging.page_judge import TASK, Claim
from agentic_evals.judging.questions import Opinion
from agentic_evals.judging.scoring import rubric_text
from agentic_evals.judging.tiles import spans_of, tile
from agentic_evals.llm.prompt import tokens_in
from agentic_evals.model.dom import Element
from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Sighting
from agentic_evals.model.plan import CALLER, Plan
from agentic_evals.model.report import PageResult
from agentic_evals.model.rubrics import Criterion, CriterionScore
from agentic_evals.model.text import suggest
from agentic_evals.project.library import Library
from agentic_evals.review.context import RunContext
from agentic_evals.review.judged.caller import CallerJudge, Submitted, with_judgements
from agentic_evals.review.judged.locating import locate
from agentic_evals.review.screenshots import screenshot_name
from agentic_evals.review.stored_view import thaw
from agentic_evals.review.view import ViewRecord
from agentic_evals.store.history import HistoryStore
from agentic_evals.store.sessions import SessionStore

__all__ = [
    "TASK",
    "CallerJudging",
    "Claim",
    "Earlier",
    "Mark",
    "Opinion",
    "PageBrief",
    "spans_of",
    "tile",
    "tokens_in",
]


@dataclass(frozen=True)
class Mark:
    criterion: str
    score: float | None
    evidence: str
    fix: str


@dataclass(frozen=True)
class Earlier:
    sighting: Sighting
    element: Element
    ref: str | None


@dataclass(frozen=True)
class PageBrief:
    result: PageResult
    views: list[ViewRecord]
    outline: Outline
    earlier: list[Earlier]
    """The judged places of earlier runs whose elements are still on the page."""


class CallerJudging:
    """Criteria are named RUBRIC/CRITERION here, since one submission holds every rubric's."""

    def __init__(
        self,
        plan: Plan,
        evals: Catalogue,
        store: SessionStore,
        history: HistoryStore,
        library: Library,
    ) -> None:
        self._plan = plan
        self._evals = evals
        self._store = store
        self._history = history
        self._library = library
        self._rubrics = list(
            dict.fromkeys(filter(None, (evals[name].rubric for name in plan.evals)))
        )

    @cached_property
    def pages(self) -> list[int]:
        """The numbers of those that can be judged."""
        return [n for n in range(len(self._plan.pages)) if self._store.has_views(n)]

    @cached_property
    def criteria(self) -> dict[str, tuple[str, Criterion]]:
        """Each with its rubric."""
        return {
            f"{rubric}/{criterion.id}": (rubric, criterion)
            for rubric in self._rubrics
            for criterion in self._library.rubrics[rubric].rubric.criteria
        }

    def waiting(self) -> list[int]:
        return [number for number in self.pages if number not in self._store.read().judged_pages]

    def reading(self) -> list[str]:
        """Each rubric, and then the project's own guidelines."""
        rubrics = self._library.rubrics
        texts = [rubric_text(rubrics[name].rubric, f"{name}/") for name in self._rubrics]
        documents = (
            document for name in self._rubrics for document in self._library.knowledge_for(name)
        )
        own = dict.fromkeys(document.text for document in documents if document.source == "project")
        return texts + [f"# The team's own guidelines\n\n{text}" for text in own]

    def brief(self, number: int) -> PageBrief:
        result, stored = self._store.page(number), self._store.views(number)
        if not (result and stored):
            raise BadInput(f"Page {number + 1} cannot be judged.", "Go on to the next, or finish.")
        views = [thaw(view, result.page, self._store.folder) for view in stored.views]
        outline = Outline([view.shown for view in views])
        refs = {cited.element: ref for ref, cited in outline.cited.items()}
        earlier = [
            Earlier(known, located[1], refs.get(located[1]))
            for known in self._known
            if known.is_on(result.page) and (located := locate(known.place, views))
        ]
        return PageBrief(result, views, outline, earlier)

    def screenshot_of(self, view: ViewRecord) -> str:
        return str(self._store.folder / screenshot_name(view))

    async def submit(
        self,
        number: int,
        claims: Sequence[Claim],
        marks: Sequence[Mark],
        answers: dict[str, Opinion],
    ) -> PageResult:
        """A rubric of which nothing is said is left as it is, and any other is replaced."""
        brief = await asyncio.to_thread(self.brief, number)
        submitted: dict[str, Submitted] = defaultdict(Submitted)
        for claim in claims:
            rubric, criterion = self._criterion(claim.criterion)
            submitted[rubric].claims.append(claim.model_copy(update={"criterion": criterion.id}))
        for mark in {mark.criterion: mark for mark in marks}.values():
            rubric, criterion = self._criterion(mark.criterion)
            said = {"evidence": brief.outline.in_words(mark.evidence), "fix": mark.fix}
            own = criterion.model_dump(exclude={"guide"})
            submitted[rubric].scores.append(CriterionScore(score=mark.score, **own, **said))
        earlier = {each.sighting.place.id: each for each in brief.earlier}
        opinions = {}
        for place_id, opinion in answers.items():
            if place_id not in earlier:
                raise BadInput(
                    f"This page has no earlier place {place_id}.", "Take it from `earlier`."
                )
            rule = earlier[place_id].sighting.rule.id
            submitted.setdefault(rule.partition("/")[0], Submitted())
            opinions[rule, earlier[place_id].element] = opinion
        judge = CallerJudge(
            name=CALLER,
            library=self._library,
            known=self._known,
            outline=brief.outline,
            submitted=submitted,
            answers=opinions,
        )
        context = RunContext(self._plan, self._evals)
        with self._store.running():
            result, files = await with_judgements(brief.result, brief.views, context, judge)
            self._store.save_page(number, result, files)
            self._store.update(judged_pages=self._store.read().judged_pages | {number})
        return result

    @cached_property
    def _known(self) -> tuple[Sighting, ...]:
        judges = {name for name in self._plan.judged if self._evals[name].rubric}
        return tuple(
            sighting for sighting in self._history.judged() if sighting.place.eval in judges
        )

    def _criterion(self, written: str) -> tuple[str, Criterion]:
        known = self.criteria
        found = [name for name in known if written in (name, name.partition("/")[2])]
        if len(found) != 1:
            raise BadInput(f"This review has no one criterion {written}.", suggest(written, known))
        return known[found[0]]
