"""Looking back over an app's sessions and runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from agentic_evals.app.access import check_given
from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.model import lighthouse
from agentic_evals.model.access import Given
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options, Plan
from agentic_evals.model.report import RunSummary
from agentic_evals.model.session import Session
from agentic_evals.model.text import count, some_of
from agentic_evals.project.root import Project
from agentic_evals.services.wizard import Wizard
from agentic_evals.store.database import Damaged
from agentic_evals.store.history import HistoryStore
from agentic_evals.store.home import app_folder, home, new_capture
from agentic_evals.store.sessions import SessionStore, find_session, newest_first

__all__ = [
    "Unfinished",
    "close",
    "comparable_runs",
    "find_session",
    "home",
    "interrupted",
    "latest_run",
    "new_capture",
    "newest",
    "runs",
    "scope_labels",
    "score_trends",
    "screenshots",
    "trend_line",
    "unfinished",
]

_SESSIONS_SEARCHED = 30
_BARS = "▁▂▃▄▅▆▇█"


@dataclass(frozen=True)
class Unfinished:
    session: Session
    decisions: int


def unfinished(project: Project) -> list[Unfinished]:
    """The sessions worth resuming, newest first. Of headless runs that is only the very latest."""
    folder = app_folder(project.app)
    found = []
    for index, session in enumerate(islice(newest_first(folder), _SESSIONS_SEARCHED)):
        if session.step != "done" and not session.closed:
            log = SessionStore(folder, session.id).decisions()
            decisions = sum(-1 if decision.kind == "undo" else 1 for decision in log)
            if decisions or index == 0 or not session.headless:
                found.append(Unfinished(session, decisions))
    return found


def newest(project: Project, most: int) -> list[Session]:
    stored = newest_first(app_folder(project.app))
    return list(islice((session for session in stored if not session.closed), most))


def close(project: Project, session_id: str) -> None:
    """Stop offering a session. Nothing of it is deleted."""
    SessionStore(app_folder(project.app), session_id).update(closed=True)


def latest_run(
    project: Project,
    having: Sequence[str] = (),
    pool: BrowserPool | None = None,
    given: Given | None = None,
) -> Wizard:
    """The latest finished run, or the latest that has all of some findings."""
    refusal = None
    for session in newest_first(app_folder(project.app)):
        if session.has_run:
            wizard = Wizard.resume(project, session.id, pool, given)
            try:
                wizard.decisions.triage.findings(having)
            except BadInput as unknown:
                refusal = refusal or unknown
            else:
                return wizard
    raise refusal or BadInput(f"{project.app} has no finished run.", "Review something first.")


def interrupted(
    project: Project, options: Options, pool: BrowserPool | None = None
) -> Wizard | None:
    """The latest run of some targets, or of any, ready to go on if it left something undone."""
    seen_since: set[tuple[str, str]] = set()
    for session in islice(newest_first(app_folder(project.app)), _SESSIONS_SEARCHED):
        then, pages = session.plan.options, {page.key for page in session.plan.pages}
        is_meant = (then.targets, then.demo) == (options.targets, options.demo)
        if session.step != "approve" and (is_meant or not (options.targets or options.demo)):
            wizard = Wizard.resume(project, session.id, pool, options.given)
            # Its results would undo what a later run has found on those pages.
            if pages & seen_since or (wizard.step != "run" and wizard.report.complete):
                return None
            check_given(wizard.plan)
            return wizard.again(keeps_pages=True, typed=options)
        seen_since |= pages if session.has_run else set()
    return None


def runs(project: Project) -> list[RunSummary]:
    return HistoryStore(app_folder(project.app)).runs()


def comparable_runs(wizard: Wizard) -> list[RunSummary]:
    """Those of the same pages and evals, oldest first."""
    try:
        return [run for run in runs(wizard.project) if run.scope == wizard.plan.scope]
    except Damaged:
        return []


def scope_labels(project: Project, listed: Sequence[RunSummary]) -> dict[str, str]:
    """By scope, what its runs reviewed, and how that differs from the others of its preset."""
    latest = {run.scope: run for run in listed}
    ids = {run.run_id: scope for scope, run in latest.items()}
    recent = takewhile(lambda s: s.id >= min(ids), newest_first(app_folder(project.app)))
    plans = (
        {ids[session.id]: session.plan for session in recent if session.id in ids} if ids else {}
    )
    labels = {}
    for scope, run in latest.items():
        parts = [f"{run.preset} of {run.target}"]
        if plan := plans.get(scope):
            parts += _differences(plan, list(plans.values()))
        labels[scope] = ", ".join([*parts, *([f"judged by {run.model}"] if run.model else [])])
    return labels


def _differences(plan: Plan, plans: Sequence[Plan]) -> Iterator[str]:
    if not plan.pages:
        return
    if plan.options.crawl or len(plan.pages) > 1:
        yield count(len(plan.pages), "page") + (" by a crawl" if plan.options.crawl else "")
    own = set(plan.evals) - plan.judged
    alike = (other for other in plans if other.pages and other.preset == plan.preset)
    lacking = {name for other in alike for name in set(other.evals) - other.judged} - own
    if len(lacking) > len(own):
        yield f"only {some_of(sorted(own))}"
    elif lacking:
        yield f"without {some_of(sorted(lacking))}"
    if any(other.options.level != plan.options.level for other in plans):
        yield f"level {plan.options.level}"


def screenshots(wizard: Wizard) -> list[Path]:
    """Of each whole page at rest."""
    plan = wizard.plan
    names = (page.screenshot_name(str(size)) for page in plan.pages for size in plan.viewports)
    return [path for name in names if (path := wizard.folder / name).exists()]


def trend_line(comparable: list[RunSummary]) -> str:
    """Findings over runs. An incomplete run is a gap: its low count would look like progress."""
    totals = [run.total for run in comparable if run.complete]
    if not totals:
        return "no complete run"
    scale = (len(_BARS) - 1) / max(*totals, 1)
    bars = "".join(_BARS[round(run.total * scale)] if run.complete else "·" for run in comparable)
    if len(totals) == 1:
        return f"{bars}  {totals[0]} in the only complete run"
    return f"{bars}  {totals[0]} → {totals[-1]} over {len(totals)} complete runs"


def score_trends(comparable: list[RunSummary]) -> dict[str, list[str]]:
    """By heading, a line for each rubric or category. A run that left it unscored is a gap."""
    trends = {}
    if any(run.scores for run in comparable):
        heading = f"Scores out of 10, by {comparable[-1].model}"
        trends[heading] = _score_lines([run.scores for run in comparable], 1, 10, "{:.1f}")
    audits = [run.lighthouse for run in comparable]
    if latest := next(filter(None, reversed(audits)), None):
        alike = [dict(a.scores) if a and a.version == latest.version else {} for a in audits]
        trends[lighthouse.heading([latest])] = _score_lines(alike, 0, 100, "{}")
    return trends


def _score_lines(
    runs: Sequence[Mapping[Any, float | None]], least: int, most: int, style: str
) -> list[str]:
    names = list(dict.fromkeys(name for run in runs for name in run))
    step, lines = (most - least) / (len(_BARS) - 1), []
    for name in names:
        scores = [run.get(name) for run in runs]
        bars = "".join("·" if s is None else _BARS[round((s - least) / step)] for s in scores)
        ends = [*[score for score in scores[:-1] if score is not None][:1], scores[-1]]
        change = " → ".join("unscored" if end is None else style.format(end) for end in ends)
        lines.append(f"{name:<{max(map(len, names))}}  {bars}  {change}")
    return lines
