"""Where confirmed fixes go: to a pull request, only to a branch, or to a patch file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from agentic_evals.model.patches import Patch
from agentic_evals.model.stable import digest
from agentic_evals.model.text import count


@dataclass(frozen=True)
class Route:
    kind: Literal["pull request", "branch", "file"]
    name: str
    """Of the branch or the file."""
    usual_name: str = ""
    """The branch's, unless one of that name starts from another commit."""
    repository: str = ""
    owner: str = ""
    """Of the repository that the branch is pushed to, which may be a fork."""
    base: str | None = None
    issues: Mapping[str, int] = field(default_factory=dict)
    """By finding."""
    note: str = ""

    def intent(self, fixes: int) -> str:
        these = count(fixes, "fix")
        if self.kind == "file":
            return f"write {these} to {self.name}"
        if self.kind == "branch":
            return f"commit {these} to the new branch {self.name}"
        into = f" into {self.base}" if self.base else ""
        return f"push {these} as {self.name}, and open a pull request{into} in {self.repository}"


def name_for(patches: Sequence[Patch], formatted: Mapping[str, str]) -> str:
    """The same fixes get the same name on any machine, so they are never proposed twice."""
    changes = (f"{s.file} {s.old} {s.new}" for patch in patches for s in patch.splices)
    formats = (f"{name} {formatted.get(name)}" for patch in patches for name in patch.formats)
    return digest(*sorted(each.finding_id for each in patches), *sorted(changes), *formats)[:8]


def push_first(base: str) -> str:
    return f"Your last commit is not on the remote's {base}, and is not ours to publish: push it."
