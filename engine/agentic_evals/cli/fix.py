"""The fix command."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.text import Text

from agentic_evals.cli.console import console
from agentic_evals.cli.exits import Exit, tell
from agentic_evals.cli.issues import print_outcome
from agentic_evals.cli.options import ListFormat
from agentic_evals.model.errors import BadInput
from agentic_evals.model.patches import FixDestination, Patch, Proposal
from agentic_evals.model.plan import Options
from agentic_evals.model.session import Outcome
from agentic_evals.model.text import count, one_line
from agentic_evals.project.root import open_project
from agentic_evals.services.exposure import AGREE
from agentic_evals.services.fixes import NO_RULE, NO_WORDS, Changed, Fixes, verdict, wanted
from agentic_evals.services.issues import repository_named
from agentic_evals.services.plans import models, opened, with_spending
from agentic_evals.services.reports import json_fixes
from agentic_evals.services.sessions import latest_run

_STYLES = {"verified": "green", "unverified": "yellow", "rejected": "red", "unpatched": "dim"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def run_fix(
    ids: list[str],
    texts: list[str],
    repo: str | None,
    yes: bool,
    public: bool,
    unverified: bool,
    style: ListFormat,
    project: Path | None,
    options: Options,
) -> Exit:
    words = dict(map(_id_and_words, texts))
    having = [*ids, *(name for name in words if not name.startswith("P-"))]
    wizard = latest_run(open_project(project), having=having, given=options.given)
    if not wizard.report.has_results:
        raise BadInput("The latest run reviewed no page.", "Review again.")
    named = repository_named(repo) if repo else wizard.issues.usual_destination("fix")
    # A plugin may print while it is checked.
    with redirect_stdout(sys.stderr):
        options, catalogue = opened(options, wizard.project)
        plan = wizard.plan.with_options(trusted=wizard.plan.options.trusted | options.trusted)
        model = models.choose(with_spending(options, catalogue))
        fixes = replace(wizard.fixes, plan=plan, model=model, has_own_cap=True)
        findings = wizard.decisions.triage.findings(ids)
        worded = fixes.give_words(words)
        ids = list({finding.id: None for finding in (*(findings or fixes.suggested()), *worded)})
        proposal = asyncio.run(_proposal(fixes, ids, yes, unverified))
    if proposal.spend.calls:
        tell(f"{proposal.model}: {proposal.spend.summary}")
    route = fixes.destination(proposal, named) if proposal.included else None
    out = console()
    if style is ListFormat.TEXT:
        out.print(Text(f"Run {wizard.report.run_id} of {one_line(plan.label)}", "dim"))
        _print(out, proposal, route, yes)
    if yes and route and route.exposure:
        if not public:
            raise BadInput(route.exposure, AGREE)
        wizard.agree_to_publish(route.repository)
    outcomes = list(fixes.send(proposal, route)) if yes and route else []
    if style is ListFormat.JSON:
        sys.stdout.write(json_fixes(proposal, route, outcomes))
    else:
        for outcome in outcomes:
            print_outcome(out, outcome)
    return _exit(proposal, outcomes)


def _id_and_words(text: str) -> tuple[str, str]:
    name, equals, words = text.partition("=")
    if not (equals and name.strip()):
        raise BadInput(f"--text {one_line(text)} names no finding.", "Write --text ID=WORDS.")
    return name.strip(), words


async def _proposal(fixes: Fixes, ids: list[str], yes: bool, unverified: bool) -> Proposal:
    """What was just previewed is not checked again."""
    proposal = (await fixes.stored(ids) if yes else None) or await fixes.propose(ids, tell)
    taken = [p.finding_id for p in proposal.patches if p.standing == "unverified" and unverified]
    try:
        return await fixes.settle(
            proposal, {p.finding_id for p in wanted(proposal, (), taken)}, tell
        )
    except Changed:
        if yes:
            raise
        return fixes.store.proposal() or proposal


def _exit(proposal: Proposal, outcomes: Sequence[Outcome]) -> Exit:
    is_unproven = not proposal.included and any(patch.can_go_in for patch in proposal.patches)
    has_failed = any(outcome.result == "failed" for outcome in outcomes)
    return Exit.INCOMPLETE if is_unproven or has_failed else Exit.CLEAN


def _print(out: Console, proposal: Proposal, route: FixDestination | None, yes: bool) -> None:
    for patch in proposal.included:
        _print_patch(out, patch, route.issues.get(patch.finding_id) if route else None)
    if left := [other for other in proposal.patches if other not in proposal.included]:
        out.print(Text("\nLeft out", "bold"))
    last_reason = ""
    for patch in sorted(left, key=lambda patch: (patch.standing, patch.reason)):
        standing = (f"{patch.standing:<11}", _STYLES[patch.standing])
        out.print(Text.assemble(standing, patch.title, "  ", (patch.finding_id, "dim")))
        if patch.reason not in (NO_RULE, NO_WORDS):
            said = "For the same reason." if patch.reason == last_reason else patch.reason
            out.print(Text(f"{'':<11}{said}", "dim"))
        last_reason = patch.reason
        for name, lack in patch.needs.items():
            out.print(Text(f"{'':<11}Give --text {name}=WORDS: {lack}.", "dim"))
    out.print()
    if ruleless := sum(other.reason == NO_RULE for other in left):
        out.print(f"No automatic fix for {count(ruleless, 'finding')}. Pass --model to try one.")
    if any(other.standing == "unverified" for other in left):
        out.print("--unverified also takes the fixes that could not be verified.")
    remarks = (
        *proposal.other_changes,
        proposal.effect,
        *proposal.notes,
        route.note if route else "",
    )
    for line in filter(None, remarks):
        out.print(Text(line))
    if not route:
        out.print("There is no fix to publish.")
    elif not yes:
        if route.exposure:
            out.print(Text(f"{route.exposure} {AGREE}", "yellow"))
        out.print(Text(f"This is a preview. Add --yes to {route.intent(len(proposal.included))}."))


def _print_patch(out: Console, patch: Patch, issue: int | None) -> None:
    names = f"{patch.finding_id} #{issue}" if issue else patch.finding_id
    out.print(Text.assemble("\n", (patch.title, "bold"), "  ", (names, "dim")))
    out.print(Text(verdict(patch), _STYLES[patch.standing]))
    for value in patch.values:
        out.print(Text.assemble((value.where, "cyan"), f"  {value.before} → {value.after}"))
    for note in patch.notes:
        out.print(Text(note, "yellow"))
    for line in patch.diff.splitlines():
        out.print(Text(line, "bold" if line[:3] == "---" else _DIFF_STYLES.get(line[:1], "")))
