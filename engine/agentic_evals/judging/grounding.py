"""Holding a judge's claim against the page: its element, its words and what it states as fact."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from agentic_evals.judging import statements, titles
from agentic_evals.judging.elements import (
    address_of,
    at_address,
    counterpart,
    has_words,
    is_address,
    kind_named,
    plain,
    saying,
)
from agentic_evals.judging.judge_view import JudgeView
from agentic_evals.judging.measuring import (
    Reading,
    Subject,
    among,
    as_claimed,
    either,
    measure,
    presence,
)
from agentic_evals.judging.outline import Cited, Outline
from agentic_evals.judging.page_judge import Claim
from agentic_evals.judging.statements import TOPICS, Statement, Topic
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.measurements import Action, Measurement
from agentic_evals.model.semantics import is_control

_LIKE_WIDTHS = 0.25
"""A judge that says "on a phone" means the narrow view that it was shown."""


@dataclass(frozen=True)
class Aftermath:
    action: Action
    view: JudgeView
    outcomes: Mapping[str, bool | None]
    """Whether each of the vocabulary's outcomes came about, where that can be told."""
    step: str
    """The action, for a person to repeat."""
    account: str
    picture: Picture | None
    """Of the element that was acted on, or of its form."""
    is_whole: bool = True
    """False if the guard stopped something, so that the view is not what a person would see."""


class Page(Protocol):
    """The page in a browser. Each gives None if that cannot be done."""

    async def at_width(self, view: JudgeView, width: int) -> JudgeView | None: ...

    async def after(self, cited: Cited, action: Action) -> Aftermath | None: ...


@dataclass
class Grounds:
    cited: Cited | None
    quoted: list[str] = field(default_factory=list)
    borne_out: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    refuted: list[str] = field(default_factory=list)
    held: list[Measurement] = field(default_factory=list)
    shown_by: list[Measurement] = field(default_factory=list)
    """Those of `held` that show the fault in its title, which can be taken again."""
    is_taste: bool = False
    after: Aftermath | None = None
    """Of the action that showed it, if one did."""

    @property
    def is_confirmed(self) -> bool:
        return bool(self.shown_by) and not (self.unchecked or self.refuted or self.is_taste)

    @property
    def account(self) -> str:
        said = self.refuted or [*self.quoted, *self.borne_out, *self.unchecked]
        if self.borne_out and not (self.shown_by or self.refuted or self.unchecked):
            said.append("That does not show the fault that its title names.")
        return " ".join(dict.fromkeys(said)) or "Nothing in it could be tested."


async def ground(claim: Claim, outline: Outline, page: Page) -> Grounds:
    cited = outline.find(claim.ref)
    if not cited:
        cites = f"{claim.ref}, which is not on the page" if claim.ref else "no element"
        return Grounds(None, refuted=[f"It cites {cites}."])
    prose = f"{claim.title}. {claim.problem}"
    grounds = Grounds(cited, is_taste=claim.taste or statements.is_of_taste(prose))
    await asyncio.to_thread(_check_quotations, claim, cited, outline, grounds)
    tester = Tester(cited, page, statements.speaks_of_icon(prose))
    is_of_text = statements.is_of_text_contrast(prose, cited.element)

    for stated in claim.measurements:
        measurement = _resolved(stated.as_measurement, outline)
        reading = await tester.take(measurement)
        if measurement.of == "contrast" and not (reading.holds or is_of_text):
            reading = Reading(None)
        _record(grounds, tester.in_words(measurement), measurement, reading)

    covered = {TOPICS[measurement.of] for measurement in grounds.held}
    covered |= {"outcome"} if any(measurement.after for measurement in grounds.held) else set()
    found = statements.statements_in(claim.title, claim.problem, cited.element)
    open_ones = []
    for statement in found if not grounds.refuted else ():
        if statement.topic == "contrast" and not is_of_text:
            statement = replace(statement, refutes=False)
        if await _is_settled(statement, tester, outline, grounds):
            covered.add(statement.topic)
        else:
            open_ones.append(statement)
    grounds.unchecked += [
        f'What it says with "{statement.words}" could not be measured.'
        for statement in open_ones
        if _leaves_doubt(statement, covered, bool(grounds.borne_out))
    ]

    is_about_hiding = any(TOPICS[m.of] in ("presence", "layout") for m in grounds.held)
    if not (cited.view.is_visible(cited.element) or is_about_hiding):
        if covered or any(statement.topic in ("presence", "layout") for statement in found):
            grounds.unchecked.append(f"{cited.element.label} is not visible.")
        else:
            grounds.refuted = [f"It cites {cited.element.label}, which is not visible."]
    grounds.after = await tester.after_action(grounds.held)
    own = [each for each in grounds.held if tester.is_of_cited(each)]
    grounds.shown_by = titles.showing(claim.title, claim.problem, own)
    if grounds.shown_by and plain(claim.quote):
        grounds.shown_by.append(Measurement(of="presence", value="present", target=claim.quote))
    return grounds


@dataclass(frozen=True)
class Tester:
    """Takes the measurements of one claim."""

    cited: Cited
    page: Page
    is_of_icon: bool = False

    async def take(self, measurement: Measurement, in_parts: bool = False) -> Reading:
        view: JudgeView | None = self.cited.view
        if measurement.at and measurement.at != self.cited.view.window.width:
            view = await self.page.at_width(self.cited.view, measurement.at)
        if view and measurement.after:
            element = counterpart(self.cited.element, view)
            done = element and await self.page.after(Cited(view, element), measurement.after)
            if done and measurement.of == "outcome":
                return as_claimed(
                    measurement.value, lambda it: [Reading(done.outcomes.get(it), done.account)]
                )
            view = done.view if done and done.is_whole else None
        if not view:
            return Reading(None)
        return await asyncio.to_thread(self._read, measurement, view, in_parts)

    async def holds_still(self, measurements: Sequence[Measurement]) -> bool:
        """Whether all that once showed a claim is measured again."""
        readings = [await self.take(measurement) for measurement in measurements]
        return bool(readings) and all(reading.holds for reading in readings)

    async def can_take(self, measurements: Sequence[Measurement]) -> bool:
        """Whether the page can be opened at the widths that they need."""
        view = self.cited.view
        widths = {each.at for each in measurements if each.at and each.at != view.window.width}
        return all([await self.page.at_width(view, width) for width in widths])

    async def after_action(self, measurements: Sequence[Measurement]) -> Aftermath | None:
        """Of the first that acts on the element at its own width."""
        widths = (None, self.cited.view.window.width)
        action = next(
            (each.after for each in measurements if each.after and each.at in widths), None
        )
        return await self.page.after(self.cited, action) if action else None

    def is_of_cited(self, measurement: Measurement) -> bool:
        """False if it measures only some other part of the page."""
        if not is_address(measurement.target):
            return True
        names = filter(None, (measurement.target, measurement.other))
        cited = self.cited.element
        related = {cited, *cited.ancestors(), *cited.descendants()}
        return any(at_address(name, self.cited.view) in related for name in names)

    def in_words(self, measurement: Measurement) -> str:
        """Such as `a font size of 12px at 390 px`."""
        of, value = measurement.of.replace("-", " "), measurement.value
        target, other = (self._label(name) for name in (measurement.target, measurement.other))
        if of == "presence":
            said = f"that {target or 'it'} is {value}"
        else:
            article = "an" if of[0] in "aeiou" else "a"
            said = f"{article} {of} of {value}" + (f" for {target}" if target else "")
        said += f" beside {other}" if other else ""
        said += f" after a {measurement.after}" if measurement.after else ""
        return said + (f" at {measurement.at} px" if measurement.at else "")

    def _label(self, name: str) -> str:
        element = at_address(name, self.cited.view) if is_address(name) else None
        return (
            element.label if element else "an element" if is_address(name) else name and f'"{name}"'
        )

    def _read(self, measurement: Measurement, view: JudgeView, in_parts: bool) -> Reading:
        of, value, target = measurement.of, measurement.value, measurement.target
        original = self._original(target, view) if is_address(target) else self.cited.element
        compared = measurement.other and self._original(measurement.other, view)
        other = counterpart(compared, view) if compared else None
        if not original or (measurement.other and not (other and view.is_visible(other))):
            return Reading(None)
        element = counterpart(original, view)
        is_seen = bool(element and view.is_visible(element))
        if target and not is_address(target):
            # What an action brings may be anywhere, and a control holds nothing but itself.
            is_whole = not kind_named(target) and (is_control(original) or not original.children)
            is_sought = of == "presence" and presence(value, [True]).holds
            scope = view.dom.body if measurement.after or is_whole or is_sought else element
            if not scope:
                return Reading(None)
            return among(of, value, target, Subject(view, scope, other, self.is_of_icon))
        if of == "presence":
            has_twin = not is_seen and saying(original.text, view, view.dom.body)[0]
            return presence(value, [None if has_twin else is_seen])
        if not (element and (is_seen or (of == "position" and element.visible))):
            return Reading(None)
        return measure(of, value, Subject(view, element, other, self.is_of_icon, in_parts))

    def _original(self, address: str, view: JudgeView) -> Element | None:
        return at_address(address, self.cited.view) or at_address(address, view)


def _leaves_doubt(statement: Statement, covered: set[Topic], is_borne_out: bool) -> bool:
    """Whether one that cannot be measured is a part of the claim, and no passing remark."""
    if not statement.confirms:
        return statement.topic != "colour" and not is_borne_out
    if statement.is_figure and statement.is_first:
        return True
    return statement.topic not in covered and (statement.is_leading or not is_borne_out)


def _resolved(measurement: Measurement, outline: Outline) -> Measurement:
    """With addresses, which outlast the outline, in place of its references."""
    update: dict[str, object] = {}
    for name in ("target", "other"):
        if cited := outline.exactly(getattr(measurement, name)):
            update[name] = address_of(cited.element)
    return measurement.model_copy(update=update)


def _record(grounds: Grounds, said: str, measurement: Measurement, reading: Reading) -> None:
    if reading.holds is None:
        seen = f" We saw {reading.seen}." if reading.seen else ""
        grounds.unchecked.append(f"It claims {said}, which could not be measured.{seen}")
    elif not reading.holds:
        grounds.refuted.append(f"It claims {said}; we measure {reading.seen}.")
    # That the cited element is there says no more than its citation does.
    elif measurement.model_copy(update={"at": None}) != _IS_THERE:
        grounds.borne_out.append(f"It claims {said}, and we measure {reading.seen}.")
        grounds.held.append(measurement)


_IS_THERE = Measurement(of="presence", value="present")


async def _is_settled(
    statement: Statement, tester: Tester, outline: Outline, grounds: Grounds
) -> bool:
    """Test a statement of the prose. False if it cannot be measured."""
    measurements = [_at_shown_width(each, outline) for each in statement.readings]
    in_parts = not is_control(tester.cited.element) or len({m.of for m in measurements}) > 1
    readings = [await tester.take(each, in_parts) for each in measurements]
    reading = either(readings)
    if reading.holds is None:
        return False
    measurement = measurements[readings.index(reading) if reading.holds else 0]
    said = f'"{statement.words}"' + (f" at {measurement.at} px" if measurement.at else "")
    if reading.holds and statement.confirms:
        grounds.borne_out.append(f"It says {said}, and we measure {reading.seen}.")
        grounds.held += [m for m, own in zip(measurements, readings, strict=True) if own.holds]
    elif not reading.holds:
        refutes = statement.refutes
        if refutes and statement.is_figure and not statement.is_first:
            # Further on, a figure may be that of something which the element is compared with.
            view = tester.cited.view
            whole = replace(tester, cited=Cited(view, view.dom.body))
            refutes = not either([await whole.take(each, True) for each in measurements]).holds
        failed = grounds.refuted if refutes else grounds.unchecked
        failed.append(f"It says {said}; we measure {reading.seen}.")
    return True


def _at_shown_width(measurement: Measurement, outline: Outline) -> Measurement:
    if at := measurement.at:
        nearest = min(
            (view.window.width for view in outline.lines), key=lambda width: abs(width - at)
        )
        if abs(nearest - at) <= at * _LIKE_WIDTHS:
            return measurement.model_copy(update={"at": nearest})
    return measurement


def _check_quotations(claim: Claim, cited: Cited, outline: Outline, grounds: Grounds) -> None:
    def is_on_page(words: str) -> bool:
        return any(has_words(view, view.dom.root, words) for view in outline.lines)

    if plain(claim.quote):
        if has_words(cited.view, cited.element, claim.quote):
            grounds.quoted.append(f'"{claim.quote}" is there.')
        else:
            where = f"in {cited.element.label}" if is_on_page(claim.quote) else "on the page"
            grounds.refuted.append(f'It quotes "{claim.quote}", which is not {where}.')
    # What an action brings up is on no view that the judge was shown.
    is_of_action = any(measurement.after for measurement in claim.measurements)
    for words in statements.quotations_in(claim.problem):
        if not (grounds.refuted or is_on_page(words)):
            failed = grounds.unchecked if is_of_action else grounds.refuted
            failed.append(f'It quotes "{words}", which is not on the page.')
