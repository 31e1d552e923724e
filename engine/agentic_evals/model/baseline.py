"""The places that a team has accepted for now, and how a run compares with them."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from agentic_evals.model.findings import Finding, Place
from agentic_evals.model.snapshots import VisualChange
from agentic_evals.model.terms import Frozen, Level, Plentiful
from agentic_evals.model.text import Line, count
from agentic_evals.model.traits import Traits

Standing = Literal["new", "accepted", "newer-rule"]
FORMAT = 2


class Seen(Frozen, extra="forbid"):
    """What was unusual about the view, since only a like view can show that a fault has gone."""

    final_route: Line | None = None
    blocked: bool = False
    asks_password: bool = False
    missing: tuple[str, ...] = ()
    in_frame: bool = False
    dismissed: tuple[str, ...] = ()
    signed_in: bool = False
    code: str = ""
    port: int | None = None
    is_stray: bool = False
    title: str = ""


class Accepted(Plentiful, extra="forbid"):
    site: Line = ""
    """Nothing in what format 1 stored."""
    page: Line = ""
    """Its route, or nothing for the project's files."""
    file: Line | None = None
    rule: Line
    id: Annotated[str, Field(pattern=r"^[Pp]-[0-9a-fA-F]{12}$"), AfterValidator(str.capitalize)]
    eval: str
    viewports: tuple[str, ...] = ()
    state: str | None = None
    level: Level = "A"
    seen: Seen = Seen()
    traits: Traits | None = None

    @property
    def order(self) -> tuple[str, ...]:
        return self.site, self.page, self.file or "", self.rule, self.id

    @property
    def where(self) -> str:
        return self.page or self.file or "the project"


class Baseline(Frozen):
    accepted_in: int = FORMAT
    """The format of the version that last accepted, which is blind to what later ones see."""
    level: Level = "A"
    depth: int = 1
    """How many steps deep states had been looked for."""
    rules_on: frozenset[str] = frozenset()
    """Those above the level that the config had turned on."""
    checked: dict[str, tuple[str, ...]] = {}
    """The evals that had run when it was accepted, each with the rules that it then had."""
    places: tuple[Accepted, ...] = ()


class Comparison(Frozen):
    accepted: frozenset[str]
    """The ids of the run's places that are in the baseline."""
    of_newer_rules: frozenset[str]
    fixed: tuple[Accepted, ...]
    since: Line | None = None
    """The revision that takes the baseline's place. Only then does it have the rest."""
    fixed_findings: tuple[Finding, ...] = ()
    visual_changes: tuple[VisualChange, ...] = ()
    notes: tuple[Line, ...] = ()
    gaps: tuple[Line, ...] = ()

    @property
    def name(self) -> str:
        return self.since or "the baseline"

    @property
    def fixed_heading(self) -> str:
        return f"Fixed since {self.name}"

    @property
    def warnings_heading(self) -> str:
        if self.since:
            return f"Warnings, from checks that did not run on {self.since}"
        return "Warnings, from rules that are newer than the baseline"

    def standing_in(self, finding: Finding, place: Place) -> Standing | None:
        """Only a measured violation has one."""
        if not finding.reaches("P3") or place.basis != "measured":
            return None
        if place.id in self.accepted:
            return "accepted"
        return "newer-rule" if place.id in self.of_newer_rules else "new"

    def has_new(self, finding: Finding) -> bool:
        return any(self.standing_in(finding, place) == "new" for place in finding.places)

    def only(self, standing: Standing, findings: Iterable[Finding]) -> list[Finding]:
        """The measured violations with only their places of one standing."""
        narrowed = []
        for finding in findings:
            if places := tuple(
                p for p in finding.places if self.standing_in(finding, p) == standing
            ):
                narrowed.append(finding.with_places(places))
        return narrowed

    def fixed_lines(self) -> list[str]:
        if self.since:
            return [f"{finding.title} ({finding.reach})" for finding in self.fixed_findings]
        groups: dict[tuple[str, str], int] = {}
        for entry in self.fixed:
            groups[entry.rule, entry.where] = groups.get((entry.rule, entry.where), 0) + 1
        return [f"{rule} on {where}: {count(n, 'place')}" for (rule, where), n in groups.items()]

    @property
    def remarks(self) -> list[str]:
        if self.since:
            old = count(len(self.accepted), "place")
            had = f"Not counted as new: {old} with a fault that {self.since} already has."
            return [had, *self.notes] if self.accepted else list(self.notes)
        lines = [f"The baseline accepts {count(len(self.accepted), 'place')} of this run."]
        if self.of_newer_rules:
            lines.append(
                f"Rules and states that are newer than the baseline only warn, at "
                f"{count(len(self.of_newer_rules), 'place')}. After agentic-evals baseline accept, "
                "further ones fail."
            )
        if self.fixed:
            lines.append(
                f"{self.fixed_heading}: {count(len(self.fixed), 'place')}. Run agentic-evals "
                "baseline prune, so that none can come back unseen."
            )
        return lines
