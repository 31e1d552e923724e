"""What issues and comments share: whose they are, and taking turns to write them."""

from contextlib import AbstractContextManager

from agentic_evals.github import access
from agentic_evals.model.stable import digest
from agentic_evals.project import git
from agentic_evals.project.root import Project
from agentic_evals.store.database import locked
from agentic_evals.store.home import lock_for

_LOCK_SECONDS = 300


def app_id(project: Project) -> str:
    """The same on every machine, which the project's folder is not."""
    return digest(project.config.name or git.path_in_repository(project.folder))


def turn_to_write(repository: str) -> AbstractContextManager[object]:
    return locked(lock_for(f"{access.api_url()}/{repository.lower()}"), _LOCK_SECONDS)
