"""What a server keeps between calls, and finding the project or the session that a call means."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agentic_evals.mcp.errors import Refusal
from agentic_evals.mcp.jobs import Job, Jobs, Report
from agentic_evals.mcp.replies import call
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options
from agentic_evals.model.rubrics import Rubric
from agentic_evals.model.spending import ModelChoice
from agentic_evals.project.library import Library
from agentic_evals.project.root import Project, is_marked, is_too_wide, open_project
from agentic_evals.services import sessions
from agentic_evals.services.plans import model_for_pages
from agentic_evals.services.sessions import find_session
from agentic_evals.services.texts import SharedBudget
from agentic_evals.services.wizard import BrowserPool, Wizard


@dataclass
class ServerContext:
    root: Path | None
    """The folder that --project named, which no call can leave."""
    settings: Options
    """The model and its caps. They are the user's to set, and no call can raise a cap."""
    patience: float = 40
    pool: BrowserPool = field(default_factory=BrowserPool)
    jobs: Jobs = field(default_factory=Jobs)
    rubrics: dict[str, Rubric] = field(default_factory=dict)
    """Those that were registered, for as long as the server runs."""
    budget: SharedBudget = field(default_factory=SharedBudget)
    """Of judge_artifact, which clients run without asking."""
    sent: set[str] = field(default_factory=set)
    """The digests of the rubrics and protocols that the calling agent has been given."""
    _latest: Path | None = None

    def project(self, named: str | None = None) -> Project:
        """The one that is named, else the one that was named last, else the server's own."""
        own = open_project(self.root)
        if not named:
            return open_project(self._latest) if self._latest else own
        folder = (own.folder / Path(named).expanduser()).resolve()
        if not folder.is_dir():
            raise BadInput(f"There is no folder {folder}.", "Give the project's absolute path.")
        if not own.holds(folder) and (self.root or is_too_wide(folder) or not is_marked(folder)):
            raise Refusal(
                "outside_project",
                "ask_user",
                f"{folder} is not a project that this server may use.",
                "Start the server with --project naming that folder.",
            )
        self._latest = folder
        return open_project(folder)

    def model(self, project: Project) -> ModelChoice | None:
        return model_for_pages(self.settings, project)

    def library(self, project: Project) -> Library:
        return Library(project.folder, self.rubrics)

    def session(self, session_id: str) -> Wizard:
        """Read from disk for every call, so that what a person did meanwhile is seen."""
        if not (session := find_session(session_id)):
            raise Refusal(
                "not_found",
                "fix_input",
                f"There is no session {session_id}.",
                "Take an id from wizard_status.",
                call("wizard_status"),
            )
        return Wizard.resume(self.project(session.project), session_id, self.pool)

    def reviewed(self, session_id: str | None, having: Sequence[str] = ()) -> Wizard:
        """A session that has findings: the one named, else the latest that has all of some."""
        if not session_id:
            return sessions.latest_run(self.project(), having, self.pool)
        wizard = self.session(session_id)
        if not wizard.session.has_run:
            raise Refusal(
                "out_of_order",
                "fix_input",
                f"That session is at {wizard.step.title()}, and has no findings yet.",
                "Carry it on first.",
                call("wizard_status", session_id=session_id),
            )
        return wizard

    async def close(self) -> None:
        await self.jobs.close()
        await self.pool.close()


@dataclass(frozen=True)
class Turn:
    """One call of a tool."""

    context: ServerContext
    job: Job
    report: Report
