"""What is kept of observations: their places, and the findings that those merge into."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AliasChoices, Field

from agentic_evals.model.flows import FlowStep
from agentic_evals.model.measurements import Action, Measurement
from agentic_evals.model.observations import ForPerson, Remark, Rule, Swatch
from agentic_evals.model.plan import FILES, Page
from agentic_evals.model.sharing import Shared
from agentic_evals.model.stories import Story
from agentic_evals.model.terms import (
    Basis,
    Box,
    Effort,
    Frozen,
    History,
    Plentiful,
    Priority,
    Severity,
    Verdict,
    compact,
)
from agentic_evals.model.text import Line, Prose, count
from agentic_evals.model.traits import Traits

_OPINIONS = {
    "confirmed": "The model thinks it is a fault:",
    "refuted": "The model thinks it is fine:",
    "undecided": "The model cannot tell either:",
    "unanswered": "The model gave no opinion.",
}


Standing = Literal["confirmed", "opinion", "unsure"]
Section = Literal["findings", "opinions", "unsure"]
SECTIONS: tuple[Section, ...] = get_args(Section)
SECTION_HEADINGS: dict[Section, str] = {
    "findings": "Findings",
    "opinions": "Opinions",
    "unsure": "Needs your eyes",
}
SourceKind = Literal["style", "class", "markup", "component", "search"]


class Source(Plentiful):
    """Where in the project a place on a page was written."""

    file: Line
    line: int
    column: int
    how: SourceKind
    is_guess: bool
    declaration: Line = ""
    """Or the class."""
    lines: int = 1
    """How many it takes up."""
    component: Line = ""

    @property
    def where(self) -> str:
        # A column matters only in a line that is too long to read.
        column = f":{self.column}" if self.column > 200 else ""
        return f"{self.file}:{self.line}{column}"

    @property
    def label(self) -> str:
        return "Likely source (a guess)" if self.is_guess else "Source"


@compact
class Place:
    id: str
    rule: Shared[str]
    eval: Shared[str]
    wcag: Shared[tuple[str, ...]] = ()
    basis: Basis = "measured"
    history: History = "new"
    url: Line
    site: Shared[str]
    route: Line
    viewports: Shared[tuple[str, ...]]
    """Every viewport that shows the fault. The evidence is from the first."""
    state: str | None = None
    story: Shared[Story] | None = None
    selector: Line
    snippet: Line
    detail: Line
    fix: Line
    announced: Line = ""
    """What a screen reader says there, if it is a control or a picture."""
    evidence: Shared[tuple[str, ...]] = ()
    """Pictures, by their paths within the session's folder."""
    outline: Box | None = None
    """Where the element is in the first picture."""
    has_before: bool = False
    """The last picture is of the page before its data went wrong."""
    swatch: Shared[Swatch] | None = None
    steps: Line = ""
    recheck: Line = ""
    traits: Annotated[Traits | None, Field(validation_alias=AliasChoices("traits", "anchor"))] = (
        None
    )
    """By which it is found again. Format 1 has an anchor."""
    area: Box | None = None
    """Where the element is on the page."""
    judge: Line | None = None
    """The model's name, or the calling agent."""
    subject: str = ""
    """For a judged place, what its element is now. Its id rests on what it was at first."""
    confidence: float | None = None
    """A judge's."""
    debate: tuple[Remark, ...] = ()
    shown_by: tuple[Measurement, ...] = ()
    """What confirmed a judge's claim."""
    after: Action | None = None
    """What is done to its element before a judged fault shows."""
    way: tuple[FlowStep, ...] = ()
    """For a judged place in a state, the steps by which it is seen again."""
    question: ForPerson | None = None
    answered_by: Line = ""
    """Who decided it in the audit, and when."""
    context: Prose = ""
    """The element and the text around it, as a model is told of them."""
    file: Line | None = None
    line: int | None = None
    column: int | None = None
    output: Prose = ""
    """The end of what a command wrote."""
    also_by: tuple[str, ...] = ()
    """The other evals that report it."""
    source: Source | None = None
    callers: Shared[tuple[Source, ...]] = ()
    """In a component app, the tag that makes the element, then the use of each component."""

    @property
    def is_on_page(self) -> bool:
        return self.site != FILES.site

    @property
    def part(self) -> str:
        """The URL of the result that holds it."""
        return self.url if self.is_on_page else FILES.url

    @property
    def where(self) -> str:
        if self.is_on_page:
            return f"{self.story.label if self.story else self.route} {self.selector}"
        return (
            ":".join(str(each) for each in (self.file, self.line, self.column) if each)
            or "the project"
        )

    @property
    def origin(self) -> Source | None:
        """Its source, or for a place in a file the place itself."""
        if not self.file:
            return self.source
        line, column = self.line or 1, self.column or 1
        return Source(file=self.file, line=line, column=column, how="markup", is_guess=False)

    @property
    def viewport(self) -> str:
        return self.viewports[0]

    @property
    def withdrawal(self) -> str:
        """Why it was withdrawn, if it was."""
        return self.recheck.removeprefix("Withdrawn. ")

    @property
    def opinion(self) -> str:
        """What was made of an unsure measurement by a model or a person, or of a claim by us."""
        if self.basis == "judged":
            return self.recheck
        if self.answered_by:
            return f"Confirmed by {self.answered_by}."
        if not self.debate:
            return ""
        return f"{_OPINIONS[self.debate[0].outcome]} {self.debate[0].reason}"


@compact
class Sighting:
    """An observation tied to its place and freed from the page, so that it can be stored."""

    place: Place
    rule: Shared[Rule]
    domain: Shared[str]
    verdict: Verdict
    cause: Line = ""
    title: Line
    matches: tuple[str, ...] = ()
    """Those of the project's selectors that the element matches or lies within."""
    in_frame: bool = False
    withdrawn: bool = False
    since: int = 1
    """The first format of baseline whose writer could have seen it."""
    edit: Shared[str] = ""
    """In a component app, a digest of what must be changed, without its line's number."""

    def is_on(self, page: Page) -> bool:
        return (self.place.site, self.place.route) == page.key

    def with_place(self, **changes: Any) -> Self:
        return replace(self, place=replace(self.place, **changes))


class Dismissal(Frozen, extra="forbid"):
    """An entry of .evals/dismissed.json."""

    finding: Line | None = None
    title: Line | None = None
    places: tuple[str, ...] = ()
    rule: Line | None = None
    selector: Line | None = None
    url: Line | None = None
    reason: Line
    by: Line | None = None
    on: Line | None = None


class Finding(Frozen):
    id: str
    aliases: tuple[str, ...] = ()
    cause_ids: tuple[str, ...] = ()
    """The ids that its places have where their source is unknown. Other findings may share them."""
    rule: str
    cause: Line = ""
    title: Line
    description: Prose
    domain: str
    basis: Basis = "measured"
    verdict: Verdict
    severity: Severity
    effort: Effort
    priority: Priority
    fix: Prose
    labels: tuple[Line, ...] = ()
    places: tuple[Place, ...]
    dismissal: Dismissal | None = None
    debate: tuple[Remark, ...] = ()
    order: int | None = None
    """Where deliberation put it among those of its priority and verdict."""
    parts: tuple["Finding", ...] = ()
    """What deliberation merged it from."""

    @property
    def ids(self) -> tuple[str, ...]:
        """All that it answers to."""
        return (self.id, *self.aliases, *self.cause_ids)

    @cached_property
    def confidence(self) -> float:
        ceiling = 0.5 if self.verdict == "unsure" else 1.0
        return min(ceiling, max(place.confidence or 1.0 for place in self.places))

    @cached_property
    def standing(self) -> Standing | None:
        """Of a judged finding: what the tests of its claim came to."""
        if self.basis == "measured":
            return None
        if self.verdict == "unsure":
            return "unsure"
        return "confirmed" if any(place.shown_by for place in self.places) else "opinion"

    @property
    def kind(self) -> str:
        """Its verdict, or for a judged finding its standing."""
        return self.standing or self.verdict

    @property
    def section(self) -> Section:
        if self.verdict == "unsure":
            return "unsure"
        return "opinions" if self.standing == "opinion" else "findings"

    @cached_property
    def is_seconded(self) -> bool:
        """A model thinks that what a measurement left unsure is a fault."""
        opinions = (remark.outcome for place in self.places for remark in place.debate)
        return self.basis == "measured" and self.verdict == "unsure" and "confirmed" in opinions

    @property
    def withdrawal(self) -> str:
        return self.places[0].withdrawal

    @cached_property
    def history(self) -> History:
        """Back again if any place is, and new only if every place is."""
        seen = {place.history for place in self.places if place.basis == self.basis}
        if "regression" in seen:
            return "regression"
        return "persistent" if "persistent" in seen else "new"

    @cached_property
    def wcag(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(number for place in self.places for number in place.wcag))

    @cached_property
    def agreements(self) -> list[str]:
        return list({f"{name} agrees": None for place in self.places for name in place.also_by})

    @cached_property
    def sources(self) -> list[tuple[Basis, str, str | None]]:
        """Each eval that has a place in it, with its judge."""
        return list({(place.basis, place.eval, place.judge): None for place in self.places})

    @cached_property
    def origins(self) -> list[tuple[Source, int]]:
        """Each with how many places it accounts for, the commonest first."""
        return Counter(filter(None, (place.origin for place in self.places))).most_common()

    @property
    def callers(self) -> tuple[Source, ...]:
        """Of its first place, unless they only repeat its source."""
        place = self.places[0]
        is_more = {caller.where for caller in place.callers} - {place.source and place.source.where}
        return place.callers if is_more else ()

    @cached_property
    def words(self) -> str:
        """Of its places, for a search."""
        parts = {part: None for p in self.places for part in (p.rule, p.url, p.selector)}
        return " ".join(parts).lower()

    @cached_property
    def urls(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(place.url for place in self.places))

    @property
    def reach(self) -> str:
        if not self.places[0].is_on_page:
            files = count(len(self.urls), "file") if self.places[0].file else "the project"
            return f"{count(len(self.places), 'place')} in {files}"
        return f"{count(len(self.places), 'place')} on {count(len(self.urls), 'page')}"

    @cached_property
    def _has_own_fix(self) -> bool:
        return self.fix != fix_for(self.places)

    def with_places(self, places: tuple[Place, ...]) -> Self:
        """With only some of its places. A fix that someone wrote for it is kept."""
        fix = self.fix if self._has_own_fix else fix_for(places)
        return self.model_copy(update={"places": places, "fix": fix})

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """What was worked out from its places, which may be thousands, holds until they change."""
        copy = super().model_copy(update=update, deep=deep)
        if update and update.keys() & {"places", "verdict", "basis", "fix"}:
            for name in vars(copy).keys() - Finding.model_fields.keys():
                del vars(copy)[name]
        return copy

    def reaches(self, threshold: Priority) -> bool:
        """Whether it is a measured violation at or above a priority, as fails a build."""
        is_proven = self.basis == "measured" and self.verdict == "violation"
        return is_proven and self.priority <= threshold


def in_sections(findings: Iterable[Finding]) -> list[tuple[Section, list[Finding]]]:
    """Those that have any."""
    groups: dict[Section, list[Finding]] = {section: [] for section in SECTIONS}
    for finding in findings:
        groups[finding.section].append(finding)
    return [(section, own) for section, own in groups.items() if own]


def fix_for(places: tuple[Place, ...]) -> str:
    sources = {place.source for place in places if place.is_on_page}
    if len(places) == 1 or (places[0].callers and len(sources) == 1):
        return _hardest(places).fix
    return f"{_hardest(places).fix} Likewise at {count(len(places) - 1, 'more place')}."


def _hardest(places: tuple[Place, ...]) -> Place:
    """The colour that fixes the faintest text fixes the most."""
    return max(places, key=lambda place: place.swatch.shortfall if place.swatch else 0)
