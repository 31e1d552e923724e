"""Keeping text from behind a login out of a public repository, unless the user agrees."""

from agentic_evals.model.plan import Plan
from agentic_evals.project.flow_files import variables_of
from agentic_evals.project.root import Project
from agentic_evals.store.sessions import SessionStore

AGREE = "Read the preview. If all of it may be public, pass --public."


def saw_behind_login(plan: Plan, store: SessionStore) -> bool:
    results = filter(None, map(store.page, range(len(plan.parts))))
    return (
        bool(plan.credentials)
        or any(page.flow and variables_of(page.flow) for page in plan.every_page)
        or any(code.kind == "login" for code in plan.code)
        or any(view.signed_in for result in results for view in result.views.values())
    )


def branch_for_pictures(project: Project, is_behind_login: bool) -> str | None:
    """None unless the config lets the run's pictures go to GitHub."""
    pictures = project.config.pictures
    return pictures.branch if pictures.behind_login or not is_behind_login else None


def agree_to_publish(store: SessionStore, repository: str) -> None:
    """Only the user's own answer to a warning may lead here."""
    store.update(public=tuple({*store.read().public, repository}))
