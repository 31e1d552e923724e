"""Operating one of each kind of control in a view, and going into what that opens."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from agentic_evals.browser.probes.presses import (
    PRESSES,
    Opener,
    Press,
    close,
    is_at_hand,
    links_in,
    openers_in,
    operate,
)
from agentic_evals.browser.reactions import Reaction
from agentic_evals.browser.recovery import untried_note
from agentic_evals.model.dom import Element
from agentic_evals.model.flows import FlowStep
from agentic_evals.model.harm import Link, sounds_harmful
from agentic_evals.model.observations import Note
from agentic_evals.model.semantics import is_control, is_link
from agentic_evals.model.states import State
from agentic_evals.model.text import count, some_of
from agentic_evals.model.urls import path_of
from agentic_evals.model.words import phrases
from agentic_evals.review.explore.controls import (
    MAX_ALIKE,
    Candidate,
    described,
    families,
    flow_target,
)
from agentic_evals.review.explore.explorer import Explorer, GoOn, Node
from agentic_evals.review.explore.state_view import StateView
from agentic_evals.review.explore.themes import review_theme

MAX_KINDS = 300
_REPEATS_THAT_END_A_FAMILY = 2


class PressTrials:
    def __init__(self, explorer: Explorer, node: Node, go_on: GoOn) -> None:
        self._explorer = explorer
        self._node = node
        self._go_on = go_on
        self._presses: list[Press] = []
        self._clicked: dict[int, str] = {}
        self._in_keyed_box: set[Element] = set()
        """What each press by a click led to, by its number among the presses."""
        self._unexplored: list[Element] = []
        """The controls whose menus were not gone into."""

    async def run(self, leaving: Collection[Element]) -> None:
        """`leaving` are the buttons that have been pressed for their forms."""
        explorer, node = self._explorer, self._node
        if not (explorer.needs(PRESSES) or explorer.looks_for("press", "theme")):
            return
        openers = [opener for opener in await self._openers() if opener.element not in leaving]
        alike: Counter[str] = Counter()
        for number, family in enumerate(families(self._harmless(openers), node.view.inventory)):
            first = family[0].opener
            alike[looks := node.view.inventory.looks(first.element)] += 1
            if number >= MAX_KINDS:
                untried = f"Only {count(MAX_KINDS, 'kind')} of control were tried. Split the page."
                explorer.note(node, "press", Note(untried, partial=True))
                break
            if alike[looks] <= MAX_ALIKE or explorer.has_history(self._state(family[0])):
                await self._try_family(family)
            else:
                self._leave(first, f"{MAX_ALIKE} others that look the same were tried")
        node.tab.supply(PRESSES, tuple(map(self._with_keyboard_route, range(len(self._presses)))))

    async def run_theme_switches(self) -> None:
        """In a state whose other controls lie beyond the preset's depth."""
        node = self._node
        adds = node.tab.adds or ()
        if any(phrases("names_theme", e).search(e.name or e.own_text) for e in adds):
            switches = [opener for opener in await self._openers() if opener.names_theme]
            for family in families(self._harmless(switches), node.view.inventory):
                await self._try_family(family, only_for_theme=True)

    async def _openers(self) -> list[Opener]:
        explorer, node = self._explorer, self._node
        openers: list[Opener] = []
        adds = node.tab.adds
        if adds is not None and not any(map(_may_be_used, adds)):
            return []
        async with explorer.trying(node, "press", "the controls"):
            for document in node.documents if await explorer.go_to(node, "press") else ():
                openers += await explorer.do(openers_in(document))
        return [opener for opener in openers if adds is None or opener.element in adds]

    def _harmless(self, openers: list[Opener]) -> list[Opener]:
        harmful = [opener for opener in openers if sounds_harmful(opener.markup)]
        for first, *_ in families(harmful, self._node.view.inventory):
            self._explorer.leave(self._node, self._what(first.opener), "it may delete or sign out")
        return [opener for opener in openers if opener not in harmful]

    async def _try_family(self, family: list[Candidate], only_for_theme: bool = False) -> None:
        """Its members are tried for as long as they bring something new."""
        explorer, repeats = self._explorer, 0
        structures: set[str] = set()
        for candidate in family:
            state = self._state(candidate)
            is_needed = explorer.needs(PRESSES) or candidate.opener.names_theme
            is_needed |= explorer.context.plan.sought is None or explorer.wants(state)
            if is_needed and (repeats < _REPEATS_THAT_END_A_FAMILY or explorer.has_history(state)):
                known = len(structures)
                async with explorer.trying(self._node, "press", self._what(candidate.opener)):
                    await self._try(candidate.opener, state, structures, only_for_theme)
                repeats = 0 if len(structures) > known else repeats + 1

    async def _try(
        self, opener: Opener, state: State, structures: set[str], only_for_theme: bool
    ) -> None:
        explorer, node = self._explorer, self._node
        if not (done := await self._operate(opener)):
            return
        reaction, press = done
        self._account_for(opener, reaction)
        if press.leaves:
            ways = {path_of(url) for url in reaction.effects.destinations}
            self._keep(press, next(iter(ways), ""))
            return
        if not (reaction and press.has_effect) and opener.may_need_click:
            await self._try(replace(opener, by="click"), state, structures, only_for_theme)
            return
        if not reaction:
            return

        async def enter() -> bool:
            return await is_at_hand(opener) and bool(await operate(opener))

        child, document, structure = None, opener.document, ""
        if press.theme:
            child = await review_theme(explorer, node, state, opener, press, enter)
        elif press.shows or reaction.log.errors:
            child = await explorer.capture(node, state, enter, reaction.log, reaction.gaps)
            assert isinstance(child.view, StateView)
            child.view.is_of_format_1 = opener.is_of_format_1 and state.depth == 1
            structure = child.view.structure
            is_new = structure not in structures or child.state.has_history
            structures.add(structure)
            if is_new and (child.view.adds or reaction.log.errors) and not only_for_theme:
                await self._review(child)
        if child:
            document = child.tab.document_of(document) or child.tab
        closing = close(document, press, reaction.newest, explorer.needs(PRESSES))
        press = await explorer.do(closing)
        self._keep(press, structure)
        if child:
            await self._go_into(child, press)

    async def _operate(self, opener: Opener) -> tuple[Reaction, Press] | None:
        explorer, node = self._explorer, self._node
        if opener.is_in_keyed_box:
            self._in_keyed_box.add(opener.element)
        for afresh in (False, True):
            if not await explorer.go_to(node, "press", afresh):
                break
            if await explorer.do(is_at_hand(opener)):
                return await explorer.do(operate(opener))
        self._leave(opener, "it was not there when the page was loaded again")
        return None

    async def _review(self, child: Node) -> None:
        explorer = self._explorer
        if await explorer.review(child):
            await explorer.conclude(child)
            if explorer.context.plan.options.crawl:
                explorer.follow(await explorer.do(links_in(child.tab)))

    async def _go_into(self, child: Node, press: Press) -> None:
        explorer, node = self._explorer, self._node
        if not press.lifetime:
            is_lasting = bool(press.dialog or press.theme) or not press.floats
            await self._go_on(explorer, child, is_lasting)
        is_explored = child.runner and child.state.depth < explorer.context.plan.depth
        has_controls = any(e.role in ("button", "tab", "menuitem") for e in child.tab.adds or ())
        if child.runner and has_controls and not (is_explored or press.theme or press.lifetime):
            explorer.leave(child, "the controls in it", "they lie beyond this preset's depth")
        if not is_explored and press.floats and not press.dialog:
            self._unexplored.append(press.control)
        if press.key != "click":
            node.by_key |= child.by_key
        # Most of a theme is colours, by which no state is known.
        explorer.navigator.is_astray |= bool(press.theme) and not press.toggles
        explorer.release(child)

    def _account_for(self, opener: Opener, reaction: Reaction) -> None:
        explorer, node = self._explorer, self._node
        explorer.note(node, "press", *reaction.gaps)
        explorer.follow((url, Link(opener.name)) for url in reaction.effects.destinations)
        if reaction.stops:
            explorer.note(node, "press", untried_note(opener.element, reaction.stops, False))
            sent = some_of(stop.what for stop in reaction.stops)
            explorer.leave(node, f"what follows {self._what(opener)}", f"it sends {sent}")
        if not opener.is_of_format_1:
            node.view.sees_more.add(PRESSES.name)

    def _keep(self, press: Press, result: str) -> None:
        if press.key != "click":
            self._node.by_key.add(result)
        elif result and not press.lifetime:
            self._clicked[len(self._presses)] = result
        self._presses.append(press)

    def _with_keyboard_route(self, number: int) -> Press:
        """A row or a card that holds a control may have that as its way in for the keyboard."""
        press = self._presses[number]
        inside = [element for element in press.control.descendants() if is_control(element)]
        if number not in self._clicked or self._clicked[number] in self._node.by_key or not inside:
            return press
        has_link = any(map(is_link, inside))
        has_field = any(element.tag in ("input", "select") for element in inside)
        if (
            press.control.tag == "label"
            or (press.leaves and has_link)
            or (has_field and not press.dialog)
        ):
            return press
        is_doubtful = has_link or any(control in inside for control in self._unexplored)
        is_doubtful |= press.control in self._in_keyed_box
        return replace(press, needs_pointer=None if is_doubtful else True)

    def _state(self, candidate: Candidate) -> State:
        opener, node = candidate.opener, self._node
        target, what = flow_target(opener.element, opener.name, node.view), self._what(opener)
        step = FlowStep(verb="click", target=target)
        directions = f"{'Click' if opener.by == 'click' else 'Press'} {what}."
        if opener.by == "select":
            step = FlowStep(verb="select", target=target, value=opener.option)
            directions = f'Choose "{opener.option}" in {what}.'
        name = candidate.name
        if opener.document.outer:
            name += f" in frame {node.documents.index(opener.document)}"
        return self._explorer.state_after(node, "press", name, candidate.key, [step], directions)

    def _what(self, opener: Opener) -> str:
        return described(opener.element, opener.name, self._node.view)

    def _leave(self, opener: Opener, reason: str) -> None:
        what = self._what(opener)
        self._explorer.leave(self._node, what, reason)
        note = Note(f"Some controls were not tried, since {reason}.", untried=opener.element)
        self._explorer.note(self._node, "press", note)


def _may_be_used(element: Element) -> bool:
    attributes = element.attributes
    is_dressed = element.style.get("cursor") == "pointer" or element.tag in ("a", "label")
    return is_control(element) or is_dressed or "tabindex" in attributes or "role" in attributes
