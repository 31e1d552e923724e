"""A key for each remedy: it saves the setting, and reviews the pages that it bears on again."""

import asyncio
from collections.abc import Collection, Sequence
from typing import NamedTuple

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from agentic_evals.model.errors import Problem
from agentic_evals.model.plan import Options
from agentic_evals.model.text import printable
from agentic_evals.model.urls import origin_of
from agentic_evals.services import login, remedies
from agentic_evals.services.remedies import Kind, Remedy
from agentic_evals.services.wizard import Wizard
from agentic_evals_tui import look
from agentic_evals_tui.keys import key
from agentic_evals_tui.screens.dialogs import Dialog, Question, TrustDialog
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.choices import Choices, Pane
from agentic_evals_tui.widgets.drawn import Drawn
from agentic_evals_tui.widgets.field import Field


class _Key(NamedTuple):
    letter: str
    says: str
    tooltip: str


class _Asks(NamedTuple):
    title: str
    question: str
    example: str


_KEYS: dict[Kind, _Key] = {
    "sign in": _Key("L", "signs in", "Sign in, and review the pages again"),
    "signed in": _Key("S", "sets login.signedIn", "Name an element that shows the login holds"),
    "origins": _Key("O", "adds to login.origins", "Send the login to the app's other port"),
    "ready": _Key("R", 'sets "ready"', "Name an element that shows a page is ready"),
    "allow": _Key("a", "allows links and requests", "Allow links or requests that were held back"),
    "dismiss": _Key("b", "picks the wall's button", "Pick the button that closes a wall"),
    "wait": _Key("w", "waits longer", "Wait twice as long for pages"),
    "more pages": _Key("M", "crawls more pages", "Crawl twice as many pages"),
    "certificate": _Key("C", "accepts the certificate", "Accept an untrusted certificate"),
}
REMEDY_KEYS = [
    key(own.letter, f"remedy('{kind}')", "", own.tooltip, show=False) for kind, own in _KEYS.items()
]
_SAVED = "It is saved in .evals/config.json, and the pages are reviewed again."
_ASKS: dict[Kind, _Asks] = {
    "dismiss": _Asks(
        "The wall's button",
        "Which button closes it? That click is not guarded, so it may write.",
        "Its text, or a CSS selector",
    ),
    "ready": _Asks(
        "When a page is ready",
        "Which element does every page have once its content is there?",
        "A CSS selector, such as main h1",
    ),
    "signed in": _Asks(
        "While the login holds",
        "Which element does every page have, but only while you are signed in?",
        "A CSS selector, such as #account-menu",
    ),
}


def offered(wizard: Wizard) -> dict[Kind, Remedy]:
    if wizard.step == "run":
        return {}
    return remedies.remedies_for(wizard.report, wizard.plan, wizard.project)


def keys_of(found: Collection[Kind], width: int) -> Content:
    """A line ends only between two of them."""
    lines: list[Content] = []
    for own in (own for kind, own in _KEYS.items() if kind in found):
        said = Content.assemble((own.letter, f"bold {look.ACCENT}"), f" {own.says}")
        if lines and (longer := Content.assemble(lines[-1], " · ", said)).cell_length <= width:
            lines[-1] = longer
        else:
            lines.append(said)
    return look.lines(*lines)


class CoverageDialog(Dialog[Kind]):
    """What was and was not reviewed. It answers with the remedy whose key was pressed."""

    BINDINGS = [Binding("q,enter,i", "dismiss(None)", show=False), *REMEDY_KEYS]

    def __init__(self, wizard: Wizard) -> None:
        super().__init__()
        self._report, self._found = wizard.report, offered(wizard)

    def compose(self) -> ComposeResult:
        report = self._report
        ran = sum(row.finished for row in report.coverage)
        rows = [Content.styled(f"{ran} of {len(report.coverage)} checks ran to the end.", "bold")]
        rows += [Content.assemble(("\n! ", look.BAD), gap) for gap in report.gaps()]
        rows += [Content.assemble(("\n- ", look.DOUBT), remark) for remark in report.remarks()]
        with self.frame("Coverage", "↑↓ scroll · esc close"):
            with Pane():
                yield Static(look.lines(*rows))
            if self._found:
                yield Drawn(lambda width: keys_of(self._found, width), id="remedies")

    def action_remedy(self, kind: Kind) -> None:
        if kind in self._found:
            self.dismiss(kind)


class RequestsDialog(Dialog[tuple[list[str], list[str]]]):
    """It answers with those that only read, and those that write."""

    BINDINGS = [Binding("w", "mark('writes')", show=False)]

    def __init__(self, requests: list[str]) -> None:
        super().__init__()
        self._marks = dict.fromkeys(requests, "")

    def compose(self) -> ComposeResult:
        with self.frame(
            "Links and requests", "space allow · w it writes · enter save · esc cancel"
        ):
            yield Static("These were held back. Allow only what changes no data.")
            yield Choices("", id="requests")
            yield Static(Content.styled(_SAVED, look.MUTED), id="hint")

    def on_mount(self) -> None:
        self._draw()

    @on(OptionList.OptionSelected)
    def _allow(self) -> None:
        self.action_mark("reads")

    def action_mark(self, mark: str) -> None:
        if request := self.query_one(Choices).current:
            self._marks[request] = "" if self._marks[request] == mark else mark
            self._draw()

    def action_enter(self) -> None:
        reads, writes = (
            [request for request, mark in self._marks.items() if mark == wanted]
            for wanted in ("reads", "writes")
        )
        if reads or writes:
            self.dismiss((reads, writes))
        else:
            needed = "✗ Nothing is marked. Space allows the one under the cursor."
            self.query_one("#hint", Static).update(Content.styled(needed, look.BAD))

    def _draw(self) -> None:
        marks = {
            "": ("[ ] held back  ", look.MUTED),
            "reads": ("[x] allowed    ", look.GOOD),
            "writes": ("[-] it writes  ", look.DOUBT),
        }
        rows = []
        for request, mark in self._marks.items():
            warning = "  ! may delete or sign out" if remedies.is_risky(request) else ""
            rows.append(
                Option(Content.assemble(marks[mark], request, (warning, look.BAD)), request)
            )
        self.query_one(Choices).show(rows)


class SettingDialog(Dialog[str]):
    """It answers with one line, which may be empty only to unset what is there."""

    BINDINGS = [Binding("down", "suggest(1)", show=False), Binding("up", "suggest(-1)", show=False)]

    def __init__(self, asks: _Asks, choices: Sequence[str] = (), current: str = "") -> None:
        super().__init__()
        self._asks, self._choices, self._current = asks, choices, current

    def compose(self) -> ComposeResult:
        others = "↑↓ the others · " if len(self._choices) > 1 else ""
        with self.frame(self._asks.title, f"{others}enter save · esc cancel"):
            yield Static(Content(self._asks.question))
            first = next(iter(self._choices), printable(self._current))
            yield Field(first, placeholder=self._asks.example, compact=True)
            if others:
                yield Static(Content(f"It has: {' · '.join(self._choices)}"))
            unsets = " Leave it empty to unset it." if self._current else ""
            yield Static(Content.styled(_SAVED + unsets, look.MUTED), id="hint")

    def action_suggest(self, steps: int) -> None:
        field, choices = self.query_one(Input), self._choices
        if choices:
            now = choices.index(field.value) if field.value in choices else -1
            field.value = choices[(now + steps) % len(choices)]
            field.action_end()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if event.value.strip() or self._current:
            self.dismiss(event.value.strip())


class SignInDialog(Dialog[Options | Problem]):
    """The browser's window is open for as long as this is."""

    BINDINGS = [Binding("enter", "finish", show=False)]

    def __init__(self, url: str, wizard: Wizard) -> None:
        super().__init__()
        self._url, self._wizard = url, wizard
        self._done = asyncio.Event()

    def compose(self) -> ComposeResult:
        with self.frame("Sign in", "enter I am signed in · esc cancel"):
            where = f"Sign in to {origin_of(self._url)} in the window that opens."
            yield Static(Content(f"{where} Then press Enter here, or close it."))
            saved = "The login is saved outside the project, and the pages are reviewed again."
            yield Static(Content.styled(saved, look.MUTED), id="hint")

    def action_finish(self) -> None:
        self._done.set()
        self.query_one("#hint", Static).update(Content.styled("Trying the login…", look.MUTED))

    @work
    async def on_mount(self) -> None:
        try:
            project, options = self._wizard.project.reread(), self._wizard.plan.options
            await login.sign_in(self._url, project, options, self._done)
        except Problem as problem:
            self.dismiss(problem)
        else:
            self.dismiss(login.with_saved_login(self._url, project, options))


async def show_coverage(screen: StepScreen) -> None:
    def chosen(kind: Kind | None) -> None:
        if kind:
            apply_remedy(screen, kind)

    await screen.app.push_screen(CoverageDialog(screen.wizard), chosen)


def apply_remedy(screen: StepScreen, kind: Kind) -> None:
    async def apply() -> None:
        with screen.explaining():
            wizard, remedy = screen.wizard, offered(screen.wizard)[kind]
            if (change := await _settle(screen, remedy)) is None:
                return
            again = wizard.again(
                keeps_pages=True,
                typed=change,
                flags=screen.host.flags,
                repeats=remedy.pages_to_repeat(wizard.plan),
                finds_pages=remedy.may_find_pages,
            )
            await run_again(screen, again)

    screen.run_worker(apply, group="again", exclusive=True)  # type: ignore[arg-type]


async def run_again(screen: StepScreen, wizard: Wizard) -> None:
    """A plan with more pages, evals, code or spending than was approved is shown first."""
    host, earlier = screen.host, screen.wizard
    if not wizard.plan.is_listed:
        if needed := wizard.untrusted_to_find_pages:
            if (trusts := await screen.app.push_screen_wait(TrustDialog(needed))) is None:
                return
            if trusts:
                wizard.grant_trust(needed)
        screen.say("Finding pages…", look.MUTED)
        await wizard.find_pages()
    if wizard.step == "approve" and wizard.asks_no_more_than(earlier):
        wizard.approve()

    async def show() -> None:
        """In one go, so that this screen is never drawn from the other wizard."""
        host.wizard = wizard
        await host.show_step()

    screen.app.call_next(show)


async def _settle(screen: StepScreen, remedy: Remedy) -> Options | None:
    """Ask what has to be asked, and save it. Gives what options change; None if cancelled."""
    plan, project, ask = screen.wizard.plan, screen.wizard.project, screen.app.push_screen_wait
    match remedy.kind:
        case "sign in":
            page = next(page for page in plan.pages if page.url in remedy.urls)
            if isinstance(outcome := await ask(SignInDialog(page.address, screen.wizard)), Problem):
                raise outcome
            return outcome
        case "origins":
            origin = remedy.choices[0]
            asked = f"Is {origin} your app's own server? It would get the login too. {_SAVED}"
            if not await ask(Question(asked, "Send it there")):
                return None
            remedies.save_origin(project, origin)
        case "ready" | "signed in" as kind:
            current = remedies.selector_for(project.reread(), kind)
            if (selector := await ask(SettingDialog(_ASKS[kind], current=current))) is None:
                return None
            await remedies.save_selector(screen.wizard, kind, selector)
        case "allow":
            if not (marked := await ask(RequestsDialog(remedy.choices))):
                return None
            remedies.save_requests(project, *marked)
        case "dismiss":
            if not (button := await ask(SettingDialog(_ASKS["dismiss"], remedy.choices))):
                return None
            remedies.save_button(project, button)
        case "wait":
            return remedies.save_timeout(project, plan.options)
        case "more pages":
            return remedies.save_more_pages(project, plan.options)
        case "certificate":
            asked = "Accept any certificate in this review? That is not saved."
            return Options(insecure=True) if await ask(Question(asked, "Accept")) else None
    return Options()
