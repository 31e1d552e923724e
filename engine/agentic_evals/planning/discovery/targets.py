"""The pages that targets name, as far as that can be told without a browser."""

from pathlib import Path
from urllib.parse import urlsplit

from agentic_evals.model.errors import BadInput
from agentic_evals.model.flows import FLOW_PREFIX, FlowState
from agentic_evals.model.plan import Options, Page
from agentic_evals.model.text import some_of, suggest
from agentic_evals.model.urls import origin_of, route_of
from agentic_evals.project.app_code import all_flows, flow_named
from agentic_evals.project.root import Project
from agentic_evals.project.settings_file import slug
from agentic_evals.project.static_sites import Markup, StaticSite
from agentic_evals.project.targets import beside, demo_pages, page_online, pages_of

NAME_A_TARGET = "Name a URL such as localhost:3000, an HTML file or a folder, or try --demo."


def with_usual_targets(options: Options, project: Project) -> Options:
    """When none is named: the config's, crawled if it says so, and the flows."""
    config = project.config
    if options.demo or options.targets or not config.usual_targets:
        return options
    flows = (file for file in all_flows(project) if not file.flow.on_request)
    names = (FLOW_PREFIX + flow.name for flow in flows if flow.name != config.login.flow)
    crawls = config.crawl.enabled if options.crawl is None else options.crawl
    return options.model_copy(update={"targets": (*config.usual_targets, *names), "crawl": crawls})


def named_pages(options: Options, project: Project, confined: bool) -> list[Page]:
    if options.demo:
        if options.targets:
            raise BadInput("--demo reviews the demo shop.", "Drop either it or the target.")
        return demo_pages()
    targets = [target.strip() for target in options.targets]
    if not all(targets):
        raise BadInput("There is nothing to review.", NAME_A_TARGET)
    flows = [
        target.removeprefix(FLOW_PREFIX) for target in targets if target.startswith(FLOW_PREFIX)
    ]
    others = tuple(target for target in targets if not target.startswith(FLOW_PREFIX))
    is_typed = others != tuple(map(str.strip, project.config.usual_targets))
    base = Path.cwd() if is_typed and not confined else project.folder
    pages = [page for target in others for page in pages_of(target, project, base, confined)]
    for state in (state for flow in flows for state in _states(flow, project)):
        pages.append(flow_page(state, pages[0] if others else _start(state, project)))
    return distinct(pages)


def flow_page(state: FlowState, start: Page) -> Page:
    start = beside(start, "/") if start.is_sitemap else start
    return start.model_copy(update={"url": state.url, "route": state.url, "flow": state})


def distinct(pages: list[Page]) -> list[Page]:
    found: dict[tuple[str | None, str, str], Page] = {}
    for page in pages:
        route = page.url if page.flow else route_of(page.address)
        found.setdefault((page.folder, origin_of(page.address), route), page)
    return list(found.values())


def without_stubs(pages: list[Page], notes: list[str]) -> list[Page]:
    """A file that only redirects is no page. Named alone, it stands for where it leads."""
    stubs = [page for page in pages if _is_stub(page)]
    if not stubs or len(stubs) == len(pages):
        return pages
    notes.append(f"Left out, as they only redirect: {some_of(page.url for page in stubs)}.")
    return [page for page in pages if page not in stubs]


def _is_stub(page: Page) -> bool:
    if not page.folder or page.flow:
        return False
    file = StaticSite(Path(page.folder)).file_at(urlsplit(page.address).path)
    return bool(file and Markup.of(file).redirect)


def _states(target: str, project: Project) -> list[FlowState]:
    name, _, wanted = target.partition("/")
    states = {state.name: state for state in flow_named(project, name).states}
    if wanted and slug(wanted) not in states:
        raise BadInput(f"The flow {name} has no state {wanted}.", suggest(wanted, states))
    return [states[slug(wanted)]] if wanted else list(states.values())


def _start(state: FlowState, project: Project) -> Page:
    if usual := project.config.usual_targets:
        return pages_of(usual[0], project, project.folder)[0]
    first = state.steps[0]
    if first.verb == "navigate" and (origin := origin_of(str(first.target))):
        return page_online(origin, origin, project)
    raise BadInput(
        f"The flow {state.flow} has nowhere to start.",
        'Name the app\'s URL too, or set "targets" in .evals/config.json.',
    )
