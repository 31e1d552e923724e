"""Filling in a form or a search field, and sending it. No write ever reaches the server."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from agentic_evals.browser.data_requests import Call
from agentic_evals.browser.listeners import learn_listeners
from agentic_evals.browser.navigator import SCRIPTS
from agentic_evals.browser.reactions import Reaction, react
from agentic_evals.model.dom import Element
from agentic_evals.model.sample_values import TELLING_VALUES

if TYPE_CHECKING:
    from agentic_evals.browser.tab import Tab

NONSENSE = "zqxjzq"
_SHORTEST_TELLING_VALUE = 6


@dataclass(frozen=True)
class FormField:
    element: Element
    number: int
    words: str
    is_typed: bool
    is_empty: bool


@dataclass(frozen=True, eq=False)
class Form:
    document: Tab
    button: Element
    fields: tuple[FormField, ...]
    number: int
    """Of its button."""
    name: str
    markup: str
    is_native: bool
    is_enabled: bool
    has_script: bool
    browser_checks: bool
    is_valid: bool

    @property
    def can_be_sent_empty(self) -> bool:
        """Whether a script, and not the browser, would be the one to refuse it as it is."""
        has_blank = any(field.is_typed and field.is_empty for field in self.fields)
        return self.is_enabled and has_blank and (self.is_valid or not self.browser_checks)


@dataclass(frozen=True, eq=False)
class SearchField:
    document: Tab
    element: Element
    number: int
    name: str


async def forms_in(document: Tab) -> tuple[list[Form], list[SearchField]]:
    top = document.top
    await document.guard()
    await learn_listeners(top.world)
    await top.world.install(*SCRIPTS, "js/forms.js")
    forms = []
    for row in await top.ask("forms"):
        fields = (FormField(top.elements[field["number"]], **field) for field in row.pop("fields"))
        forms.append(Form(document, top.elements[row["number"]], tuple(fields), **row))
    rows = await top.ask("searchFields")
    return forms, [SearchField(document, top.elements[row["number"]], **row) for row in rows]


async def fill(form: Form, values: dict[FormField, list[str]]) -> dict[FormField, str]:
    """Gives what was entered. Each field gets the first of its values that it accepts."""
    world, entered = form.document.top.world, {}

    async def enter() -> None:
        for field, choices in values.items():
            if (value := await world.call("fill", field.number, choices)) is not None:
                entered[field] = value

    if values:
        await react(form.document, form.button, enter)
    return entered


async def send(form: Form) -> Reaction | None:
    """Press its button. None if that takes no focus, as when it is disabled."""
    tab, world = form.document, form.document.top.world
    if not await world.call("goTo", form.number):
        return None
    await world.call("allowRouting", "query")
    await world.call("beforePressing", form.number)
    await world.call("beforeSending", form.number, [field.number for field in form.fields])
    return await react(tab, form.button, lambda: tab.page.keyboard.press("Enter"))


async def click_again(form: Form) -> None:
    """As the second click of a double click does, if the button is still there to take it."""
    tab = form.document
    if point := await tab.aim_at(form.number):
        await react(tab, form.button, lambda: tab.page.mouse.click(*point))
        await tab.page.mouse.move(-1, -1)


def carries(entered: dict[FormField, str]) -> Callable[[Call], bool]:
    """Tells whether a request holds something that we typed."""
    typed = (value for field, value in entered.items() if field.is_typed)
    values = [value for value in typed if len(value) >= _SHORTEST_TELLING_VALUE]

    return partial(_has_any, values)


def carries_sample(call: Call) -> bool:
    """Whether a request holds one of the values that only we would type."""
    return _has_any(TELLING_VALUES, call)


def _has_any(values: Sequence[str], call: Call) -> bool:
    return any(value in call.text for value in values)


async def search(field: SearchField, presses_enter: bool) -> Reaction | None:
    tab, world = field.document, field.document.top.world
    if not await world.call("goTo", field.number):
        return None

    async def type_it() -> None:
        if presses_enter:
            await tab.page.keyboard.press("Enter")
        else:
            await tab.page.keyboard.press("ControlOrMeta+A")
            await tab.page.keyboard.type(NONSENSE)

    if not presses_enter:
        await world.call("allowRouting", "query")
        await world.call("beforePressing", field.number)
    return await react(tab, field.element, type_it, debounces=True)


async def clear(field: SearchField) -> None:
    async def empty_it() -> None:
        await field.document.page.keyboard.press("ControlOrMeta+A")
        await field.document.page.keyboard.press("Backspace")

    if await field.document.top.world.call("focusPressed"):
        await react(field.document, field.element, empty_it, debounces=True)
