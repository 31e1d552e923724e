"""What a measured eval is written against: a function from evidence to observations."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, cast

from agentic_evals.browser.probe import Evidence, Probe
from agentic_evals.model.findings import Observation
from agentic_evals.model.terms import Viewport


@dataclass(frozen=True)
class View:
    """A page at one viewport, with the evidence that the eval declared."""

    url: str
    viewport: Viewport
    evidence: Mapping[Probe[Any], Any]

    def __getitem__(self, probe: Probe[Evidence]) -> Evidence:
        return cast(Evidence, self.evidence[probe])


@dataclass(frozen=True)
class Note:
    """Something that belongs in coverage rather than among the findings."""

    text: str
    partial: bool = False
    """The eval could not do all its work, so the run is incomplete and resolves nothing."""


Check = Callable[[View], Iterable[Observation | Note]]


@dataclass(frozen=True)
class Eval:
    id: str
    agent: str
    summary: str
    needs: tuple[Probe[Any], ...]
    cites_wcag: bool
    check: Check


def measured(
    *, agent: str, needs: Iterable[Probe[Any]], cites_wcag: bool = False
) -> Callable[[Check], Eval]:
    """Make a function an eval. Its name gives the id, and its docstring the summary."""

    def declare(check: Check) -> Eval:
        summary = (check.__doc__ or "").strip().partition("\n")[0]
        name = check.__name__.replace("_", "-")
        return Eval(name, agent, summary, tuple(needs), cites_wcag, check)

    return declare
