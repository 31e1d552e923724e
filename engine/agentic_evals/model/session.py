"""One pass through the wizard, and the decisions made on the way."""

import secrets
from datetime import UTC, datetime
from typing import Any, Literal, Self, get_args

from agentic_evals.model.findings import Dismissal
from agentic_evals.model.plan import Plan
from agentic_evals.model.terms import Effort, Frozen, Priority, Severity
from agentic_evals.model.text import Line, Prose

Step = Literal["plan", "approve", "run", "deliberate", "act", "confirm", "done"]
STEPS: tuple[Step, ...] = get_args(Step)

Action = Literal["issues", "actionize", "fix"]
Status = Literal["undecided", "kept", "dismissed", "later", "resolved", "withdrawn"]
Result = Literal["created", "updated", "reopened", "closed", "skipped", "failed"]
DecisionKind = Literal[
    "keep", "dismiss", "later", "edit", "merge", "split", "undo", "redo", "propose"
]


class Edit(Frozen):
    """New values for a finding. A field left as None stays as it is."""

    title: Line | None = None
    description: Prose | None = None
    fix: Prose | None = None
    severity: Severity | None = None
    effort: Effort | None = None
    priority: Priority | None = None
    labels: tuple[Line, ...] | None = None


class Decision(Frozen):
    kind: DecisionKind
    findings: tuple[str, ...] = ()
    by: Line
    at: datetime
    edit: Edit | None = None
    dismissals: tuple[Dismissal, ...] = ()
    """For a dismissal, the entry of each finding, in their order."""
    reason: Line | None = None
    """Why the calling agent decided so, or proposes a dismissal."""


class Rewrite(Frozen):
    """What the user rewrote of an issue on Confirm. The rest goes on following its finding."""

    title: Line | None = None
    body: Prose | None = None


class Outcome(Frozen):
    """What became of one thing that the user confirmed."""

    finding_id: str | None = None
    title: Line
    result: Result
    link: Line | None = None
    note: Line = ""


class Session(Frozen):
    id: str
    started: datetime
    headless: bool = False
    closed: bool = False
    """No longer offered for resuming, though it never reached Done."""
    commit: str | None = None
    branch: str | None = None
    stands_for: str = ""
    """If the files were those of a commit throughout the run, a digest of that and the config."""
    project: str | None = None
    """The project's folder."""
    step: Step
    plan: Plan
    judged_pages: frozenset[int] = frozenset()
    """Those for which the calling agent has submitted."""
    action: Action | None = None
    destination: Line = ""
    """A repository as OWNER/NAME, or the path of the plan of work."""
    chosen: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    taken: tuple[str, ...] = ()
    """The findings whose fixes the user wants, though they could not be verified."""
    words: dict[str, Line] = {}
    """For the fixes that lack only words, by the id of a finding or of a place."""
    rewrites: dict[str, Rewrite] = {}
    previewed: dict[str, dict[str, str]] = {}
    """By repository: what the latest preview said would be done with each item."""
    public: tuple[str, ...] = ()
    """The public repositories to which the user agreed to send text from behind a login."""
    outcomes: tuple[Outcome, ...] = ()

    @classmethod
    def begun(cls, plan: Plan, step: Step, **fields: Any) -> Self:
        now = datetime.now(UTC)
        name = f"{now:%Y%m%d-%H%M%S}-{now.microsecond // 1000:03d}{secrets.token_hex(2)}"
        return cls(id=name, started=now, step=step, plan=plan, **fields)

    @property
    def has_run(self) -> bool:
        return STEPS.index(self.step) > STEPS.index("run")
