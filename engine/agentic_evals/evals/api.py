"""What an eval is written against: a function from evidence to observations, or to questions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path
from typing import Any, Generic, Literal, cast, get_args

from agentic_evals.browser.probe import Evidence, Probe, Stage
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.files import Files, Setup
from agentic_evals.model.dom import Element
from agentic_evals.model.errors import BadInput
from agentic_evals.model.observations import NearLimit, Note, Observation, Question, Rule
from agentic_evals.model.states import StateKind
from agentic_evals.model.terms import AGENTS, Basis, Level, Viewport, Viewports, among
from agentic_evals.model.text import suggest
from agentic_evals.project.settings_file import slug


@dataclass(frozen=True)
class View:
    """A page at one viewport, with the evidence that the eval declared."""

    url: str
    viewport: Viewport
    level: Level
    evidence: Mapping[Probe[Any], Any]

    def __getitem__(self, probe: Probe[Evidence]) -> Evidence:
        if probe not in self.evidence:
            raise BadInput(f"It did not ask for {probe.name}.", "Add that to its needs.")
        return cast(Evidence, self.evidence[probe])


@dataclass(frozen=True)
class Checked:
    """The only files in which an eval's silence shows that a fault has gone."""

    files: frozenset[Path]
    unless_it_repeats: bool = False
    """If it reports an earlier place again, it got as far as it did then."""


Result = Observation | Note | Question | Checked | NearLimit
Check = Callable[[View], Iterable[Result]]


class Depth(IntEnum):
    """The least thorough preset that runs an eval."""

    QUICK = 0
    FULL = 1
    DEEP = 2
    ON_REQUEST = 3

    @classmethod
    def named(cls, name: str) -> "Depth":
        return cls[name.upper().replace("-", "_")]


Source = Literal["builtin", "detected", "project", "runtime"]


@dataclass(frozen=True)
class Recheck(Generic[Evidence]):
    """A closer look at some rules' severe but unsure observations."""

    rules: tuple[str, ...]
    probe: Callable[[list[Element]], Probe[Mapping[Element, Evidence]]]
    decide: Callable[[Observation, Evidence | None], Observation]


@dataclass(frozen=True)
class Eval:
    id: str
    agent: str
    summary: str
    check: Callable[[Any], Iterable[Result]] = lambda _: ()
    scope: Literal["page", "files"] = "page"
    needs: tuple[Probe[Any], ...] = ()
    rules: tuple[Rule, ...] = ()
    cites_wcag: bool = False
    depth: Depth = Depth.QUICK
    viewports: Viewports = "all"
    rechecks: tuple[Recheck[Any], ...] = ()
    basis: Basis = "measured"
    rubric: str | None = None
    """A judged eval either applies a rubric, or yields questions."""
    sees_screenshots: bool = True
    source: Source = "builtin"
    version: str = ""
    """Of a plugin, a digest of its file. Only the check that found a fault can clear it."""
    setup: Callable[[Files], Setup] = lambda _: Setup()
    timing: Literal["with the pages", "after the pages", "alone"] = "with the pages"
    is_stand_in: bool = False
    """It only says why a plugin cannot be loaded."""
    stands_for: str | None = None
    """The built-in that it would replace."""
    reads_names: bool = True
    """If no eval of a run reads the roles or names of elements, they are not worked out."""
    finds: tuple[StateKind, ...] = ()
    """The kinds of state that are looked for if it runs. The other evals see them too."""
    in_states: bool = True
    """False if it is about a page's load, or the page as a whole."""
    asks_people: bool = False
    """Its observations are the audit's questions."""
    failed_data_rule: Rule | None = None
    """Its rule, if any, that reports a failed request for the app's own data."""

    @property
    def is_about_wording(self) -> bool:
        return self.agent == "content-copy"

    @property
    def is_command(self) -> bool:
        return self.timing == "after the pages"

    @property
    def stage(self) -> Stage:
        return max((probe.stage for probe in self.needs), default=Stage.AT_REST)

    def viewports_among(self, offered: Sequence[Viewport]) -> tuple[Viewport, ...]:
        return () if self.scope == "files" else among(offered, self.viewports)


def measured(
    *,
    agent: str,
    needs: Iterable[Probe[Any]] = (DOM,),
    rules: Sequence[Rule] = (),
    cites_wcag: bool = False,
    depth: Depth = Depth.QUICK,
    viewports: Viewports = "all",
    rechecks: Sequence[Recheck[Any]] = (),
    _reads_names: bool = True,
    _finds: Sequence[StateKind] = (),
    _in_states: bool = True,
    _asks_people: bool = False,
    _failed_data_rule: Rule | None = None,
) -> Callable[[Check], Eval]:
    """Make a function an eval. Its name gives the id, and its docstring the summary."""
    _refuse_unless("viewports", viewports, get_args(Viewports))
    return lambda check: replace(
        _declared(check, agent, rules, depth),
        needs=tuple(needs),
        cites_wcag=cites_wcag or any(rule.wcag for rule in rules),
        viewports=viewports,
        rechecks=tuple(rechecks),
        reads_names=_reads_names,
        finds=tuple(_finds),
        in_states=_in_states,
        asks_people=_asks_people,
        failed_data_rule=_failed_data_rule,
    )


def measured_files(
    *,
    agent: str = "code-quality",
    rules: Sequence[Rule] = (),
    depth: Depth = Depth.QUICK,
    _setup: Callable[[Files], Setup] = lambda _: Setup(),
) -> Callable[[Callable[[Files], Iterable[Result]]], Eval]:
    """Make a function an eval that runs once, on the project's files."""
    return lambda check: replace(_declared(check, agent, rules, depth), scope="files", setup=_setup)


def asking(
    *, agent: str, needs: Iterable[Probe[Any]], rules: Sequence[Rule], depth: Depth = Depth.QUICK
) -> Callable[[Check], Eval]:
    """Make a judged eval of a function that yields a question for each element in doubt."""
    declare = measured(agent=agent, needs=needs, rules=rules, depth=depth, viewports="widest")
    return lambda check: replace(declare(check), basis="judged")


def judge(
    agent: str, summary: str, cites_wcag: bool = False, viewports: Viewports = "widest"
) -> Eval:
    """The judged eval that applies an agent's rubric."""
    return Eval(
        id=f"{agent}-judge",
        agent=agent,
        summary=summary,
        needs=(DOM,),
        cites_wcag=cites_wcag,
        viewports=viewports,
        basis="judged",
        rubric=agent,
    )


def _declared(
    check: Callable[[Any], Iterable[Result]], agent: str, rules: Sequence[Rule], depth: Depth
) -> Eval:
    _refuse_unless("agent", agent, AGENTS)
    return Eval(
        id=slug(check.__name__),
        agent=agent,
        summary=(check.__doc__ or "").strip().partition("\n")[0],
        check=check,
        rules=tuple(rules),
        depth=Depth(depth),
    )


def _refuse_unless(noun: str, name: str, known: Sequence[str]) -> None:
    if name not in known:
        raise BadInput(f'"{name}" is no {noun}.', suggest(name, known))
