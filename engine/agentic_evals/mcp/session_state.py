"""Where a session stands, as a reply: what it holds at its step, and the call to make next."""

from pydantic import BaseModel

from agentic_evals.mcp import fixing, publishing
from agentic_evals.mcp.context import ServerContext
from agentic_evals.mcp.errors import ask_for_trust
from agentic_evals.mcp.judging import Piece, first_piece, handed
from agentic_evals.mcp.replies import Call, Summary, call, summary
from agentic_evals.model.plan import CALLER
from agentic_evals.model.session import Step
from agentic_evals.model.stable import digest
from agentic_evals.model.text import count
from agentic_evals.services.caller_decisions import possible_duplicates
from agentic_evals.services.wizard import Wizard

FOR_EACH_TASK = "For each task: read get_finding, change the source, and call verify_findings."
_PAGES_LISTED = 10


class PlanView(BaseModel):
    preset: str
    pages: list[str]
    page_count: int
    viewports: list[str]
    team: dict[str, list[str]]
    seconds: int
    model: str
    cost: str
    leaves_this_machine: str
    on_each_page: str
    runs_code: list[str] | None = None
    untrusted: list[str] | None = None
    notes: list[str]


class SessionRow(BaseModel):
    session_id: str
    started: str
    step: Step
    target: str
    preset: str


class State(BaseModel):
    session_id: str | None = None
    step: Step | None = None
    happened: list[str] | None = None
    sessions: list[SessionRow] | None = None
    plan: PlanView | None = None
    judging: Piece | None = None
    review: Summary | None = None
    protocol: str | None = None
    may_repeat: dict[str, dict[str, str]] | None = None
    destination: str | None = None
    items: list[publishing.Item] | None = None
    fixes: list[fixing.Fix] | None = None
    tasks: list[fixing.Task] | None = None
    advice: str = ""
    next: Call | None = None


def plan_view(wizard: Wizard) -> PlanView:
    plan, facts, untrusted = wizard.plan, wizard.summary, wizard.untrusted
    idle = set() if plan.model or plan.caller_judges else set(plan.judged)
    return PlanView(
        preset=plan.preset,
        pages=[page.url for page in plan.pages[:_PAGES_LISTED]],
        page_count=len(plan.pages),
        viewports=list(map(str, plan.viewports)),
        team={member.agent: [n for n in member.evals if n not in idle] for member in plan.team},
        seconds=round(facts.seconds),
        model=facts.model,
        cost=facts.cost,
        leaves_this_machine=facts.network,
        on_each_page=facts.handling,
        runs_code=[code.shown for code in plan.code if code not in untrusted] or None,
        untrusted=[code.shown for code in untrusted] or None,
        notes=[*plan.page_gaps, *plan.notes, *facts.unavailable],
    )


def phases(wizard: Wizard) -> list[str]:
    report = wizard.report
    ran = sum(row.outcome == "ran" for row in report.coverage)
    history = [finding.history for finding in report.findings]
    places = sum(len(finding.places) for finding in report.findings)
    how = f"in {count(report.rounds, 'round')} with {report.model}" if report.rounds else "by rule"
    return [
        f"Fan out: {count(ran, 'check')} ran; {report.extent}.",
        f"Re-evaluate: {count(len(report.withdrawn), 'finding')} withdrawn.",
        f"Remember: {history.count('new')} new, {history.count('persistent')} seen before, "
        f"{history.count('regression')} back again, {len(report.resolved)} resolved.",
        f"Deliberate: {count(places, 'place')} merged into {count(len(history), 'finding')}, "
        f"{how}.",
    ]


def advance(wizard: Wizard, action: str, **arguments: object) -> Call:
    return call("wizard_advance", session_id=wizard.session.id, action=action, **arguments)


def state(
    context: ServerContext,
    wizard: Wizard,
    happened: list[str] | None = None,
    piece: str | None = None,
    only_reads: bool = False,
) -> State:
    """If it only reads, it tells what was last previewed, and asks nobody anything."""
    reply = State(session_id=wizard.session.id, step=wizard.step, happened=happened)
    if job := context.jobs.running(wizard.session.id) if not happened else None:
        reply.advice, reply.next = job.progress, call("get_job", job_id=job.id)
    elif wizard.step == "approve":
        reply.plan, reply.next = plan_view(wizard), advance(wizard, "approve")
        reply.advice = "Nothing is reviewed yet. approve runs it, and takes `add` and `remove`."
        if wizard.plan.model:
            reply.advice += " It spends money: show the user the cost, and get their consent first."
        if wizard.untrusted:
            reply.advice += f" {ask_for_trust(wizard.project)}"
    elif wizard.step == "run":
        _at_run(reply, wizard, piece, context.sent)
    elif wizard.step in ("deliberate", "act"):
        _at_deliberate(reply, wizard, context.sent)
    elif wizard.step == "confirm" and wizard.session.action == "fix":
        _at_fixes(reply, wizard, only_reads)
    elif wizard.step == "confirm":
        _at_confirm(reply, wizard, only_reads)
    else:
        _at_done(reply, wizard)
    return reply


def _at_run(reply: State, wizard: Wizard, piece: str | None, sent: set[str]) -> None:
    if "judge" not in wizard.commands:
        reply.advice = "The run was interrupted. approve carries on with the pages that remain."
        reply.next = advance(wizard, "approve")
    elif piece := piece or first_piece(wizard.caller_judging, sent):
        reply.judging, reply.advice, reply.next = handed(wizard, piece, sent)
    else:
        reply.advice = "Every page is judged. A page that is submitted again replaces its rubrics."
        reply.next = advance(wizard, "submit_findings", finish=True)


def _at_deliberate(reply: State, wizard: Wizard, sent: set[str]) -> None:
    reply.review = summary(wizard)
    if not wizard.report.has_results:
        reply.advice = "Nothing was reviewed, so nothing has passed. Tell the user why."
        return
    reply.advice = (
        "Tell the user what was found, and what was not reviewed. get_finding has each fix. They "
        "can triage this session in `agentic-evals tui`. submit_findings takes your `decisions`."
    )
    undecided = wizard.decisions.triage.with_status("undecided")
    if reply.happened and any(finding.places[0].judge == CALLER for finding in undecided):
        protocol = wizard.library.protocol
        reply.protocol = None if digest(protocol) in sent else protocol
        sent.add(digest(protocol))
        reply.advice += " Go over your own findings by the protocol, now that you see the rest."
        reply.may_repeat = possible_duplicates(wizard) or None
        if reply.may_repeat:
            reply.advice += " `may_repeat` has the measured ones at their spots: merge a duplicate."
    if wizard.issues.suggested():
        reply.advice += " choose_action only previews: `issues`, `actionize` (a plan) or `fix`."
        if wizard.plan.model:
            reply.advice += " fix sends source code to the model, within the same cap: ask first."
        repo = wizard.issues.usual_destination("issues") or None
        reply.next = advance(wizard, "choose_action", choice="issues" if repo else "fix", repo=repo)
    elif wizard.report.resolved and (repo := wizard.issues.usual_destination("issues")):
        reply.advice += " choose_action previews which issues can now be closed."
        reply.next = advance(wizard, "choose_action", choice="issues", repo=repo)


def _at_confirm(reply: State, wizard: Wizard, only_reads: bool) -> None:
    if not (preview := wizard.issues.last_preview() if only_reads else wizard.issues.preview()):
        session, reply.advice = wizard.session, "It has not been previewed yet."
        same = {"finding_ids": session.chosen, "repo": session.destination}
        reply.next = advance(wizard, "choose_action", choice="issues", **same)
        return
    reply.destination, reply.items = preview.destination, publishing.previewed(preview)
    if preview.obstacle:
        reply.advice = f"This cannot be confirmed until the user acts. {preview.obstacle}"
    else:
        reply.advice = publishing.advice_on(preview)
        reply.next = advance(wizard, "confirm")


def _at_fixes(reply: State, wizard: Wizard, only_reads: bool) -> None:
    session, fixes = wizard.session, wizard.fixes
    if not (proposal := fixes.last(session.chosen)):
        reply.advice = "The fixes were not checked to the end."
        reply.next = advance(wizard, "choose_action", choice="fix", finding_ids=session.chosen)
        return
    taken = fixes.chosen(proposal)
    left = {patch.finding_id for patch in proposal.patches if patch not in taken}
    shown = (patch for patch in proposal.patches if patch.standing != "unpatched")
    reply.fixes = [fixing.fix(patch, patch in taken) for patch in shown]
    entries = wizard.decisions.triage.entries
    findings = [entry.finding for name, entry in entries.items() if name in left]
    reply.tasks = fixing.tasks(findings, proposal.patches)
    reply.advice = FOR_EACH_TASK if reply.tasks else ""
    if any(task.needs_words for task in reply.tasks):
        reply.advice += (
            " For needs_words, choose fix again with `words` by those ids, and we patch."
        )
    if taken:
        route = fixes.destination(proposal, session.destination, taken, not only_reads)
        reply.destination, reply.next = route.name, advance(wizard, "confirm")
        said = (
            proposal.effect,
            *proposal.other_changes,
            *proposal.notes,
            f"Nothing is created yet: confirm will {route.intent(len(taken))}.",
            route.note,
            publishing.warning(route.exposure),
            "Show the user the fixes, and confirm only if they agree.",
            reply.advice,
        )
        reply.advice = " ".join(filter(None, said))
    elif reply.tasks:
        reply.next = call(
            "get_finding", finding_id=reply.tasks[0].finding_id, session_id=session.id
        )


def _at_done(reply: State, wizard: Wizard) -> None:
    session = wizard.session
    reply.destination, reply.items = session.destination or None, publishing.made(session.outcomes)
    reply.advice = "Done. After a change to the page, verify_findings says whether it is fixed."
    if any(outcome.result == "failed" for outcome in session.outcomes):
        reply.advice = (
            "Some failed. Once the cause is gone, confirm tries those again, and no others."
        )
