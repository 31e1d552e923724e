"""The wizard's three tools."""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from agentic_evals.mcp import fixing, judging, publishing
from agentic_evals.mcp import parameters as p
from agentic_evals.mcp.context import Turn
from agentic_evals.mcp.errors import Refusal
from agentic_evals.mcp.planning import planned
from agentic_evals.mcp.registry import tool
from agentic_evals.mcp.replies import call
from agentic_evals.mcp.session_state import FOR_EACH_TASK, SessionRow, State, phases, state
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import MAX_TASKS
from agentic_evals.model.session import Action, Outcome
from agentic_evals.model.text import count, shorten
from agentic_evals.services import sessions
from agentic_evals.services.caller_decisions import Ruling, rule_on
from agentic_evals.services.issues import MAX_ISSUES
from agentic_evals.services.wizard import Command, Wizard

_SESSIONS_LISTED = 20
_COMMANDS: dict[str, set[Command]] = {
    "approve": {"approve", "run"},
    "submit_findings": {"judge", "decide"},
    "choose_action": {"choose_action"},
    "confirm": {"confirm", "retry"},
}
"""The wizard's commands that each of wizard_advance's actions stands for."""
_TAKEN_BY = {
    "approve": ("add", "remove"),
    "submit_findings": ("page", "findings", "scores", "earlier", "answers", "finish", "decisions"),
    "choose_action": ("choice", "finding_ids", "words", "repo", "file"),
    "confirm": ("public",),
}


class Decided(BaseModel, extra="forbid"):
    finding_id: p.Name
    decision: Literal["keep", "dismiss", "downgrade", "merge"]
    reason: Annotated[str, Field(max_length=300)] = ""
    into: Annotated[str | None, Field(max_length=100, description="For merge")] = None
    fix: Annotated[str | None, Field(max_length=1000, description="A judged one's new fix")] = None


@tool("browses")
async def wizard_start(
    turn: Turn,
    url: Annotated[p.Url | None, Field(description=f"{p.TARGET}. Default: its app")] = None,
    urls: Annotated[list[p.Url], Field(max_length=100, description="Several pages")] = [],
    tasks: Annotated[
        list[p.Goal], Field(max_length=MAX_TASKS, description="To walk through: 'pay an invoice'")
    ] = [],
    preset: p.Preset = None,
    project: p.ProjectFolder = None,
    judge: Annotated[bool, Field(description="False: measure only")] = True,
    level: p.WcagLevel = None,
    crawl: p.Crawl = None,
    max_pages: p.MaxPages = None,
    since: p.Since = None,
    timeout: Annotated[
        p.Seconds | None, Field(description="To load a page. Default: the config's, or 30")
    ] = None,
    block_external: p.BlockExternal = False,
    insecure: bool = False,
) -> State:
    """Start here to review a UI in a real browser, from plan to GitHub issues or fixes. Reviews
    nothing yet: returns the plan, its cost and `next`, the exact call to make. Follow each reply's
    `next`. With no model set, you will be the judge. For a quick review use quick-scan."""
    context = turn.context
    targets = tuple(filter(None, (url, *urls)))
    scope: dict[str, object] = {
        "preset": preset,
        "level": level,
        "max_pages": max_pages,
        "crawl": crawl,
        "timeout": timeout,
    }
    options = p.options_for(context, None, **scope, since=since, targets=targets, tasks=(*tasks,))
    loading = {"block_external": block_external, "insecure": insecure}
    options = options.model_copy(update=loading | ({} if judge else p.NO_MODEL))
    wizard = Wizard(context.project(project), pool=context.pool)
    async with planned(wizard, options, needs_pages=True, caller_judges=judge):
        await wizard.find_pages()
    wizard.hold()
    team, pages = count(len(wizard.plan.team), "agent"), count(len(wizard.plan.pages), "page")
    return await asyncio.to_thread(state, context, wizard, [f"Plan: {team} for {pages}."])


@tool("publishes")
async def wizard_advance(
    turn: Turn,
    session_id: p.SessionId,
    action: Literal["approve", "submit_findings", "choose_action", "confirm"],
    add: p.Names = [],
    remove: p.Names = [],
    page: p.MaxPages = None,
    findings: Annotated[list[judging.Submission], Field(max_length=50)] = [],
    scores: Annotated[list[judging.SubmittedScore], Field(max_length=250)] = [],
    earlier: Annotated[list[judging.EarlierAnswer], Field(max_length=50)] = [],
    answers: Annotated[list[judging.Answer], Field(max_length=50)] = [],
    finish: bool = False,
    decisions: Annotated[list[Decided], Field(max_length=100)] = [],
    choice: Literal["issues", "actionize", "fix"] | None = None,
    finding_ids: p.Names = [],
    words: dict[str, str] = {},
    repo: p.Repository = None,
    file: Annotated[str | None, Field(max_length=300, description="For actionize")] = None,
    public: bool = False,
) -> State:
    """Take a session's next step, as the last reply's `next` gives it. approve runs the review
    (`add`, `remove`: evals). submit_findings hands in your judging of a `page` (`findings`,
    `scores`, `earlier`, `answers`; `finish` ends the judging), and later your `decisions`;
    dismissing a measured finding only proposes it.
    choose_action previews a `choice` for `finding_ids` (default:
    the kept, else P0 and P1); fix proves patches in a copy, and leaves you the rest. Only confirm
    publishes: ask the user first. Returns what happened, and `next`."""
    given = {name for name, value in locals().items() if value}
    for other, names in _TAKEN_BY.items():
        if other != action and (stray := given.intersection(names)):
            raise BadInput(f"{action} does not take {min(stray)}.", f"That belongs to {other}.")
    wizard = await asyncio.to_thread(turn.context.session, session_id)
    await asyncio.to_thread(_check_order, turn, wizard, action, given)
    if action == "approve":
        happened = await _approve(turn, wizard, add, remove)
    elif action == "submit_findings" and wizard.step == "run":
        happened = await _submit(turn, wizard, page, findings, scores, earlier, answers, finish)
    elif action == "submit_findings":
        rulings = [Ruling(**decision.model_dump()) for decision in decisions]
        happened = await asyncio.to_thread(rule_on, wizard, rulings)
        wizard = turn.context.session(session_id)
    elif action == "choose_action":
        if words and choice != "fix":
            raise BadInput("Only fix takes words.", "Leave them out.")
        if worded := [finding.id for finding in wizard.fixes.give_words(words)] if words else []:
            finding_ids = [*_chosen(wizard, "fix", finding_ids), *worded]
        if choice == "fix" and not wizard.fixes.can_patch(_chosen(wizard, choice, finding_ids)):
            return _tasks(wizard, finding_ids)
        happened = await asyncio.to_thread(_choose, wizard, choice, finding_ids, repo, file)
        if choice == "fix":
            await wizard.fixes.propose(wizard.session.chosen, turn.job.tell)
    elif wizard.step == "confirm" and wizard.session.action == "fix":
        if not (proposal := wizard.fixes.last(wizard.session.chosen)):
            raise BadInput("The fixes were not checked to the end.", "Choose fix again.")
        named, taken = wizard.session.destination, wizard.fixes.chosen(proposal)
        route = await asyncio.to_thread(wizard.fixes.destination, proposal, named, taken)
        publishing.clear_exposure(wizard, route.exposure, route.repository, public)
        await wizard.confirm_fixes(proposal, turn.job.tell)
        happened = _counted(wizard.session.outcomes)
    else:
        happened = await asyncio.to_thread(_confirm, wizard, public)
    return await asyncio.to_thread(state, turn.context, wizard, happened)


@tool("reads")
def wizard_status(
    turn: Turn,
    session_id: Annotated[str | None, Field(max_length=40)] = None,
    piece: Annotated[
        str | None,
        Field(pattern=r"^(rubrics|[1-9]\d{0,4}):\d{1,4}$", description="As `next` gives it"),
    ] = None,
    project: p.ProjectFolder = None,
) -> State:
    """Where a session stands, with what a person has kept or edited in the TUI, and `next`. While
    you judge, it hands over the rubrics and outlines piece by piece. With no id, lists sessions."""
    if session_id:
        return state(turn.context, turn.context.session(session_id), piece=piece, only_reads=True)
    rows = [
        SessionRow(
            session_id=session.id,
            started=f"{session.started:%Y-%m-%dT%H:%MZ}",
            step=session.step,
            target=shorten(session.plan.label, 200),
            preset=session.plan.preset,
        )
        for session in sessions.newest(turn.context.project(project), _SESSIONS_LISTED)
    ]
    if not rows:
        return State(sessions=[], advice="There is no session yet. wizard_start begins one.")
    latest = call("wizard_status", session_id=rows[0].session_id)
    return State(sessions=rows, advice="The newest is first.", next=latest)


def _check_order(turn: Turn, wizard: Wizard, action: str, given: set[str]) -> None:
    commands = set(wizard.commands)
    is_judging = "judge" in commands
    legal = [name for name, own in _COMMANDS.items() if own & commands]
    is_running = bool(turn.context.jobs.running(wizard.session.id))
    if is_running:
        message, remedy = "This session is running.", "Wait for its job."
    elif action not in legal:
        message, remedy = (
            f"{action} does not belong to {wizard.step.title()}.",
            f"Use {' or '.join(legal)}.",
        )
    elif "decisions" in given and is_judging:
        message, remedy = "There is nothing to decide on yet.", "Finish the judging first."
    elif given & {"findings", "scores", "earlier", "answers"} and not is_judging:
        message, remedy = "The judging is over.", "Only `decisions` are taken now."
    else:
        return
    instead = state(turn.context, wizard).next
    raise Refusal("out_of_order", "retry" if is_running else "fix_input", message, remedy, instead)


async def _approve(turn: Turn, wizard: Wizard, add: list[str], remove: list[str]) -> list[str]:
    if wizard.step == "approve":
        if add or remove or wizard.plan.code:
            await asyncio.to_thread(wizard.amend, add, remove)
        wizard.approve()
    elif add or remove:
        raise BadInput("This run has begun, so its evals are settled.", "Start another session.")
    listener = turn.job.follow(wizard)
    if wizard.plan.caller_judges:
        await wizard.measure(listener)
        if wizard.caller_judging.pages and not wizard.is_cancelled:
            return ["Fan out: every page is measured. Its findings are held back while you judge."]
    await wizard.run(listener)
    return phases(wizard)


async def _submit(
    turn: Turn,
    wizard: Wizard,
    page: int | None,
    findings: list[judging.Submission],
    scores: list[judging.SubmittedScore],
    earlier: list[judging.EarlierAnswer],
    answers: list[judging.Answer],
    finish: bool,
) -> list[str]:
    judge = wizard.caller_judging
    if not page and (findings or scores or earlier or answers or not finish):
        if len(judge.pages) > 1:
            raise BadInput("Which page is this of?", "Give `page`, as `next` did.")
        page = judge.pages[0] + 1
    happened, may_correct = (
        await judging.take(wizard, page, findings, scores, earlier, answers)
        if page
        else ([], False)
    )
    if may_correct and not finish:
        return [*happened, f"To correct those, submit page {page} again, whole."]
    if finish or not judge.waiting():
        await wizard.run(turn.job.follow(wizard))
        happened += phases(wizard)
    return happened


def _chosen(wizard: Wizard, choice: Action, ids: list[str]) -> list[str]:
    is_patched = choice == "fix" and wizard.fixes.is_possible
    usual = wizard.fixes.suggested() if is_patched else wizard.issues.suggested()[:MAX_ISSUES]
    named = wizard.decisions.triage.findings(ids)
    if chosen := [finding.id for finding in named or usual]:
        return chosen
    raise BadInput("No finding is kept, and no P0 or P1 is undecided.", "Name some in finding_ids.")


def _choose(
    wizard: Wizard, choice: Action | None, ids: list[str], repo: str | None, file: str | None
) -> list[str]:
    if not choice:
        raise BadInput("choose_action needs a choice.", "Give issues, actionize or fix.")
    if choice == "issues":
        destination = publishing.repository(wizard, repo)
    elif choice == "fix":
        destination = repo or wizard.issues.usual_destination(choice)
    else:
        destination = file or wizard.issues.usual_destination(choice)
        if destination.startswith("~") or not wizard.project.holds(
            wizard.project.folder / destination
        ):
            raise BadInput(f"{destination} is outside the project.", "Name a file within it.")
    only_upkeep = choice == "issues" and not (ids or wizard.issues.suggested())
    chosen = [] if only_upkeep else _chosen(wizard, choice, ids)
    wizard.choose_action(choice, destination, chosen)
    return [f"Act: {count(len(chosen), 'finding')} chosen for {choice}."]


def _tasks(wizard: Wizard, ids: list[str]) -> State:
    session_id, chosen = wizard.session.id, _chosen(wizard, "fix", ids)
    findings = [wizard.decisions.triage.find(name).finding for name in chosen]
    return State(
        session_id=session_id,
        step=wizard.step,
        happened=[f"Act: {count(len(findings), 'finding')} for you to fix, the most urgent first."],
        tasks=fixing.tasks(findings),
        advice=FOR_EACH_TASK,
        next=call("get_finding", finding_id=findings[0].id, session_id=session_id),
    )


def _confirm(wizard: Wizard, public: bool) -> list[str]:
    if wizard.step == "done":
        outcomes = (
            wizard.retry() if any(o.result == "failed" for o in wizard.session.outcomes) else ()
        )
    else:
        preview = wizard.issues.as_agreed(wizard.issues.preview)
        publishing.clear(wizard, preview, public)
        wizard.confirm(preview, lambda _: None)
        outcomes = wizard.session.outcomes
    return _counted(outcomes)


def _counted(outcomes: Sequence[Outcome]) -> list[str]:
    results = [outcome.result for outcome in outcomes]
    counts = ", ".join(f"{results.count(each)} {each}" for each in dict.fromkeys(results))
    return [f"Confirm: {counts or 'that was done already'}."]
