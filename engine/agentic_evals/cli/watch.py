"""The watch command."""

import asyncio
from contextlib import suppress
from pathlib import Path

from rich.text import Text

from agentic_evals.cli.console import console
from agentic_evals.cli.exits import Exit
from agentic_evals.cli.running import reviewed
from agentic_evals.cli.text_report import print_finding, print_report
from agentic_evals.model.plan import Options
from agentic_evals.model.text import one_line
from agentic_evals.project.root import open_project
from agentic_evals.services.gate import gate
from agentic_evals.services.head_start import HeadStart
from agentic_evals.services.watch import Checked, Checking, follow, watch_of
from agentic_evals.services.wizard import Reach, Wizard


def run_watch(options: Options, project: Path | None) -> Exit:
    out = console()

    async def go_on(wizard: Wizard, reach: Reach) -> None:
        print_report(out, wizard)
        if wizard.is_cancelled or not wizard.report.has_results:
            return
        watch = watch_of(wizard)

        def show(event: Checking | Checked) -> None:
            if isinstance(event, Checking):
                out.print(Text(f"\n{one_line(event.summary)}", "bold"))
                return
            for finding in event.news.fixed:
                out.print(
                    Text.assemble(("✓ Fixed: ", "green"), f"{finding.priority} {finding.title}")
                )
            for finding in event.news.passing:
                out.print(Text(f"✓ Passes here: {finding.priority} {finding.title}"))
            for finding in event.news.new:
                print_finding(out, finding)
            for gap in event.gaps:
                out.print(Text(f"! {gap}", "yellow"))
            out.print(Text(event.summary))
            if event.is_last and not event.gaps:
                now = gate(wizard.report, watch.standing.findings, wizard.plan.options.fail_on)
                out.print(Text(now.summary, "bold"))

        out.print(Text("\nWatching for saved files. Ctrl+C stops.", "dim"))
        with suppress(asyncio.CancelledError):
            await follow(watch, wizard, show, reach)

    unjudged = options.model_copy(update={"model": None, "no_model": True})
    with HeadStart() as start:
        wizard = reviewed(open_project(project), unjudged, start, needs_pages=True, then=go_on)
    return Exit.CLEAN if wizard.report.has_results and not wizard.is_cancelled else Exit.INCOMPLETE
