"""Turning options into a plan: which pages, at which viewports, by which team."""

from collections.abc import Iterator

from agentic_evals.app.access import code_to_reach, origins_of
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.llm import models
from agentic_evals.model.code import Code, not_trusted
from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import MAX_TASKS, WALKER, Listing, Options, Page, PageEdits, Plan
from agentic_evals.model.text import count
from agentic_evals.planning.config import (
    check_ids,
    configured,
    paid_settings,
    spending,
    unknown_dismissals,
    with_spending,
)
from agentic_evals.planning.discovery.sampling import sample
from agentic_evals.planning.discovery.targets import (
    NAME_A_TARGET,
    named_pages,
    with_usual_targets,
    without_stubs,
)
from agentic_evals.planning.team import assemble, idle_agents, names_in, only_named, preset_of
from agentic_evals.project import offers
from agentic_evals.project.app_code import app_code, code_of_server
from agentic_evals.project.library import Library
from agentic_evals.project.root import Project

MAX_PAGES_UNASKED = 200


def all_code(catalogue: Catalogue) -> list[Code]:
    project = catalogue.project
    paid = filter(None, [spending(project.config)])
    found = (
        code_of_server(
            script.command, script.folder.relative_to(project.folder).as_posix(), project
        )
        for script in _dev_scripts(catalogue)
    )
    return list(dict.fromkeys([*catalogue.code(catalogue), *app_code(project), *found, *paid]))


def _dev_scripts(catalogue: Catalogue) -> list[offers.Script]:
    """Those that a review may start, as the config names no server."""
    project = catalogue.project
    if project.config.server or not project.is_marked:
        return []
    scripts = offers.scripts_in(offers.packages(project.folder, catalogue.files.signals.workspaces))
    return [script for script in scripts if not script.is_storybook]


def opened(options: Options, project: Project) -> tuple[Options, Catalogue]:
    """The options with the config's settings. --trust covers only the code as it is now."""
    if options.trust:
        digests = {code.digest for code in all_code(Catalogue(project))}
        options = options.model_copy(update={"trust": False, "trusted": frozenset(digests)})
    catalogue = Catalogue(project, options.trusted)
    check_ids(catalogue)
    return configured(options, project.config), catalogue


def make_plan(
    options: Options,
    project: Project,
    confined: bool = False,
    listing: Listing | None = None,
    is_shown: bool = False,
) -> Plan:
    """If confined, a path is taken from the project's folder and must not leave it.

    A listing takes the place of the targets' own pages. A plan that is shown to a person before it
    runs may have any number of them.
    """
    if options.since is not None and (options.new_only or options.demo or not options.since):
        raise BadInput(
            "--since takes a branch or a commit, and goes with neither --new-only nor --demo.",
            "Write it like --since main.",
        )
    if len(options.tasks) > MAX_TASKS or not all(options.tasks):
        raise BadInput(
            f"A review takes up to {MAX_TASKS} tasks, and each needs a goal.",
            'Write one like --task "pay an invoice".',
        )
    options, catalogue = opened(options, project)
    config, preset = project.config, preset_of(options)
    wanted = [catalogue[name] for member in assemble(options, catalogue) for name in member.evals]
    needs_pages = not wanted or any(chosen.scope == "page" for chosen in wanted)
    options = with_usual_targets(options, project)
    targets = named_pages(options, project, confined) if needs_pages else []
    pages = list(listing.pages) if listing and needs_pages else targets
    is_listed = bool(listing) or not any(options.crawl or page.is_sitemap for page in pages)
    team = assemble(options, catalogue, has_pages=bool(pages))
    evals = [catalogue[name] for member in team for name in member.evals]
    named = set(names_in(options.evals))
    if not pages and (not team or any(catalogue[n].scope == "page" for n in named & {*catalogue})):
        raise BadInput("There is nothing to review.", NAME_A_TARGET)
    if not team:
        raise BadInput("No eval is left to run.", "Choose at least one.")
    if options.tasks and all(page.flow for page in pages):
        raise BadInput("A task needs a page to begin on, and not a flow.", "Name one as a target.")
    page_notes = list(listing.notes if listing else ())
    if is_listed:
        pages = without_stubs(pages, page_notes)
        is_bounded = is_shown or bool(options.crawl)
        pages = _first_of(pages, options.max_pages, is_bounded, page_notes)
    notes = [*page_notes, *_notes(options, catalogue, bool(pages)), *unknown_dismissals(catalogue)]
    code = [*catalogue.code(chosen.id for chosen in evals), *code_to_reach(pages, project)]
    has_judges = any(chosen.basis == "judged" for chosen in evals)
    if has_judges and paid_settings(options, config) and (cost := spending(config)):
        code.append(cost)
        if cost.digest not in catalogue.trusted:
            notes.append(not_trusted([cost.shown]))
        options = with_spending(options, catalogue)
    if model := models.choose(options):
        library = Library(project.folder)
        library.check()
        used = {*library.for_texts, *(chosen.rubric for chosen in catalogue.values())}
        if unused := library.rubrics.keys() - used:
            notes.append(f"No plugin applies these rubrics: {', '.join(sorted(unused))}.")
    viewports = tuple(dict.fromkeys(config.viewports)) or preset.viewports
    asked_for = (
        chosen.id
        for chosen in evals
        if (
            chosen.basis == "measured"
            and (chosen.source == "project" or config.evals.get(chosen.id))
        )
        or (chosen.timing == "alone" and options.least_scores)
        or (chosen.id == WALKER and options.tasks)
    )
    return Plan(
        options=options,
        preset=preset.id,
        pages=tuple(pages),
        viewports=viewports,
        team=team,
        views={chosen.id: chosen.viewports_among(viewports) for chosen in evals},
        notes=tuple(notes),
        model=model,
        rounds=preset.rounds,
        depth=preset.steps,
        judged=frozenset(chosen.id for chosen in evals if chosen.basis == "judged"),
        named=frozenset(named.union(asked_for)),
        on_files=frozenset(chosen.id for chosen in evals if chosen.scope == "files"),
        own=frozenset(chosen.id for chosen in evals if chosen.source != "builtin"),
        audited=sample([page for page in pages if not page.story], config.lighthouse_pages),
        code=tuple(code),
        is_listed=is_listed,
        page_notes=tuple(page_notes),
        page_edits=listing.edits if listing else PageEdits(),
        page_gaps=listing.gaps if listing else (),
        origins=tuple(origins_of(targets)),
        credentials=options.given.credentials,
    )


def _first_of(
    pages: list[Page], most: int | None, is_bounded: bool, notes: list[str]
) -> list[Page]:
    """A flow's states do not count."""
    loaded = [page for page in pages if not page.flow]
    if most and len(loaded) > most:
        notes.append(f"--max-pages left out {count(len(loaded) - most, 'page')}.")
    elif not (most or is_bounded) and len(loaded) > MAX_PAGES_UNASKED:
        raise BadInput(
            f"That is {len(loaded)} pages.",
            f"Pass --max-pages {len(loaded)} to review them all, or less to review the first.",
        )
    return [*loaded[:most], *(page for page in pages if page.flow)]


def _notes(options: Options, catalogue: Catalogue, has_pages: bool) -> Iterator[str]:
    if only_named(options):
        return
    if not has_pages:
        remedy = "Pass --app" if _dev_scripts(catalogue) else "Name a target"
        yield f"Only the project's files are checked. {remedy} to add its pages."
    elif idle := idle_agents(preset_of(options), catalogue):
        yield f"These agents have no evals here, so checked nothing: {', '.join(idle)}."
    if off := [name for name, is_on in catalogue.project.config.evals.items() if not is_on]:
        yield f"config.json turns off {', '.join(off)}."
