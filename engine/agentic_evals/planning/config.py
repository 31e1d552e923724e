"""Filling in from .evals/config.json what the user left unsaid, and checking the ids in it."""

import difflib
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from agentic_evals.evals.accessibility.axe import axe_rules
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.llm import models
from agentic_evals.model.code import Code
from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Dismissal
from agentic_evals.model.plan import Options
from agentic_evals.model.spending import dollars
from agentic_evals.model.terms import AGENTS
from agentic_evals.model.text import suggest
from agentic_evals.planning.discovery.targets import with_usual_targets
from agentic_evals.project import dismissals
from agentic_evals.project.config import Config
from agentic_evals.project.library import Library
from agentic_evals.project.plugin_files import plugin_files
from agentic_evals.project.root import Project
from agentic_evals.project.settings_file import SettingsFile

TURNED_OFF = "Turned off in .evals/config.json"


def configured(options: Options, config: Config) -> Options:
    """All that needs no trust, which includes lowering a cap."""
    usual = Options()
    caps = {
        name: cap
        for name, cap in config.budget.model_dump().items()
        if cap is not None and cap <= getattr(usual, name)
    }
    settings = {
        "preset": None if options.evals else config.preset,
        "level": config.level,
        "fail_on": config.thresholds.fail_on,
        "timeout": config.timeout,
    }
    always = {
        "caps_cost": options.caps_cost or config.budget.max_cost is not None,
        "rules_on": frozenset(name for name, is_on in config.rules.items() if is_on),
        "least_scores": config.thresholds.lighthouse,
    }
    return options.model_copy(update=_unsaid(options, settings | caps) | always)


def reconfigured(
    options: Options, before: Project, now: Project, flags: Collection[str]
) -> Options:
    """Options that were filled in from one config, as an edited one fills them in.

    What a flag set stays, and so does whatever the user has since changed.
    """
    if before.config == now.config:
        return options
    old, new = (_filled_in(project, options) for project in (before, now))
    changes = {
        name: getattr(new, name)
        for name in Options.model_fields
        if name not in flags and getattr(options, name) == getattr(old, name) != getattr(new, name)
    }
    if options.demo or options.targets != old.targets:
        changes = {name: each for name, each in changes.items() if name not in ("targets", "crawl")}
    return options.model_copy(update=changes)


def _filled_in(project: Project, like: Options) -> Options:
    options = with_usual_targets(configured(Options(), project.config), project)
    return with_spending(options, Catalogue(project, like.trusted))


def spending(config: Config) -> Code | None:
    """Naming a model puts the user's key to work, and so does raising a cap."""
    usual, budget = Options(), config.budget
    parts = [f"the model {config.model}"] if config.model else []
    if (budget.max_cost or 0) > usual.max_cost:
        parts.append(f"up to {dollars(budget.max_cost or 0)} a run")
    if (budget.max_tokens or 0) > usual.max_tokens:
        parts.append(f"up to {budget.max_tokens:,} tokens a run")
    return Code.of("spending", f"{', '.join(parts)}, in config.json") if parts else None


def paid_settings(options: Options, config: Config) -> dict[str, Any]:
    """What the config would change of the spending, were it trusted."""
    if options.no_model or not (spending(config) and (models.named(options) or config.model)):
        return {}
    model = {} if models.named(options) else {"model": config.model}
    return _unsaid(options, model | config.budget.model_dump())


def with_spending(options: Options, catalogue: Catalogue) -> Options:
    config = catalogue.project.config
    is_trusted = (code := spending(config)) and code.digest in catalogue.trusted
    return options.model_copy(update=paid_settings(options, config)) if is_trusted else options


def dismissals_of(project: Project) -> list[Dismissal]:
    off = (name for name, is_on in project.config.rules.items() if not is_on)
    by_rule = [Dismissal(rule=name, reason=TURNED_OFF) for name in off]
    return dismissals.read(project.dismissed_file) + by_rule


def check_ids(catalogue: Catalogue) -> None:
    project = catalogue.project
    file = SettingsFile.at(project.config_file)
    known = [*catalogue, *AGENTS]
    for name in project.config.evals:
        # A plugin that is broken or untrusted may not show all its evals.
        if name not in known and not _in_a_plugin(f"def {name.replace('-', '_')}(", project):
            raise file.unknown(["evals", name], "eval", name, known)
    doubted = [name for name in project.config.rules if not _may_be_a_rule(name, catalogue)]
    rules = _rules(catalogue) if doubted else set()
    for name in doubted:
        if name not in rules:
            raise file.unknown(["rules", name], "rule", name, rules)


def unknown_dismissals(catalogue: Catalogue) -> list[str]:
    """A note for each rule that nothing has, as a deleted plugin's. A misspelt one is refused."""
    path = catalogue.project.dismissed_file
    named = {dismissal.rule for dismissal in dismissals.read(path) if dismissal.rule}
    doubted = sorted(name for name in named if not _may_be_a_rule(name, catalogue))
    rules = _rules(catalogue) if doubted else set()
    unknown = [name for name in doubted if name not in rules]
    for name in unknown:
        if difflib.get_close_matches(name, rules, cutoff=0.8):
            raise BadInput(f'{path} has the unknown rule "{name}".', suggest(name, rules))
    return [f'dismissed.json names the rule "{name}", which no eval has.' for name in unknown]


def _unsaid(options: Options, settings: dict[str, Any]) -> dict[str, Any]:
    said = {name for name in options.model_fields_set if getattr(options, name) is not None}
    return {name: each for name, each in settings.items() if each is not None and name not in said}


def _rules(catalogue: Catalogue) -> set[str]:
    rubrics = Library(catalogue.project.folder).rubrics
    return {
        *axe_rules(),
        *(rule.id for chosen in catalogue.values() for rule in chosen.rules),
        *(chosen.id for chosen in catalogue.values() if chosen.is_command),
        *(
            f"{name}/{c.id}"
            for name, registered in rubrics.items()
            for c in registered.rubric.criteria
        ),
    }


def _may_be_a_rule(name: str, catalogue: Catalogue) -> bool:
    """Only a tool knows its own rules, and a plugin's are known only once it has run."""
    tool, slash, _ = name.partition("/")
    owner = catalogue.get(tool) if slash else None
    if owner and (owner.scope == "files" or owner.timing == "alone"):
        return True
    return _in_a_plugin(f'"{name}"', catalogue.project)


def _in_a_plugin(text: str, project: Project) -> bool:
    for path in plugin_files(project.folder):
        with suppress(OSError):
            if text.encode() in path.read_bytes().replace(b"'", b'"'):
                return True
    return False
