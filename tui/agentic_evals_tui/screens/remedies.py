"""A key for each remedy: it saves the setting, and reviews the pages that it bears on again."""

import asyncio
from collections.abc import Collection
from typing import NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from agentic_evals.model.plan import Options
from agentic_evals.services import remedies
from agentic_evals.services.login import sign_in
from agentic_evals.services.remedies import Kind, Remedy
from agentic_evals.services.wizard import Wizard
from agentic_evals_tui import look
from agentic_evals_tui.keys import key
from agentic_evals_tui.screens.dialogs import Dialog, Question
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.choices import Choices, Pane
from agentic_evals_tui.widgets.field import Field


class _Key(NamedTuple):
    letter: str
    says: str
    tooltip: str


_KEYS: dict[Kind, _Key] = {
    "sign in": _Key("L", "signs in", "Sign in, and review what wanted a login"),
    "allow": _Key("a", "allows links and requests", "Allow links or requests that were held back"),
    "dismiss": _Key("b", "picks the wall's button", "Pick the button that closes a wall"),
    "wait": _Key("w", "waits longer", "Wait twice as long for pages"),
    "more pages": _Key("M", "crawls more pages", "Crawl twice as many pages"),
    "certificate": _Key("C", "accepts the certificate", "Accept an untrusted certificate"),
}
REMEDY_KEYS = [
    key(own.letter, f"remedy('{kind}')", "", own.tooltip, show=False) for kind, own in _KEYS.items()
]
_SAVED = "It is saved in .evals/config.json, and those pages are reviewed again."


def offered(wizard: Wizard) -> dict[Kind, Remedy]:
    return {} if wizard.step == "run" else remedies.remedies_for(wizard.report, wizard.plan)


def keys_of(found: Collection[Kind]) -> list[Content]:
    return [
        Content.assemble((own.letter, f"bold {look.ACCENT}"), f" {own.says}")
        for kind, own in _KEYS.items()
        if kind in found
    ]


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
                yield Static(Content(" · ").join(keys_of(self._found)), id="remedies")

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


class ButtonDialog(Dialog[str]):
    BINDINGS = [Binding("down", "suggest(1)", show=False), Binding("up", "suggest(-1)", show=False)]

    def __init__(self, buttons: list[str]) -> None:
        super().__init__()
        self._buttons = buttons

    def compose(self) -> ComposeResult:
        others = "↑↓ its other buttons · " if len(self._buttons) > 1 else ""
        with self.frame("The wall's button", f"{others}enter save · esc cancel"):
            yield Static("Which button closes it? That click is not guarded, so it may write.")
            first = next(iter(self._buttons), "")
            yield Field(first, placeholder="Its text, or a CSS selector", compact=True)
            if others:
                yield Static(Content(f"It has: {' · '.join(self._buttons)}"))
            yield Static(Content.styled(_SAVED, look.MUTED), id="hint")

    def action_suggest(self, steps: int) -> None:
        field, buttons = self.query_one(Input), self._buttons
        if buttons:
            now = buttons.index(field.value) if field.value in buttons else -1
            field.value = buttons[(now + steps) % len(buttons)]
            field.action_end()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if event.value.strip():
            self.dismiss(event.value.strip())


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
                repeats=remedy.urls,
                finds_pages=remedy.may_find_pages,
            )
            await run_again(screen, again)

    screen.run_worker(apply, group="again", exclusive=True)  # type: ignore[arg-type]


async def run_again(screen: StepScreen, wizard: Wizard) -> None:
    """A plan with more pages, evals, code or spending than was approved is shown first."""
    host, earlier = screen.host, screen.wizard
    if not wizard.plan.is_listed:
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
            screen.say("Sign in in the window that opens, and then close it.", look.DOUBT)
            await sign_in(page.address, project, plan.options, asyncio.Event())
            return Options(signed_out=False)
        case "allow":
            if not (marked := await ask(RequestsDialog(remedy.choices))):
                return None
            remedies.save_requests(project, *marked)
        case "dismiss":
            if not (button := await ask(ButtonDialog(remedy.choices))):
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
