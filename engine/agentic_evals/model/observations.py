"""What an eval reports: a rule, and an observation that it is broken at one place."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator

from agentic_evals.model.colour import contrast
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.measurements import Action, Measurement
from agentic_evals.model.terms import (
    Box,
    Effort,
    Frozen,
    Level,
    Severity,
    Verdict,
)
from agentic_evals.model.text import Line


class Rule(Frozen, extra="forbid"):
    id: Annotated[str, AfterValidator(str.lower)]
    title: Line
    why: Line
    """Whom the fault hurts, and how."""
    severity: Severity
    effort: Effort = "small"
    wcag: tuple[str, ...] = ()
    level: Level = "A"
    """The lowest --level at which the rule is checked."""
    test: Line = ""
    """How it is decided, and what is exempt, for the list of rules."""

    def with_severity(self, severity: Severity) -> "Rule":
        """For a fault that does more harm than its rule's usually do, or less."""
        return self.model_copy(update={"severity": severity})


class Swatch(Frozen):
    """A pair of colours as measured, and the nearest pair that passes."""

    text: Line
    now: tuple[str, str]
    fixed: tuple[str, str]
    required: float
    of: Literal["text", "hover", "focus", "placeholder", "ring", "edge"] = "text"

    @property
    def shortfall(self) -> float:
        return self.required / contrast(*self.now)


class ForPerson(Frozen):
    """A question of the audit. What it is about is a finding only once a person has said no."""

    id: str
    text: Line
    marks: tuple[Box, ...] = ()
    """What is numbered in the page's screenshot."""


class Remark(Frozen):
    """One turn in the debate on a place or a finding."""

    step: str
    by: str
    outcome: str
    reason: Line
    round: int | None = None

    @property
    def heading(self) -> str:
        when = f", round {self.round}" if self.round else ""
        return f"{self.step.capitalize()}{when}: {self.outcome} ({self.by})"


@dataclass(frozen=True)
class Note:
    """Something that belongs in coverage rather than among the findings."""

    text: str
    partial: bool = False
    """The eval could not do all its work, so the run is incomplete and resolves nothing."""
    sampled: bool = False
    """The eval tried or listed only some by design, so it resolves nothing in this view."""
    untried: Element | None = None
    """An element that was left untried or unlisted. Nothing is resolved at those of its kind."""


@dataclass(frozen=True)
class NearLimit:
    """A timing that resolves nothing: it only just passed, or is of a development build."""

    rule: str


@dataclass(frozen=True, kw_only=True)
class Question:
    """What an eval cannot decide of one element, and leaves to a model."""

    rule: Rule
    element: Element
    text: str
    """It says what counts as a fault, and what does not."""
    needs_picture: bool = False


@dataclass(frozen=True, kw_only=True, slots=True)
class Observation:
    """One rule broken at one place, as an eval reports it."""

    rule: Rule
    detail: str
    """The measured and the required value."""
    fix: str
    element: Element | None = None
    file: str = ""
    """For an eval on files: a path from the project's folder."""
    line: int | None = None
    column: int | None = None
    output: str = ""
    verdict: Verdict = "violation"
    subject: str = ""
    """What tells this place from others, when no element does or the element is incidental."""
    cause: str = ""
    """Observations of a rule merge into one finding when their causes are equal."""
    variant: str = ""
    """What makes it another fault than one of the same subject, such as an error's code."""
    title: str = ""
    """Replaces the rule's title when the cause allows a sharper one."""
    swatch: Swatch | None = None
    steps: str = ""
    """What to do on the page to see it, if looking is not enough."""
    picture: Picture | None = None
    extent: str = ""
    """A sentence on how far it goes, which is kept when another eval reports the same place."""
    recheck: str = ""
    """What targeted evidence showed of an observation that was unsure."""
    withdrawn: bool = False
    confidence: float | None = None
    debate: tuple[Remark, ...] = ()
    context: str = ""
    shown_by: tuple[Measurement, ...] = ()
    after: Action | None = None
    question: ForPerson | None = None
    culprit: Element | None = None
    """The element whose source must change, if that is not the one where the fault shows."""
    related: Element | None = None
    """Another element that the fix must change too."""

    @property
    def heading(self) -> str:
        usual = self.rule.title
        if self.verdict == "unsure":
            usual = f"To check: {usual if usual[1:2].isupper() else usual[0].lower() + usual[1:]}"
        return self.title or usual
