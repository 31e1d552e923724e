"""Which violations a branch introduced, and which it fixed, by the results of both sides."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from agentic_evals.findings.baseline import entry_for, is_proven
from agentic_evals.findings.dismissals import apply_dismissals
from agentic_evals.findings.history import for_report
from agentic_evals.findings.matching import Known
from agentic_evals.findings.resolution import Resolution
from agentic_evals.model.baseline import Accepted, Comparison
from agentic_evals.model.findings import Dismissal, Sighting
from agentic_evals.model.plan import Page
from agentic_evals.model.report import PageResult
from agentic_evals.model.text import some_of

_Faults = dict[Known, Sighting]


def compare_with(
    name: str,
    before: Sequence[PageResult],
    earlier_of: Callable[[Page], PageResult | None],
    results: Iterable[PageResult],
    dismissals: Sequence[Dismissal],
) -> Comparison:
    """`before` has every result of the commit that `name` stands for."""
    in_states: dict[tuple[str | None, str], _Faults] = defaultdict(dict)
    anywhere = set()
    for result in before:
        for known, sighting in _faults(result).items():
            anywhere.add(_origin(sighting))
            if known.place.state:
                in_states[known.place.state, known.traits.state][known] = sighting
    accepted: set[str] = set()
    unchecked: set[str] = set()
    new: set[str] = set()
    entries: list[Accepted] = []
    fixed: list[Sighting] = []
    doubted = []
    for result in results:
        then = earlier_of(result.page)
        own = _faults(then) if then else {}
        resolution = Resolution([*own, *_shared(result, in_states)], [result])
        [matches] = resolution.matches
        for sighting in filter(is_proven, result.sightings):
            place = sighting.place
            rows = [row for row in then.coverage if row.eval == place.eval] if then else []
            if place.id in matches.then and not matches.is_worse(sighting):
                accepted.add(place.id)
            elif not then and _origin(sighting) in anywhere:
                # A new page did not introduce the faults of the header that it shares.
                accepted.add(place.id)
            elif then and all(row.outcome == "skipped" and row.optional for row in rows):
                unchecked.add(place.id)
            else:
                new.add(place.id)
                doubted += [result.page.url] if any(row.is_gap for row in rows) else []
        # Another sample of the route may lack a fault only because of its data.
        own = own if then and then.page.identity == result.page.identity else {}
        if then and (gone := [s for k, s in own.items() if resolution.fate(k).is_resolved]):
            entries += (entry_for(sighting, then) for sighting in gone)
            fixed += _plain(then, gone)
    doubt = f"{name} was not fully reviewed on {some_of(doubted)}, so what is new there may be old."
    return Comparison(
        accepted=frozenset(accepted - new),
        of_newer_rules=frozenset(unchecked - accepted - new),
        fixed=tuple(entries),
        since=name,
        fixed_findings=tuple(apply_dismissals(fixed, dismissals)[0]),
        notes=(doubt,) if doubted else (),
    )


def _faults(result: PageResult) -> _Faults:
    return {Known.seen_in(result, seen): seen for seen in filter(is_proven, result.sightings)}


def _shared(
    result: PageResult, in_states: dict[tuple[str | None, str], _Faults]
) -> Iterator[Known]:
    """A menu that many pages have is reviewed on one of them, which need not be the same one."""
    for state in {(s.name, s.key): None for s in result.outcome.states if s.kind != "theme"}:
        yield from (
            known for known, seen in in_states.get(state, {}).items() if not seen.is_on(result.page)
        )


def _origin(sighting: Sighting) -> object:
    """Equal for one fault of one piece of markup, on whichever page."""
    place, traits = sighting.place, sighting.place.traits
    if not traits:
        return place.id
    made_by = traits.edit or (traits.looks, traits.words, traits.spot)
    return place.rule, traits.variant, traits.degree, made_by


def _plain(result: PageResult, sightings: list[Sighting]) -> Iterator[Sighting]:
    """Their pictures lie in another session's folder."""
    lean = for_report(result.model_copy(update={"sightings": tuple(sightings)}), {})
    return (seen.with_place(evidence=(), outline=None, has_before=False) for seen in lean.sightings)
