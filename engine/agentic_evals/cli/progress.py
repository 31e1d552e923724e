"""Live progress on stderr: bars on a terminal, a line for each page elsewhere."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn
from rich.text import Text

from agentic_evals.cli.console import console
from agentic_evals.cli.exits import tell
from agentic_evals.model.events import (
    Event,
    Listener,
    ModelRetrying,
    PageFinished,
    PageRetried,
    PhaseStarted,
    ReviewingReference,
)
from agentic_evals.model.plan import Plan
from agentic_evals.model.text import count, one_line, shorten
from agentic_evals.services.progress import RunProgress

_PREPARING = {"serve": "Starting the app…", "sign in": "Signing in…"}
_PAGES_FOR_A_LINE = 25


@contextmanager
def preparing() -> Iterator[tuple[Listener, Callable[[int, str], None]]]:
    """For what comes before the run: a listener, and what to tell of the pages found so far."""
    status, told = console(sys.stderr).status(""), set()

    def say(text: str, step: object) -> None:
        if sys.stderr.isatty():
            status.update(Text(one_line(text)))
            status.start()
        elif step not in told:
            told.add(step)
            tell(text)

    def listen(event: Event) -> None:
        if isinstance(event, PhaseStarted):
            say(_PREPARING[event.phase], event.phase)

    def found(pages: int, url: str) -> None:
        say(f"Finding pages: {pages} so far, at {shorten(url, 60)}", pages // _PAGES_FOR_A_LINE)

    try:
        yield listen, found
    finally:
        status.stop()


@contextmanager
def progress(plan: Plan) -> Iterator[Listener]:
    tally = RunProgress(plan)
    bars = Progress(
        SpinnerColumn(finished_text="✓"),
        TextColumn("{task.description}", markup=False),
        BarColumn(20),
        MofNCompleteColumn(),
        TextColumn("{task.fields[status]}", markup=False, style="dim"),
        console=console(sys.stderr),
        transient=True,
        redirect_stdout=False,
    )
    pages = bars.add_task("pages", total=len(plan.pages), status="starting the browser")
    agents = {
        name: bars.add_task(name, total=agent.total, status="")
        for name, agent in tally.agents.items()
    }

    def draw(event: Event) -> None:
        tally.add(event)
        opened = shorten(one_line(", ".join(tally.opened)), 36)
        now = opened or tally.reference or tally.debating or tally.phase
        now += f" · {tally.spend.brief}" if plan.model else ""
        now += f" · {count(len(tally.states), 'state')}" if tally.states else ""
        bars.update(pages, completed=len(tally.finished), total=len(tally.plan.pages), status=now)
        for name, agent in tally.agents.items():
            found = agent.retrying or count(len(agent.findings), "finding")
            bars.update(agents[name], completed=len(agent.rows), total=agent.total, status=found)

    def log(event: Event) -> None:
        tally.add(event)
        if isinstance(event, PageFinished):
            state = "reviewed" if event.outcome.reviewed else "not reviewed"
            done = len(tally.finished)
            tell(f"[{done}/{max(done, len(tally.plan.pages))}] {event.outcome.url}: {state}")
        elif isinstance(event, ReviewingReference):
            tell(tally.reference)
        elif isinstance(event, PageRetried):
            tell(f"{event.url}: {event.why}, so it is tried again at the end.")
        elif isinstance(event, ModelRetrying):
            tell(f"{event.agent}: {event.reason}; asking again in {event.seconds:.0f} s.")

    if sys.stderr.isatty():
        with bars:
            yield draw
    else:
        yield log
