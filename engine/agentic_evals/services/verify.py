"""Checking a stored session's findings on fresh evidence."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace

from agentic_evals.app.access import reaching
from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.judging.questions import Opinion
from agentic_evals.llm.model_session import model_for
from agentic_evals.model.findings import Finding, Sighting
from agentic_evals.model.plan import CALLER, Plan
from agentic_evals.model.spending import ModelChoice, Spend
from agentic_evals.model.verification import Verification
from agentic_evals.planning.config import dismissals_of
from agentic_evals.project.files import write_atomically
from agentic_evals.project.library import Library
from agentic_evals.project.root import Project
from agentic_evals.review.judged.caller import CallerVerifier
from agentic_evals.review.judged.judges import Judge, ModelJudge
from agentic_evals.review.page_result import Reviewed
from agentic_evals.review.verify import verify
from agentic_evals.store.sessions import SessionStore


async def recheck(
    findings: Sequence[Finding],
    plan: Plan,
    project: Project,
    store: SessionStore,
    choice: ModelChoice | None,
    pool: BrowserPool | None,
    answers: Mapping[str, Opinion],
) -> Verification:
    if not findings:
        return Verification(results=(), introduced=())
    urls = {place.part for finding in findings for place in finding.places}
    stored = (store.page(number) for number, page in enumerate(plan.parts) if page.url in urls)
    earlier = {result.page.url: result for result in stored if result}

    async def write(files: Mapping[str, bytes]) -> None:
        for name, data in files.items():
            await asyncio.to_thread(write_atomically, store.verification_folder / name, data)

    async def keep(_number: int, reviewed: Reviewed) -> None:
        await write(reviewed.files)

    evals = await asyncio.to_thread(Catalogue.for_plan, plan, project)
    quiet, library = dismissals_of(project), Library(project.folder)
    needed = plan.of_pages([page for page in plan.pages if page.url in urls])
    caller = CallerVerifier(
        name=CALLER,
        library=library,
        known=(),
        only_follows_up=True,
        earlier_folder=store.folder,
        answers=answers,
    )
    async with reaching(needed, project, pool) as reach, model_for(choice, project) as model:

        def judge_of(known: tuple[Sighting, ...]) -> Judge:
            named = ModelJudge.of(model, library, known, True, store.folder)
            return named or replace(caller, known=known)

        done = await verify(findings, plan, evals, earlier, quiet, keep, judge_of, reach)
        spend = model.spent if model else Spend()
    await write(caller.pictures)
    return done.model_copy(update={"spend": spend, "questions": tuple(caller.open)})
