"""Where confirmed fixes go: to a pull request, only to a branch, or to a patch file."""

from collections.abc import Mapping, Sequence

from agentic_evals.model.patches import Patch
from agentic_evals.model.stable import digest


def name_for(patches: Sequence[Patch], formatted: Mapping[str, str]) -> str:
    """The same fixes get the same name on any machine, so they are never proposed twice."""
    changes = (f"{s.file} {s.old} {s.new}" for patch in patches for s in patch.splices)
    formats = (f"{name} {formatted.get(name)}" for patch in patches for name in patch.formats)
    return digest(*sorted(patch.finding_id for patch in patches), *sorted(changes), *formats)[:8]


def push_first(base: str) -> str:
    return f"Your last commit is not on the remote's {base}. Push it first."
