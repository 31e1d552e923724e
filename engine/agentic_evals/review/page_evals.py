"""What evals do while a page's tab is open: measure it, or collect what a judge will need."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from agentic_evals.browser.probe import Stage
from agentic_evals.browser.probes.passages import PASSAGES
from agentic_evals.browser.probes.text_colours import TEXT_COLOURS
from agentic_evals.evals.api import Eval, Result, View
from agentic_evals.judging.judge_view import prose_of
from agentic_evals.model.access import is_masked
from agentic_evals.model.dom import Element
from agentic_evals.model.errors import Crashed, Problem, summarise
from agentic_evals.model.events import Reevaluating
from agentic_evals.model.observations import NearLimit, Note, Observation, Question
from agentic_evals.model.plan import Page
from agentic_evals.model.remedies import ALLOW_MORE_TIME
from agentic_evals.model.stories import RULES_OF_PAGES
from agentic_evals.model.terms import Viewport
from agentic_evals.review.context import Mode, RunContext
from agentic_evals.review.coverage import EvalResult
from agentic_evals.review.eval_runner import EvalRunner
from agentic_evals.review.screenshots import take_close_ups
from agentic_evals.review.threads import in_thread
from agentic_evals.review.view import ViewRecord, in_doubt_without, take_screenshot

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

_NOT_SUBMITTED = "Not judged, since the calling agent submitted nothing for it."
_NOT_SAMPLED = "Not in the sample, whose size is lighthousePages in .evals/config.json."
_NOT_LOADED = "It times a page's load, which a flow's state does not have."
_NO_MODEL = "Not judged, since no model is named. Pass --model to add the judges."


async def run_stage(
    stage: Stage,
    runner: EvalRunner,
    tab: Tab,
    view: ViewRecord,
    is_wanted: Callable[[Eval], bool] = bool,
) -> None:
    """Run the evals of one stage. Agents work in parallel, and each takes its evals in turn."""
    context = runner.context

    async def run_agent(names: Sequence[str]) -> None:
        for chosen in (context.evals[name] for name in names):
            measures = chosen.basis == "measured" and chosen.timing != "alone"
            fits = not view.state or (measures and chosen.in_states)
            if chosen.stage == stage and fits and is_wanted(chosen):
                work = partial(_measure if measures else _defer, chosen, runner, tab, view)
                await runner.run(chosen, [view.viewport], work, announce=measures)

    await asyncio.gather(*(run_agent(member.evals) for member in context.plan.team))
    # The page may have left the view by now, and these evals bring their own pictures.
    if stage < Stage.EXPLORING:
        await take_close_ups(tab, view, context.needs_screenshot)


def interactive_evals(page: Page, viewport: Viewport, context: RunContext) -> list[Eval]:
    """The evals that do more than read a view."""
    views = context.plan.views_of(page)
    planned = (context.evals[name] for name in views if viewport in views[name])
    return [chosen for chosen in planned if chosen.stage > Stage.AT_REST]


def screenshot_can_wait(page: Page, viewport: Viewport, context: RunContext) -> bool:
    """When verifying, a view that stays at rest needs one only if it has something to show."""
    is_needed = context.mode is Mode.REVIEW or context.mode.is_in_copy or context.keeps_snapshots
    if is_needed or page.flow or context.has_judge:
        return False
    return not interactive_evals(page, viewport, context)


async def _measure(
    chosen: Eval, runner: EvalRunner, tab: Tab, view: ViewRecord
) -> dict[str, EvalResult]:
    context, page = runner.context, runner.page

    def enabled(results: Iterable[Result]) -> list[Observation]:
        found = (result for result in results if isinstance(result, Observation))
        found = (seen for seen in found if not (page.story and seen.rule.id in RULES_OF_PAGES))
        # A story is no page, and a page with other data or colours has nothing new to ask about.
        found = (seen for seen in found if not seen.question or _is_asked(seen, view))
        return [seen for seen in found if tab.options.checks(seen.rule.id, seen.rule.level)]

    def announce(places: int) -> None:
        context.listener(Reevaluating(chosen.agent, page.url, view.viewport, places))

    results = await _results(chosen, tab)
    notes = [result for result in results if isinstance(result, Note)]
    observations = enabled(results)
    if chosen.stage != Stage.EXPLORING:
        observations = list(filter(view.adds_to_page, observations))
    try:
        observations = await _reevaluate(chosen, tab, observations, announce)
    except Exception as error:
        notes.append(Note(f"Re-evaluation failed. {summarise(error)}", partial=True))
    if view.failed_data and not _reports_failed_data(page, tab.viewport, context):
        notes.append(
            Note(
                f"The page did not get {view.failed_data}. Fix that request, and run again.",
                partial=True,
            )
        )

    kept = [
        in_doubt_without(view.blocked_styles, observation)
        for observation in observations
        if not (chosen.is_about_wording and is_masked(observation.element))
    ]
    pairs = await asyncio.to_thread(view.sightings, chosen, kept)
    view.seen += pairs

    sightings = [sighting for sighting, observation in pairs if not observation.question]
    is_shown = any(map(context.needs_screenshot, sightings))
    if is_shown and screenshot_can_wait(page, tab.viewport, context):
        await take_screenshot(view, tab)
    untried = frozenset(view.inventory.looks(note.untried) for note in notes if note.untried)
    near_limit = frozenset(result.rule for result in results if isinstance(result, NearLimit))
    ended = EvalResult("ran", view.notes + notes, sightings, untried, near_limit=near_limit)
    return {view.viewport: ended}


def _is_asked(observation: Observation, view: ViewRecord) -> bool:
    return not view.is_variant and bool(observation.element or not view.page.story)


async def _defer(
    chosen: Eval, runner: EvalRunner, tab: Tab, view: ViewRecord
) -> dict[str, EvalResult]:
    """Prepare an eval that runs after the tab has closed, or say why it will not run."""
    page, plan = runner.page, runner.context.plan
    optional = plan.is_optional(chosen.id)
    if chosen.timing == "alone":
        if page.url in plan.audited:
            runner.coverage.postpone(chosen.id, view.viewport)
            return {}
        reason, optional = _NOT_LOADED if page.flow else _NOT_SAMPLED, True
    elif runner.context.has_judge:
        await _collect_for_judge(chosen, tab, view)
        return {}
    elif page in plan.pages_for_caller:
        await _collect_for_judge(chosen, tab, view)
        reason = _NOT_SUBMITTED
    else:
        reason = _NO_MODEL
    return {view.viewport: EvalResult.skipped(reason, optional)}


def _reports_failed_data(page: Page, viewport: Viewport, context: RunContext) -> bool:
    """A failed data request is a finding where a rule for that runs. Elsewhere it is a gap."""
    return any(
        rule and viewport in viewports and context.plan.options.checks(rule.id, "A")
        for name, viewports in context.plan.views_of(page).items()
        for rule in [context.evals[name].failed_data_rule]
    )


async def _collect_for_judge(chosen: Eval, tab: Tab, view: ViewRecord) -> None:
    await read_text(tab, view)
    view.questions[chosen.id] = [
        result
        for result in await _results(chosen, tab)
        if isinstance(result, Question) and tab.options.checks(result.rule.id, result.rule.level)
    ]


async def read_text(tab: Tab, view: ViewRecord) -> None:
    view.prose = view.prose or prose_of((await tab.evidence(PASSAGES)).all)
    view.colours = await tab.evidence(TEXT_COLOURS)


async def _results(chosen: Eval, tab: Tab) -> list[Result]:
    """Of the page, and of its frames if the eval's probes see one document at a time."""
    results = await _in_document(chosen, tab)
    frames = tab.frames if any(probe.in_frames for probe in chosen.needs) else []
    for inner in frames:
        assert inner.top.owner
        try:
            found = await _in_document(chosen, inner)
        except Crashed:
            raise
        except Exception as error:
            found = [Note(f"In {inner.top.owner.label}: {summarise(error)}", partial=True)]
        results += _within(inner.top.owner, found, results)
    return [*results, *tab.notes_on(chosen.needs)]


def _within(frame: Element, found: list[Result], known: list[Result]) -> list[Result]:
    """Those of a frame's results that are about it, and that the page's did not have."""
    told = {
        (each.rule.id, each.element) for each in known if isinstance(each, Observation | Question)
    }
    own: list[Result] = []
    for each in found:
        if isinstance(each, Observation | Question):
            is_inside = each.element and each.element.frame is frame
            own += [each] if is_inside and (each.rule.id, each.element) not in told else []
        elif each not in known:
            own.append(each)
    return own


async def _in_document(chosen: Eval, tab: Tab) -> list[Result]:
    evidence = {probe: await tab.evidence(probe) for probe in chosen.needs}
    view = View(tab.loaded.url, tab.viewport, tab.options.level, evidence)
    seconds = tab.options.timeout
    try:
        return await asyncio.wait_for(in_thread(lambda: list(chosen.check(view))), seconds)
    except TimeoutError:
        raise Problem(f"It took more than {seconds:g} s.", f"{ALLOW_MORE_TIME}.") from None


async def _reevaluate(
    chosen: Eval, tab: Tab, observations: list[Observation], announce: Callable[[int], None]
) -> list[Observation]:
    """Confirm, withdraw or leave unsure each severe observation that has a closer look."""
    observations = list(observations)
    for recheck in chosen.rechecks:
        doubts = {
            index: observation.element
            for index, observation in enumerate(observations)
            if observation.element
            and observation.verdict == "unsure"
            and observation.rule.id in recheck.rules
            if observation.rule.severity in ("critical", "serious")
        }
        if doubts:
            announce(len(doubts))
            evidence = await tab.once(recheck.probe(list(dict.fromkeys(doubts.values()))))
            for index, element in doubts.items():
                observations[index] = recheck.decide(observations[index], evidence.get(element))
    return observations
