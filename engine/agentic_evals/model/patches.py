"""Changes to a project's files that are meant to fix findings, and what checking them showed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from agentic_evals.model.spending import Spend
from agentic_evals.model.terms import Frozen
from agentic_evals.model.text import Line, Prose, count

FaultStatus = Literal["verified", "unverified", "rejected", "unpatched"]


class Splice(Frozen):
    """`old` is at `start` in the file as it was reviewed."""

    file: str
    start: int
    old: str
    new: str

    @property
    def end(self) -> int:
        return self.start + len(self.old)

    def clashes_with(self, other: "Splice") -> bool:
        overlaps = self.start < other.end and other.start < self.end
        return self.file == other.file and overlaps and self != other


def spliced(content: str, splices: Iterable[Splice]) -> str:
    """Two patches may need the very same splice, which is made once."""
    for splice in sorted(set(splices), key=lambda s: (s.start, s.end, s.new), reverse=True):
        content = content[: splice.start] + splice.new + content[splice.end :]
    return content


class Value(Frozen):
    where: Line
    before: Line
    after: Line


class Patch(Frozen):
    finding_id: str
    title: Line
    rule: str
    standing: FaultStatus
    reason: Line = ""
    """What checking it showed, or why there is nothing to check."""
    by: Line = "rule"
    splices: tuple[Splice, ...] = ()
    formats: tuple[str, ...] = ()
    """The files that Prettier rewrites, once every splice is made."""
    values: tuple[Value, ...] = ()
    notes: tuple[Line, ...] = ()
    diff: Prose = ""
    """For reading only: long lines are cut."""
    needs: dict[str, Line] = {}
    """The words that are all that it lacks: what they must say, by the id to give them under."""
    pictures: tuple[str, ...] = ()
    """A place before and after, by their paths within the session's folder."""

    @property
    def files(self) -> list[str]:
        return sorted({*(splice.file for splice in self.splices), *self.formats})

    @property
    def can_go_in(self) -> bool:
        return self.standing in ("verified", "unverified")

    def found(self, standing: FaultStatus, reason: str) -> "Patch":
        return self.model_validate(dict(self) | {"standing": standing, "reason": reason})


class Counts(Frozen):
    findings: int
    places: int

    def __str__(self) -> str:
        return f"{count(self.findings, 'finding')} at {count(self.places, 'place')}"


class Proposal(Frozen):
    state: str
    """A digest of the project's files as they were checked."""
    model: Line | None = None
    patches: tuple[Patch, ...]
    """One for each finding that was chosen."""
    checked: frozenset[str] = frozenset()
    """The findings whose patches were in the tree together at the last check."""
    formatted: dict[str, str] = {}
    """What Prettier then made of its files."""
    before: Counts | None = None
    after: Counts | None = None
    notes: tuple[Line, ...] = ()
    side_effects: tuple[Line, ...] = ()
    """What else looks different with the patches that were checked."""
    spend: Spend = Spend()

    @property
    def included(self) -> list[Patch]:
        return [patch for patch in self.patches if patch.finding_id in self.checked]

    @property
    def effect(self) -> str:
        return f"Before: {self.before}. After: {self.after}." if self.after else ""

    @property
    def other_changes(self) -> list[str]:
        if self.side_effects:
            return ["With all the fixes, these look different too:", *self.side_effects]
        return []


@dataclass(frozen=True)
class FixDestination:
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
    is_exposed: bool = False
    """The repository is public, and the run saw pages behind a login."""

    @property
    def exposure(self) -> str:
        """What the user must agree to, besides the fixes themselves."""
        if not self.is_exposed:
            return ""
        return f"{self.repository} is public, and these fixes quote pages behind a login."

    def intent(self, fixes: int) -> str:
        these = count(fixes, "fix")
        if self.kind == "file":
            return f"write {these} to {self.name}"
        if self.kind == "branch":
            return f"commit {these} to the new branch {self.name}"
        into = f" into {self.base}" if self.base else ""
        return f"push {these} as {self.name}, and open a pull request{into} in {self.repository}"
