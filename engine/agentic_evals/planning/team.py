"""Choosing a run's evals from a preset, the project, its config and what the user named."""

from collections.abc import Iterable

from agentic_evals.evals.api import Depth, Eval
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import WALKER, Member, Options
from agentic_evals.model.terms import AGENTS
from agentic_evals.model.text import some_of, suggest
from agentic_evals.planning.presets import DEFAULT_PRESET, PRESETS, Preset


def preset_of(options: Options) -> Preset:
    name = "-".join((options.preset or DEFAULT_PRESET).lower().replace("_", " ").split())
    if name not in PRESETS:
        raise BadInput(f"There is no preset {options.preset}.", suggest(name, PRESETS))
    return PRESETS[name]


def assemble(options: Options, catalogue: Catalogue, has_pages: bool = True) -> tuple[Member, ...]:
    preset = preset_of(options)
    usual = evals_of(preset if has_pages else PRESETS["deep-dive"], catalogue)
    included = {check.id for check in usual if not only_named(options)}
    named, of_named_agents = _standing_for(options.evals, catalogue)
    switches = catalogue.project.config.evals
    named |= {n for n in of_named_agents if switches.get(n, _is_usual(catalogue[n], catalogue))}
    named |= {WALKER} if options.tasks else set()
    chosen = (included | named).difference(*_standing_for(options.skip, catalogue))
    team = []
    for agent in AGENTS:
        own = [name for name, check in catalogue.items() if check.agent == agent and name in chosen]
        own = [name for name in own if has_pages or catalogue[name].scope == "files"]
        if own:
            why = f"part of {preset.id}" if agent in preset.agents else ""
            why = why if included.intersection(own) else "you asked for it"
            signals = some_of(filter(None, (catalogue.setup(name).why for name in own)))
            why = ", with ".join(filter(None, (why if has_pages else "", signals)))
            team.append(Member(agent=agent, evals=tuple(own), why=why or "your config.json"))
    return tuple(team)


def with_evals(options: Options, chosen: set[str], catalogue: Catalogue) -> Options:
    """The options under which exactly these evals run."""
    preset = preset_of(options)
    usual = {check.id for check in evals_of(preset, catalogue)}
    added, removed = tuple(sorted(chosen - usual)), tuple(sorted(usual - chosen))
    return options.model_copy(update={"preset": preset.id, "evals": added, "skip": removed})


def evals_of(preset: Preset, catalogue: Catalogue) -> list[Eval]:
    def belongs(each: Eval) -> bool:
        if (switch := _switch(each, catalogue)) is not None:
            return switch and not (each.timing == "alone" and preset.depth == Depth.QUICK)
        # What a project wrote for itself brings its agent onto the team.
        is_on_team = each.agent in preset.agents or each.source == "project"
        is_wanted = is_on_team and each.depth <= preset.depth and each.source != "runtime"
        fits = each.cites_wcag or not preset.wcag_only or each.is_stand_in
        return is_wanted and fits and (each.scope == "page" or catalogue.setup(each.id).applies)

    return list(filter(belongs, catalogue.values()))


def idle_agents(preset: Preset, catalogue: Catalogue) -> list[str]:
    busy = {candidate.agent for candidate in evals_of(preset, catalogue)}
    return [agent for agent in preset.agents if agent not in busy]


def only_named(options: Options) -> bool:
    return bool(options.evals) and not options.preset


def names_in(listed: Iterable[str]) -> list[str]:
    return [part.strip().lower() for each in listed for part in each.split(",")]


def _switch(each: Eval, catalogue: Catalogue) -> bool | None:
    """An agent that is switched on brings only what a deep-dive would run of it."""
    switches = catalogue.project.config.evals
    if (own := switches.get(each.stands_for or each.id)) is not None:
        return own
    if switches.get(each.agent):
        return _is_usual(each, catalogue)
    return switches.get(each.agent)


def _is_usual(each: Eval, catalogue: Catalogue) -> bool:
    is_on_request = each.depth == Depth.ON_REQUEST or each.source == "runtime"
    return not is_on_request and (each.scope == "page" or catalogue.setup(each.id).applies)


def _standing_for(listed: Iterable[str], catalogue: Catalogue) -> tuple[set[str], set[str]]:
    """The evals that some ids name, and those whose agents they name."""
    names = names_in(listed)
    for name in names:
        if name not in catalogue and name not in AGENTS:
            raise BadInput(f"There is no eval {name}.", suggest(name, catalogue))
    evals = catalogue.values()
    named = {chosen.id for chosen in evals if chosen.id in names or chosen.stands_for in names}
    return named, {chosen.id for chosen in evals if chosen.agent in names}
