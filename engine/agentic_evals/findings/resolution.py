"""What has become of a known place. It is resolved only on proof, and never by its absence alone.

History, verify, the baseline and issues all ask here.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from agentic_evals.findings.matching import Known, Matches
from agentic_evals.model.audit import AUDIT_RULES
from agentic_evals.model.findings import Place, Sighting
from agentic_evals.model.report import Conditions, Coverage, PageResult
from agentic_evals.model.text import count, some_of
from agentic_evals.model.traits import Counts, Traits, has_any
from agentic_evals.model.verification import Outcome


class Fate(NamedTuple):
    outcome: Outcome
    reason: str

    @property
    def is_resolved(self) -> bool:
        return self.outcome in ("fixed", "gone")

    @property
    def is_absent(self) -> bool:
        return self in (_GONE, _ABSENT)


_FIXED = Fate("fixed", "The same check passes.")
_GONE = Fate("gone", "The element was deleted or hidden.")
_ABSENT = Fate(
    "unverifiable", "The element is absent, but other data or an error may be hiding it."
)


class Resolution:
    """For the results of one page, which are several if they are samples of one pattern."""

    def __init__(
        self, known: Iterable[Known], results: Sequence[PageResult], knows_all: bool = True
    ) -> None:
        """An issue knows only its own places, so others of their rule are no cause for doubt."""
        self._knows_all = knows_all
        self.known = list(known)
        self.matches = [Matches(self.known, result) for result in results]

    def seen_as(self, known: Known) -> Sighting | None:
        return next((match.now[known] for match in self.matches if known in match.now), None)

    def fate(self, known: Known, viewports: Collection[str] | None = None) -> Fate:
        """In all the views that showed it, or in some of them."""
        if sighting := self.seen_as(known):
            return Fate("still-failing", sighting.place.detail)
        if viewports is not None:
            known = replace(known, views={name: known.views[name] for name in viewports})
        for match in self.matches:
            if known.place.id in match.result.absorbed:
                return Fate("still-failing", "Lighthouse reports it again.")
            if doubt := unchecked(known, match.result):
                return Fate("unverifiable", doubt)
            if self._knows_all and not known.traits.looks and _has_stranger(known, match):
                return _doubt(
                    "The page has a similar fault, which may be the same one with different text."
                )
        fates = [_unless_unseen(known, m.result, _in_result(known, m)) for m in self.matches]
        order = ("fixed", "gone", "unverifiable")
        return min(fates, key=lambda fate: order.index(fate.outcome))

    def viewports_lacking(self, known: Known) -> set[str]:
        """Those that this run lacks, if nothing else keeps a place from being resolved."""
        seen = known.views.keys() & {name for m in self.matches for name in m.result.views}
        lacking = known.views.keys() - seen
        return lacking if seen and lacking and self.fate(known, seen).is_resolved else set()


def still_open_note(lacking: Sequence[Collection[str]]) -> list[str]:
    """`lacking` has, for each place that passed wherever it was sought, the viewports left over."""
    if not lacking:
        return []
    viewports = some_of(sorted({name for own in lacking for name in own}))
    return [
        f"Passed here, but still open: {count(len(lacking), 'place')} also seen at {viewports}, "
        "which this run lacks. Only a review at that size too can show that it is fixed."
    ]


def unchecked(known: Known, result: PageResult) -> str | None:
    """Why a result's silence says nothing of a place, if the check itself is the reason."""
    place, traits = known.place, known.traits
    if place.id in result.unchecked:
        return (
            "The file has not changed, or the check now ignores it or the rule, or stopped early."
        )
    if traits.looks and traits.check != result.checks.get(place.eval, ""):
        return f"{place.eval} is no longer the check that found it."
    if any(_is_asked_again(known, question.place) for question in result.questions):
        return "It has changed, and a person has yet to look at it in the audit."
    # A judge's one verdict on a page covers the states that it was shown.
    state = None if known.is_judged else result.state_of(place)
    for viewport in known.views:
        rows = [r for r in result.coverage if (r.eval, r.viewport) == (place.eval, viewport)]
        row = next((row for row in rows if row.state == state), None)
        if not row:
            is_run = rows and rows[0].conclusive
            lack = f"The page was not seen {place.state}." if is_run else rows and rows[0].reason
            return lack or "The check did not run."
        if row.finished and known.is_judged and place.state and place.id not in result.cleared:
            return f"The page could not be reached {place.state}."
        if not _decides(row, known, result):
            return row.reason or "The check did not run."
        if place.rule in row.near_limit:
            return (
                "It passed by less than timings vary between loads, or this is a development build."
            )
    return None


def _is_asked_again(known: Known, now: Place) -> bool:
    if now.answered_by:
        return False
    if known.place.rule.startswith(AUDIT_RULES):
        return now.rule == known.place.rule or _is_same_element(known, now)
    return now.rule == known.place.rule and _is_same_element(known, now)


def _is_same_element(known: Known, now: Place) -> bool:
    then, traits = known.traits, now.traits or Traits()
    clues = ((then.looks, traits.looks), (then.spot, traits.spot))
    return now.id == known.place.id or any(old and old == new for old, new in clues)


def _decides(row: Coverage, known: Known, result: PageResult) -> bool:
    if known.is_judged:
        return row.finished and known.place.id in result.cleared
    return row.conclusive and known.traits.control not in row.untried


def _in_result(known: Known, matches: Matches) -> Fate:
    result, traits = matches.result, known.traits
    pairs = [(then, result.views[name]) for name, then in known.views.items()]
    if not all(is_like(then, now, known.in_frame) for then, now in pairs):
        return _doubt("The page now redirects, asks for a password, or lacks a part.")
    if not all(_is_same_app(then, now) for then, now in pairs):
        return _doubt("Another server answered, which may be another app.")
    if any(then.code and then.code == now.code for then, now in pairs):
        return _doubt(
            "The project's code has not changed, so different data may be hiding the fault."
        )
    if known.place.file:
        return _FIXED if known.place.id in result.present else Fate("gone", "The file was deleted.")

    if known.place.id in result.found_fine:
        return Fate("fixed", "The judge no longer finds the fault.")

    stock = matches.inventories(known)
    # One like it that has come with the same fault does not show that this one passes.
    newcomers = matches.newcomers[known.place.rule, traits.looks]
    kin = {name: number + newcomers for name, number in traits.kin.items()}
    if any(traits.is_in(each) or has_any(each, kin) for each in stock):
        return _GONE if known.is_judged else _FIXED
    if any(
        (then.dismissed, then.signed_in) != (now.dismissed, now.signed_in) for then, now in pairs
    ):
        is_told = traits.looks or any(now.dismissed for _, now in pairs)
        if is_told:
            return _doubt('The page was seen with another login, or another "dismiss".')
    if not (traits.marks or traits.kin or traits.at_least):
        return _FIXED
    if not traits.looks:
        return _GONE
    has_new_code = all(then.code and now.code for then, now in pairs)
    if (has_new_code or not traits.of_data) and any(_is_surrounded(traits, e) for e in stock):
        return _GONE
    return _ABSENT


def _unless_unseen(known: Known, result: PageResult, fate: Fate) -> Fate:
    """What a person failed, only a person can pass."""
    if fate.outcome != "fixed" or not known.place.rule.startswith(AUDIT_RULES):
        return fate
    passed = (question.place for question in result.questions if question.place.answered_by)
    if any(_is_same_element(known, place) for place in passed):
        return Fate("fixed", "A person has passed it.")
    return _doubt("It has changed, and no person has passed it since.")


def _doubt(reason: str) -> Fate:
    return Fate("unverifiable", reason)


def _has_stranger(known: Known, matches: Matches) -> bool:
    """A place that was stored without traits is known by its id alone, which data changes."""
    return not known.is_judged and any(
        sighting.place.rule == known.place.rule
        and sighting.place.file == known.place.file
        and sighting.place.id not in matches.then
        for sighting in matches.result.sightings
    )


def _is_surrounded(traits: Traits, stock: Counts) -> bool:
    return (
        bool(traits.at_least)
        and all(stock.get(name, 0) >= n for name, n in traits.at_least.items())
        and all(stock.get(name, 0) <= n for name, n in traits.at_most.items())
    )


def is_like(then: Conditions, now: Conditions, in_frame: bool) -> bool:
    return (
        now.final_route == then.final_route
        and (then.blocked or not now.blocked)
        and (then.asks_password or not now.asks_password)
        and now.missing <= then.missing
        and not (in_frame and now.unread_frames)
    )


def _is_same_app(then: Conditions, now: Conditions) -> bool:
    """A dev server takes whichever port is free, so another port alone is no other app."""
    if then.port and then.port == now.port:
        return True
    is_renamed = bool(then.port and now.port and then.title) and then.title != now.title
    return then.is_stray == now.is_stray and not is_renamed
