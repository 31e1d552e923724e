"""Sending each form empty, with wrong values and with plausible ones, and searching for nothing."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from agentic_evals.browser import forms, timers
from agentic_evals.browser.data_requests import READING, Call
from agentic_evals.browser.forms import NONSENSE, Form, FormField, SearchField
from agentic_evals.browser.probes.form_errors import FORM_ERRORS, Reply
from agentic_evals.browser.probes.form_sending import FORM_SENDING, Moment, Sending
from agentic_evals.browser.reactions import Reaction, react
from agentic_evals.browser.recovery import untried_note
from agentic_evals.browser.stubs import Caught, Stub
from agentic_evals.model.dom import Element
from agentic_evals.model.fields import is_field
from agentic_evals.model.flows import FlowStep
from agentic_evals.model.harm import Link, names_a_write, sounds_harmful
from agentic_evals.model.observations import Note
from agentic_evals.model.sample_values import plausible_values, wrong_value
from agentic_evals.model.states import State
from agentic_evals.model.text import shorten, some_of
from agentic_evals.model.traits import clue
from agentic_evals.model.words import phrases
from agentic_evals.review.explore.controls import described, flow_target
from agentic_evals.review.explore.explorer import Explorer, GoOn, Node
from agentic_evals.review.explore.state_view import StateView

_TELEMETRY = re.compile(r"track|collect|analytics|telemetry|metrics|beacon|/(logs?|rum)\b", re.I)
_MAX_RETRIES = 4
_LONGEST_RETRY_SECONDS = 30

Values = dict[FormField, list[str]]


@dataclass(frozen=True)
class _Sent:
    """A form just after its button was pressed, while we hold back whatever it sent."""

    entered: dict[FormField, str]
    reaction: Reaction
    stub: Stub
    after: dict[str, Any]

    @property
    def writes(self) -> list[Caught]:
        """The form's own request, and its repeats."""
        carrying = [c for c in self.stub.caught if forms.carries(self.entered)(c.call)]
        own = carrying or [c for c in self.stub.caught if not _TELEMETRY.search(c.call.path)]
        return [caught for caught in own if caught.call.name == own[0].call.name]


class FormTrials:
    def __init__(self, explorer: Explorer, node: Node, go_on: GoOn) -> None:
        self._explorer = explorer
        self._node = node
        self._go_on = go_on
        self._sendings: list[Sending] = []
        self.buttons: list[Element] = []
        """Those that have been pressed with their form as it was."""

    async def run(self) -> None:
        explorer, node = self._explorer, self._node
        sends = explorer.looks_for("form") or explorer.needs(FORM_SENDING)
        found, searches = await self._find(sends)
        inventory = node.view.inventory
        # Each row of a list may have the same form.
        kinds = {
            (inventory.looks(form.button), inventory.row(form.button) is None and form.button): form
            for form in reversed(found)
        }
        # The order gives the forms their numbers, which are stored.
        distinct = (form for form in found if form in kinds.values() and sends)
        in_order = sorted(distinct, key=lambda form: not _is_of_format_1(form))
        for number, form in enumerate(in_order, 1):
            what = f"the form of {described(form.button, form.name, node.view)}"
            if sounds_harmful(form.markup):
                explorer.leave(node, what, "it may delete or sign out")
            elif not form.has_script:
                explorer.leave(node, what, "the browser would send it straight to the server")
            else:
                async with explorer.trying(node, "form", what):
                    await self._try_refused(form, number)
                    await self._try_plausible(form, number, what)
        for number, field in enumerate(searches[:3] if explorer.looks_for("search") else (), 1):
            async with explorer.trying(node, "search", "a search"):
                await self._try_search(field, number)
        node.tab.supply(FORM_SENDING, tuple(self._sendings))

    async def _find(self, sends: bool) -> tuple[list[Form], list[SearchField]]:
        explorer, node, adds = self._explorer, self._node, self._node.tab.adds
        found: list[Form] = []
        searches: list[SearchField] = []
        has_field = any(map(is_field, node.view.dom.elements if adds is None else adds))
        if has_field and (sends or explorer.looks_for("search")):
            async with explorer.trying(node, "form", "the forms"):
                for document in node.documents if await explorer.go_to(node, "form") else ():
                    own = await explorer.do(forms.forms_in(document))
                    found, searches = found + own[0], searches + own[1]
        if adds is None:
            return found, searches
        added = [form for form in found if any(field.element in adds for field in form.fields)]
        return added, [field for field in searches if field.element in adds]

    async def _try_refused(self, form: Form, number: int) -> None:
        """In the ways that a script should refuse."""
        if form.can_be_sent_empty:
            await self._try_errors(form, f"after sending form {number} empty", {})
        wrong = {
            field: [value]
            for field in form.fields
            if field.is_typed and (value := wrong_value(field.element, field.words))
        }
        if wrong and not form.browser_checks:
            name = f"after sending form {number} with wrong values"
            await self._try_errors(form, name, _plausible(form) | wrong)

    async def _try_errors(self, form: Form, name: str, values: Values) -> None:
        explorer, world = self._explorer, form.document.top.world
        if not explorer.wants(self._state(form, name, {})):
            return
        if not await explorer.go_to(self._node, "form"):
            return
        async with self._sent(form, values) as sent:
            effects = sent and sent.reaction.effects
            if not (sent and effects) or sent.writes or effects.departures or effects.alerts:
                return
            recoloured = await world.call("recolouredFields")
            if not (sent.after["shows"] or sent.after["rewords"] or recoloured):
                return
            if not form.is_native and await world.call("newDialog"):
                return
            self.buttons.append(form.button)
            state = self._state(form, name, sent.entered)
            child = await explorer.capture(self._node, state, log=sent.reaction.log)
            assert isinstance(child.view, StateView)
            child.view.is_of_format_1 = _is_of_format_1(form) and not values and state.depth == 1
            if await explorer.review(child):
                reply = await explorer.do(_reply(child, form, sent))
                child.tab.supply(FORM_ERRORS, (reply,))
                await explorer.conclude(child)
            explorer.release(child)

    async def _try_plausible(self, form: Form, number: int, what: str) -> None:
        explorer, node = self._explorer, self._node
        if not await explorer.go_to(node, "form"):
            return
        async with self._sent(form, _plausible(form)) as sent:
            if sent and sent.writes:
                await self._hold_and_fail(form, number, sent)
                return
            if sent and sent.reaction.effects.departures:
                has_value, goals = forms.carries(sent.entered), sent.reaction.effects.destinations
                explorer.follow(
                    (u, Link(form.name)) for u in goals if not has_value(Call("GET", u))
                )
                explorer.leave(node, f"what follows {what}", "it leaves the page")
                return
            # With no <form>, it may be any button that opens a dialog, and is pressed as one.
            if not form.is_native and await form.document.top.world.call("newDialog"):
                return
            is_answered = sent and (sent.after["shows"] or sent.after["rewords"])
            child = await self._after_filling(form, number, sent) if sent and is_answered else None
        said = self._sendings[-1].after_press.said if child else ()
        if child and sent and sent.after["hides"]:
            await self._go_on(explorer, child, is_lasting=True)
        elif not said or any(phrases("message_matters", e).search(e.text) for e in said):
            reason = "it sent nothing with the values that were tried"
            explorer.leave(node, f"what follows {what}", reason)
            text = f"What follows {form.button.label} was not seen: {reason}."
            explorer.note(node, "form", Note(text, untried=form.button))
        if child:
            explorer.release(child)

    async def _after_filling(self, form: Form, number: int, sent: _Sent) -> Node:
        """The page dealt with the form by itself, as when it goes on to its next step."""
        explorer, reaction = self._explorer, sent.reaction
        name = f"after {'filling in' if sent.entered else 'sending'} form {number}"
        state, enter = self._state(form, name, sent.entered), partial(self._send_again, form)
        child = await explorer.capture(self._node, state, enter, reaction.log, reaction.gaps)
        explorer.note(self._node, "form", *reaction.gaps)
        await explorer.review(child)
        moment = await explorer.do(_moment(child, form, sent.after, reaction))
        self._sendings.append(
            Sending(form.button, "", self._directions(form, sent.entered), moment)
        )
        return child

    async def _hold_and_fail(self, form: Form, number: int, sent: _Sent) -> None:
        explorer, node, tab = self._explorer, self._node, form.document
        call, world = sent.writes[0].call, tab.top.world
        sent_by_one = len(sent.writes)
        looks_busy = await world.call("looksBusy")
        await explorer.do(forms.click_again(form))
        first, *repeats = sent.writes
        is_keyed = first.idempotency_key and all(
            r.idempotency_key == first.idempotency_key for r in repeats
        )

        async def moment_of(
            name: str, answer: str, after: dict[str, Any], reaction: Reaction
        ) -> Moment:
            state = self._state(
                form, name, sent.entered, FlowStep(verb="stub", target=call.name, value=answer)
            )
            child = await explorer.capture(node, state)
            if child.tab.adds:
                await explorer.review(child)
            moment = await explorer.do(_moment(child, form, after, reaction))
            explorer.release(child)
            return moment

        after = await world.call("afterPressing")
        waiting = await moment_of(
            f"while form {number} is being sent", "no answer", after, sent.reaction
        )
        failure, after = await explorer.do(_fail(form, sent.stub))
        failed = await moment_of(f"after form {number} fails to send", "error", after, failure)
        is_sign_in = phrases("sign_in", form.button).search(f"{form.name} {call.path}")
        self._sendings.append(
            Sending(
                button=form.button,
                request=call.name,
                steps=self._directions(form, sent.entered),
                after_press=replace(waiting, has_changed=waiting.has_changed or looks_busy),
                is_sent_twice=call.method == "POST"
                and len(sent.writes) > sent_by_one
                and not is_keyed,
                creates=not is_sign_in and names_a_write(f"{form.name} {call.name}"),
                after_failure=None if failure.effects.departures else failed,
            )
        )

    @asynccontextmanager
    async def _sent(self, form: Form, values: Values) -> AsyncIterator[_Sent | None]:
        """The form is filled in and sent. None if its button could not be pressed."""
        explorer, tab = self._explorer, form.document
        entered = await explorer.do(forms.fill(form, values))
        has_value = forms.carries(entered)

        def is_write(call: Call) -> bool:
            is_own = call.method not in READING and call.is_own(tab.page.url)
            return has_value(call) or (is_own and tab.requests.intent_of(call) != "read")

        stub = await tab.stubs.add(Stub(is_write, "no answer", takes_any_type=True))
        tab.loaded.watch.expects_trouble = True
        try:
            reaction = await explorer.do(forms.send(form))
            after = await tab.top.world.call("afterPressing") if reaction is not None else {}
            yield None if reaction is None else _Sent(entered, reaction, stub, after)
        finally:
            tab.loaded.watch.expects_trouble = False
            await tab.stubs.remove(stub)
            # A later step, or a late timer, may yet send what was typed.
            if entered:
                await tab.stubs.add(Stub(forms.carries_sample, "error", takes_any_type=True))
            # A form keeps what was typed and refused, even once it is closed.
            explorer.navigator.is_astray |= bool(entered or stub.caught)

    async def _send_again(self, form: Form) -> bool:
        navigator = self._explorer.navigator
        async with self._sent(form, _plausible(form)) as sent:
            pass
        navigator.is_astray = False
        return bool(sent)

    async def _try_search(self, field: SearchField, number: int) -> None:
        explorer, node = self._explorer, self._node
        name = "after a search with no results" + (f" ({number})" if number > 1 else "")
        steps = [
            FlowStep(
                verb="fill",
                target=flow_target(field.element, field.name, node.view),
                value=NONSENSE,
            )
        ]
        directions = f'Type "{NONSENSE}" into {described(field.element, field.name, node.view)}.'
        key = clue("search", str(number))
        if not explorer.wants(explorer.state_after(node, "search", name, key, steps, directions)):
            return
        if not await explorer.go_to(node, "search"):
            return
        for presses_enter in (False, True):
            if (reaction := await explorer.do(forms.search(field, presses_enter))) is None:
                return
            after = await field.document.top.world.call("afterPressing")
            explorer.note(node, "search", *reaction.gaps)
            if reaction.stops:
                explorer.note(node, "search", untried_note(field.element, reaction.stops, False))
            if reaction.stops or reaction.effects.departures:
                explorer.leave(node, "a search with no results", "it leaves the page, or may write")
                break
            if after["shows"] or after["hides"]:
                state = explorer.state_after(node, "search", name, key, steps, directions)
                child = await explorer.capture(node, state, None, reaction.log, reaction.gaps)
                if child.tab.adds and await explorer.review(child):
                    await explorer.conclude(child)
                explorer.release(child)
                break
            steps.append(FlowStep(verb="press", target="Enter"))
            directions += " Press Enter."
        await explorer.do(forms.clear(field))

    def _state(
        self, form: Form, name: str, entered: dict[FormField, str], stub: FlowStep | None = None
    ) -> State:
        view, steps = self._node.view, [stub] if stub else []
        for field, value in entered.items():
            target = flow_target(field.element, field.element.name, view)
            if field.element.tag == "select":
                steps.append(FlowStep(verb="select", target=target, value=value))
            else:
                steps.append(
                    FlowStep(verb="fill" if field.is_typed else "click", target=target, value=value)
                )
        steps.append(FlowStep(verb="click", target=flow_target(form.button, form.name, view)))
        directions = self._directions(form, entered)
        if stub:
            answer = (
                "Hold back the answer to {}."
                if stub.value == "no answer"
                else "Answer {} with a 500."
            )
            directions += " " + answer.format(stub.target)
        return self._explorer.state_after(self._node, "form", name, clue(name), steps, directions)

    def _directions(self, form: Form, entered: dict[FormField, str]) -> str:
        button = described(form.button, form.name, self._node.view)
        typed = some_of((f'"{shorten(v, 30)}"' for f, v in entered.items() if f.is_typed), 4)
        first = f"Fill in the form with {typed}" if typed else "Leave the form as it is"
        return f"{first}, and press {button}."


def _is_of_format_1(form: Form) -> bool:
    return form.is_native and form.has_script and form.can_be_sent_empty


def _plausible(form: Form) -> Values:
    wanted = [field for field in form.fields if field.is_empty]
    if not (form.is_enabled or any(field.is_typed for field in wanted)):
        # A form that edits a record may be sent only once something in it has changed.
        wanted += [field for field in form.fields if field.is_typed][-1:]
    return {field: plausible_values(field.element, field.words) for field in wanted}


async def _reply(child: Node, form: Form, sent: _Sent) -> Reply:
    top = (child.tab.document_of(form.document) or child.tab).top
    pressed, recoloured = await top.ask("pressed"), await top.ask("recolouredFields")
    said = [*pressed["appeared"], *pressed["reworded"]]

    async def is_there() -> bool:
        return bool(await top.world.call("stillShows", said))

    return Reply(
        said=tuple(top.elements[number] for number in said),
        recoloured=tuple(top.elements[number] for number in recoloured),
        is_announced=sent.after["is_announced"],
        focus_moved=sent.after["focus_moved"],
        lifetime=await timers.lifetime(top.world, sent.reaction.newest, is_there) if said else None,
    )


async def _moment(child: Node, form: Form, after: dict[str, Any], reaction: Reaction) -> Moment:
    tab = child.tab.document_of(form.document) or child.tab
    pressed = await tab.top.ask("pressed")
    said = [*pressed["appeared"], *pressed["reworded"]]
    shown = [*said, pressed["control"]][0]
    box = await tab.top.world.call("boxNow", shown) if shown is not None else (0, 0, *tab.viewport)
    return Moment(
        picture=await tab.picture(box),
        said=tuple(tab.top.elements[number] for number in said),
        is_heard=bool(
            after["is_announced"] or reaction.effects.alerts or (said and after["focus_moved"])
        ),
        has_changed=bool(said) or after["hides"] or after["name_changed"] or after["is_gone"],
    )


async def _fail(form: Form, stub: Stub) -> tuple[Reaction, dict[str, Any]]:
    """Answer with a 500, and let the page's retries run."""
    tab, world = form.document, form.document.top.world
    await world.call("markAgain")
    reaction = await react(tab, form.button, lambda: tab.stubs.change(stub, "error"))
    for _ in range(_MAX_RETRIES):
        is_told = reaction.effects.alerts or await world.call("saysMoreSinceMark")
        if is_told or not await timers.run_next(world, reaction.newest, _LONGEST_RETRY_SECONDS):
            break
        await tab.loaded.watch.until_quiet()
    return reaction, await world.call("afterPressing")
