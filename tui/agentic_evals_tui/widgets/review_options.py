"""The lists that choose a review's preset, model, switches and team."""

from collections.abc import Callable
from typing import Any

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from agentic_evals.model.plan import Options
from agentic_evals.services.plans import (
    PRESETS,
    Catalogue,
    assemble,
    base_branch,
    evals_of,
    models,
    preset_of,
    with_evals,
    with_spending,
)
from agentic_evals_tui import look
from agentic_evals_tui.widgets.choices import Choices, picked, ticked
from agentic_evals_tui.widgets.team_rows import team_rows

_MAX_LACKS = 2
_NO_MODEL = "No model"
_NEEDS_A_MODEL = ("Only judges need one.", "Set a provider's key.")
_SWITCHES = {
    "crawl": "Crawl its links",
    "block_external": "Block other hosts",
    "insecure": "Accept a bad certificate",
}


class ReviewOptions(Vertical):
    def __init__(
        self, options: Options, evals: Catalogue, changed: Callable[[Options], None]
    ) -> None:
        """Changes are told by a call, as a message could arrive after the next key."""
        super().__init__(id="choices")
        self._options, self._evals, self._changed = options, evals, changed
        self._shows_evals = False
        self._base = options.since or base_branch(evals.project)
        self._suggested = dict(models.suggestions())
        self._models = dict.fromkeys(self._suggested)

    def compose(self) -> ComposeResult:
        with Horizontal(id="settings"):
            yield Choices("Preset", id="preset")
            yield Choices("Model", id="model")
            yield Choices("Options", id="switches")
        yield Choices("Team", id="team")

    def begin(self, configured_model: str | None) -> None:
        usual = next(iter(self._suggested), None)
        if configured_model:
            self._suggested[configured_model] = "from config.json"
            self._models[configured_model] = None
        named = models.named(with_spending(self._options, self._evals)) or usual
        self.use_model(None if self._options.no_model else named)
        self._list("preset").highlighted = list(PRESETS).index(preset_of(self._options).id)

    def use_model(self, name: str | None) -> None:
        if name:
            self._models[name] = None
        self.change(model=name, no_model=not name)

    def change(self, **fields: Any) -> None:
        self._use(self._options.model_copy(update=fields))

    def turn_evals(self) -> None:
        """Show them or hide them, with the cursor still at the same agent."""
        team = self._list("team")
        name = team.current or ""
        self._shows_evals = not self._shows_evals
        self.set_class(self._shows_evals, "-evals")
        self._draw()
        agent = self._evals[name].agent if name in self._evals else name
        team.highlighted = team.get_option_index(agent)
        self.screen.set_focus(team)
        team.call_after_refresh(team.scroll_to_highlight, top=self._shows_evals)

    def lacks(self) -> list[str]:
        """What the chosen team cannot do here."""
        options, evals = self._options, self._evals
        team = (name for member in assemble(options, evals) for name in member.evals)
        lacking = (name for name in team if evals.status(name) in ("missing", "broken"))
        reasons = [obstacle.reason for obstacle in map(evals.obstacle, lacking) if obstacle]
        return reasons[:_MAX_LACKS]

    @on(OptionList.OptionSelected, "#model")
    def _choose_model(self, event: OptionList.OptionSelected) -> None:
        self.use_model(None if event.option_id == _NO_MODEL else event.option_id)

    @on(OptionList.OptionHighlighted, "#preset")
    def _choose_preset(self) -> None:
        chosen = self._list("preset").current
        if chosen != preset_of(self._options).id:
            self.change(preset=chosen, evals=(), skip=())

    @on(OptionList.OptionSelected, "#switches")
    def _switch(self, event: OptionList.OptionSelected) -> None:
        name = str(event.option_id)
        if name == "since":
            self.change(since=None if self._options.since else self._base)
        else:
            self.change(**{name: not getattr(self._options, name)})

    @on(OptionList.OptionSelected, "#team")
    def _toggle(self, event: OptionList.OptionSelected) -> None:
        options, evals = self._options, self._evals
        named = {check.id for check in evals.values() if event.option_id in (check.id, check.agent)}
        chosen = {name for member in assemble(options, evals) for name in member.evals}
        usual = named & {check.id for check in evals_of(preset_of(options), evals)}
        chosen = chosen - named if named & chosen else chosen | (usual or named)
        self._use(with_evals(options, chosen, evals))

    def _use(self, options: Options) -> None:
        self._options = options
        self._draw()
        self._changed(options)

    def _draw(self) -> None:
        options, current = self._options, preset_of(self._options)
        preset, model, switches, team = map(self._list, ("preset", "model", "switches", "team"))
        preset.show(Option(picked(name == current.id, name), name) for name in PRESETS)
        names = [
            Option(picked(name == (options.model or _NO_MODEL), name), name)
            for name in (*self._models, _NO_MODEL)
        ]
        hints = (Option(Content.styled(line, look.MUTED), disabled=True) for line in _NEEDS_A_MODEL)
        model.show(names if self._models else [*names, *hints])
        model.border_subtitle = self._suggested.get(options.model or "", "m names one")
        since = {"since": f"Only changes since {self._base}"} if self._base else {}
        switches.show(
            Option(ticked(bool(getattr(options, name)), text), name)
            for name, text in (_SWITCHES | since).items()
        )
        team.show(team_rows(options, self._evals, self._shows_evals))
        team.border_title = f"Team for {current.id}: {current.summary}"
        keys = f"space toggles · e {'hides' if self._shows_evals else 'shows'} the evals"
        team.border_subtitle = Content(keys)

    def _list(self, name: str) -> Choices:
        return self.query_one(f"#{name}", Choices)
