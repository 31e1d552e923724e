"""The comment command."""

from pathlib import Path

from rich.text import Text

from agentic_evals.cli.console import console
from agentic_evals.cli.exits import tell
from agentic_evals.cli.issues import print_outcome
from agentic_evals.project.root import open_project
from agentic_evals.services.comment import PullRequestComment
from agentic_evals.services.sessions import latest_run


def run_comment(
    repo: str | None, number: int | None, yes: bool, public: bool, project: Path | None
) -> None:
    comment = PullRequestComment(latest_run(open_project(project)), repo, number)
    if yes:
        print_outcome(console(), comment.send(public))
    else:
        console().print(Text(comment.text()), soft_wrap=True)
        tell(f"This is a preview. Add --yes to keep it as the comment on {comment.destination}.")
