"""Declaring what only a person can decide. Yes is always the answer that passes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from agentic_evals.model.dom import Element
from agentic_evals.model.observations import ForPerson, Observation, Rule
from agentic_evals.model.routes import pattern_of
from agentic_evals.model.semantics import closest
from agentic_evals.model.stable import digest, stable_text, without_numbers
from agentic_evals.model.terms import Severity
from agentic_evals.model.text import shorten
from agentic_evals.model.urls import route_of
from agentic_evals.model.wcag import CRITERIA

MAX_MARKS = 60


@dataclass(frozen=True)
class Asking:
    rule: Rule
    text: str
    fix: str

    def about(
        self,
        element: Element | None,
        shown: str,
        *made_of: str,
        numbered: Sequence[Element] = (),
    ) -> Observation:
        """It is asked again when any of what it is made of changes."""
        name = digest(self.rule.id, *made_of)
        marks = tuple(each.box for each in numbered[:MAX_MARKS])
        return Observation(
            rule=self.rule,
            element=element,
            verdict="unsure",
            title=self.rule.title,
            detail=shown,
            fix=self.fix,
            cause=name if element else "",
            subject="" if element else "the page",
            question=ForPerson(id=f"Q-{name}", text=self.text, marks=marks),
        )


def asking(
    rule_id: str, criteria: str, severity: Severity, *, text: str, title: str, why: str, fix: str
) -> Asking:
    wcag = tuple(criteria.split())
    rule = Rule(
        id=rule_id,
        title=title,
        why=why,
        severity=severity,
        wcag=wcag,
        level=CRITERIA[wcag[0]].level,
        test=f"A person is asked: {text}",
    )
    return Asking(rule, text, fix)


def page_name(url: str) -> str:
    return pattern_of(route_of(url))


def without_data(elements: Iterable[Element]) -> list[str]:
    """What each is and says. Other rows, numbers and dates leave it the same."""

    def said(element: Element) -> str:
        is_data = closest(element, {"tr", "row", "article", "li"}) and not closest(element, {"nav"})
        words = "" if is_data else without_numbers(stable_text(element.name or element.text))
        return f"{element.tag} {words}"

    return list(dict.fromkeys(map(said, elements)))


def listed(elements: Sequence[Element]) -> str:
    """By the numbers that they have in the picture."""
    words = (shorten(each.name or each.text, 28) or each.tag for each in elements[:MAX_MARKS])
    rest = len(elements) - MAX_MARKS
    more = [f"For the other {rest}, look at the page itself."] if rest > 0 else []
    return " ".join([*(f"({number}) {text}" for number, text in enumerate(words, 1)), *more])
