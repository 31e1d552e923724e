"""Confirm, for fixes: each diff with its values before and after, and what checking it showed."""

import asyncio
from collections.abc import Mapping

from textual import on, work
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.patches import FaultStatus, FixDestination, Patch, Proposal
from agentic_evals.services.fixes import verdict
from agentic_evals_tui import code_lines, look, terminal
from agentic_evals_tui.keys import key, step_keys
from agentic_evals_tui.screens.dialogs import Question, WordsDialog
from agentic_evals_tui.screens.picture_viewer import before_and_after, view_pictures
from agentic_evals_tui.screens.step import StepScreen
from agentic_evals_tui.widgets.choices import Choices, Pane, ticked
from agentic_evals_tui.widgets.picture import Picture

_MARKS: dict[FaultStatus, tuple[str, str]] = {
    "verified": ("✓ verified   ", look.GOOD),
    "unverified": ("? unverified ", look.DOUBT),
    "rejected": ("✗ rejected   ", look.BAD),
    "unpatched": ("· no patch   ", look.MUTED),
}


class FixesScreen(StepScreen):
    DEFAULT_CSS = """
    FixesScreen #pictures {
        display: none;
        height: auto;
        Picture {
            max-height: 25vh;
            border: round $foreground 28%;
            border-title-color: $foreground;
        }
    }
    """
    AUTO_FOCUS = "#items"
    BINDINGS = [
        key("x,space", "turn", "in or out", "Leave this fix out, or take it in", display="x"),
        key("w", "words", "words", "Type the name, label or alternative text that a fix lacks"),
        key("r", "check", "check again", "Write and check the fixes again"),
        key("v", "view", "pictures", "View the place before and after, on the whole screen"),
        *step_keys("confirm…", "Confirm; this asks first"),
    ]
    HELP = (
        "Your own files are never changed. If you change what is in, that is checked again as a "
        "whole before it is published. Going back stops a check."
    )

    _proposal: Proposal | None = None
    _route: FixDestination | None = None
    _has_new_words = False

    def body(self) -> ComposeResult:
        yield Static(id="status")
        with Horizontal(id="panes"):
            yield Choices("Fixes", id="items")
            with Pane(id="patch"):
                with Horizontal(id="pictures"):
                    for when in ("Before", "After"):
                        picture = Picture(zoom=2)
                        picture.border_title = when
                        yield picture
                yield Static(id="diff")

    def on_mount(self) -> None:
        self._check(afresh=False)

    def action_check(self) -> None:
        if not any(worker.is_running and worker.node is self for worker in self.workers):
            self._check(afresh=True)

    @work(group="check")
    async def _check(self, afresh: bool) -> None:
        fixes, ids = self.wizard.fixes, self.wizard.session.chosen
        self._proposal, self._has_new_words = None, False
        self._tell("Getting ready")
        self.say("This takes a few times as long as the review did.", look.MUTED)
        try:
            stored = None if afresh else await fixes.stored(ids)
            await self._draw(stored or await fixes.propose(ids, self._tell))
        except Problem as problem:
            self.query_one("#status", Static).update("The fixes could not be checked.")
            self.complain(problem)

    @work(group="turn")
    async def action_turn(self) -> None:
        with self.explaining():
            proposal, patch = self._ready(), self._current()
            if not (patch and patch.can_go_in and patch.files):
                raise BadInput("This has no patch of its own that could go in.")
            fixes = self.wizard.fixes
            fixes.turn(patch, is_in=patch not in fixes.chosen(proposal))
            await self._draw(proposal)

    @work(group="turn")
    async def action_words(self) -> None:
        with self.explaining():
            proposal, patch, fixes = self._ready(), self._current(), self.wizard.fixes
            given = self.wizard.session.words
            if not (patch and (patch.needs or patch.finding_id in given)):
                raise BadInput("This fix takes no words.", 'Choose one that says "needs words".')
            for name, wanted in (patch.needs or {patch.finding_id: "other words"}).items():
                dialog = WordsDialog(patch.title, wanted, given.get(name, ""))
                if (words := await self.app.push_screen_wait(dialog)) is None:
                    break
                fixes.give_words({name: words})
                self._has_new_words = True
            await self._draw(proposal)

    async def action_view(self) -> None:
        with self.explaining():
            self._ready()
            if not ((patch := self._current()) and patch.pictures):
                raise BadInput("This fix has no pictures.", "Only a visible change has them.")
            both = before_and_after(patch, self.wizard.folder)
            await view_pictures(self, patch.title, [both, *([one] for one in both)])

    async def action_next(self) -> None:
        with self.explaining():
            proposal = self._ready()
            if self._has_new_words:
                raise BadInput(
                    "Your words are not in the fixes yet.", "Press r to write and check them."
                )
            if not (route := self._route):
                raise BadInput("There is no fix to publish.", "Go back, and choose another action.")
            asked = f"{route.exposure} {self._intent(proposal, route)}?".strip()
            await self.ask(
                Question(asked, "Do it"), lambda yes: self._send(proposal, route) if yes else None
            )

    @work(group="send")
    async def _send(self, proposal: Proposal, route: FixDestination) -> None:
        if route.exposure:
            self.wizard.agree_to_publish(route.repository)
        self.busy = "Publishing is under way."
        try:
            await self.wizard.confirm_fixes(proposal, self._tell)
            self.app.call_next(self.host.show_step)
        except Problem as problem:
            await self._draw(self.wizard.fixes.last(self.wizard.session.chosen) or proposal)
            self.complain(problem)
        finally:
            self.busy = None

    def _tell(self, doing: str) -> None:
        self.query_one("#status", Static).update(Content(f"{doing}…"))

    def _ready(self) -> Proposal:
        if self.busy or not self._proposal:
            raise BadInput(self.busy or "The fixes are not ready.", "Wait a moment.")
        return self._proposal

    def _current(self) -> Patch | None:
        patches, name = (
            self._proposal.patches if self._proposal else (),
            self.query_one(Choices).current,
        )
        return next((patch for patch in patches if patch.finding_id == name), None)

    def _intent(self, proposal: Proposal, route: FixDestination) -> str:
        intent = route.intent(len(self.wizard.fixes.chosen(proposal)))
        return intent[0].upper() + intent[1:]

    async def _draw(self, proposal: Proposal) -> None:
        session, fixes = self.wizard.session, self.wizard.fixes
        taken = fixes.chosen(proposal)
        self._route = route = None
        if any(patch.files for patch in taken):
            route = await asyncio.to_thread(fixes.destination, proposal, session.destination, taken)
        self._proposal, self._route = proposal, route
        ordered = sorted(
            proposal.patches, key=lambda p: (list(_MARKS).index(p.standing), not p.needs)
        )
        self.query_one(Choices).show(
            Option(ticked(p in taken, _mark(p, session.words), f" {p.title}"), p.finding_id)
            for p in ordered
        )
        is_as_checked = taken == proposal.included
        self.query_one(Choices).border_subtitle = proposal.effect if is_as_checked else None
        status = self._intent(proposal, route) if route else "There is no fix to publish"
        self.query_one("#status", Static).update(Content.styled(status, "bold"))
        if self._has_new_words:
            self.say(
                "Give the other fixes their words, then press r to check them all.", look.DOUBT
            )
        elif notes := [*proposal.notes, *([route.note] if route and route.note else [])]:
            self.say(" ".join(["Nothing has been created yet.", *notes]), look.DOUBT)
        else:
            self.say("Nothing has been created yet.", look.MUTED)
        self._read()

    @on(OptionList.OptionHighlighted)
    def _read(self) -> None:
        if patch := self._current():
            issue = self._route and self._route.issues.get(patch.finding_id)
            pane = self.query_one("#patch", Pane)
            pane.border_title = patch.finding_id + (f" · issue #{issue}" if issue else "")
            pane.scroll_home(animate=False)
            self.query_one("#diff", Static).update(
                _described(patch, self._proposal, self.wizard.session.words)
            )
            self.query_one("#pictures").display = bool(patch.pictures and terminal.graphics())
            for picture, name in zip(self.query(Picture), patch.pictures, strict=False):
                picture.show(self.wizard.folder / name)


def _mark(patch: Patch, words: Mapping[str, str]) -> tuple[str, str]:
    if not patch.needs:
        return _MARKS[patch.standing]
    return (
        ("✎ has words  ", look.GOOD)
        if patch.needs.keys() <= words.keys()
        else ("✎ needs words", look.DOUBT)
    )


def _described(patch: Patch, proposal: Proposal | None, words: Mapping[str, str]) -> Content:
    lines = [Content.styled(verdict(patch), _MARKS[patch.standing][1])]
    lines += [Content.styled(note, look.DOUBT) for note in patch.notes]
    for name, wanted in patch.needs.items():
        lines.append(
            Content(
                f'Your words: "{words[name]}"' if name in words else f"Press w, and type {wanted}."
            )
        )
    for value in patch.values:
        lines.append(
            Content.assemble((value.where, look.ACCENT), f"  {value.before} → {value.after}")
        )
    lines += code_lines.diff(patch.diff)
    if proposal and proposal.side_effects and patch.pictures:
        heading, *changes = proposal.other_changes
        lines += [Content.styled(f"\n{heading}", "bold"), *map(Content, changes)]
    return look.lines(*lines)
