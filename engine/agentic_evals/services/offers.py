"""The targets that Plan offers in a project, and the dev servers that it starts for them."""

import os
from collections.abc import Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from agentic_evals.app.dev_server import answers, served_by, started_anywhere
from agentic_evals.evals.catalogue import Catalogue
from agentic_evals.model.code import Code, not_trusted
from agentic_evals.model.errors import BadInput, NotReviewed
from agentic_evals.model.plan import FoundServer, Options
from agentic_evals.model.text import one_line
from agentic_evals.model.urls import host_of, is_loopback, origin_of, with_scheme
from agentic_evals.processes.listening import speaks_tls, web_servers_in
from agentic_evals.project import offers
from agentic_evals.project.app_code import code_of_server
from agentic_evals.project.app_settings import Server
from agentic_evals.project.root import Project, is_too_wide
from agentic_evals.project.scan import node_manager
from agentic_evals.store import trust


@dataclass(frozen=True)
class Offer:
    name: str
    """A command, an address or a folder."""
    what: str
    target: str = ""
    """Nothing for a server that is yet to be started, since only then is its address known."""
    command: str = ""
    """What serves it, or would serve a copy of the project."""
    cwd: str = "."
    crawls: bool = False
    is_storybook: bool = False

    @property
    def server(self) -> FoundServer | None:
        if not (self.command and self.target):
            return None
        return FoundServer(command=self.command, cwd=self.cwd, url=self.target)

    def is_chosen_in(self, options: Options) -> bool:
        if self.target:
            return options.targets == (self.target,)
        server = options.found_server
        return bool(server and (server.command, server.cwd) == (self.command, self.cwd))


def offers_in(catalogue: Catalogue) -> list[Offer]:
    """The likeliest first: the app before its Storybook, and what runs before what would."""
    project, here = catalogue.project, Path.cwd().resolve()
    if is_too_wide(project.folder):
        return []
    packages = [project.folder]
    if project.is_marked:
        packages = offers.packages(project.folder, catalogue.files.signals.workspaces)
    packages.sort(key=lambda folder: folder == project.folder or not here.is_relative_to(folder))
    scripts = offers.scripts_in(packages)
    running = list(_running(project, scripts))
    taken = {(offer.command, offer.cwd) for offer in running}
    startable = (_of_script(script, project) for script in scripts)
    found = [*running, *(each for each in startable if (each.command, each.cwd) not in taken)]
    for site in (site for folder in packages for site in offers.built_sites(folder)):
        is_storybook = (site / "iframe.html").is_file()
        what = "the built Storybook" if is_storybook else "the site as it was last built"
        found.append(_of_folder(site, what, is_storybook))
    if not scripts:
        plain = offers.plain_sites(project.folder)
        found += (_of_folder(site, "the HTML files in this folder") for site in plain)
    return sorted(found, key=lambda offer: offer.is_storybook)


def server_behind(targets: tuple[str, ...], catalogue: Catalogue) -> FoundServer | None:
    """The project's running server, if typed targets are on it and the config names none."""
    origins = [origin_of(url) for url in map(with_scheme, targets) if url]
    found = offers_in(catalogue) if origins and not catalogue.project.config.server else []
    for server in filter(None, (offer.server for offer in found)):
        if served_by(Server(command=server.command, url=server.url), filter(None, origins)):
            return server
    return None


def app_asked_for(options: Options, project: Project, is_needed: bool) -> Offer | None:
    """The app for --app, or for a command that is of no use without pages and was named none."""
    if options.app and (options.targets or options.demo):
        raise BadInput("--app finds the target itself.", "Drop either it or the other.")
    is_named = options.targets or options.demo or project.config.usual_targets
    if is_named or not (options.app or is_needed):
        return None
    offer = next((each for each in offers_in(Catalogue(project)) if not each.is_storybook), None)
    if options.app and not offer:
        raise BadInput(
            f"No dev server, built site or HTML file was found in {project.folder}.",
            "Start the app, and name its URL.",
        )
    return offer


def of_offer(options: Options, offer: Offer) -> Options:
    """For one that has its address."""
    crawls = offer.crawls if options.crawl is None else options.crawl
    update = {"targets": (offer.target,), "found_server": offer.server, "crawl": crawls}
    return options.model_copy(update=update | {"app": False})


def with_server_behind(options: Options, project: Project) -> Options:
    """So that a fix, or an earlier commit, can be served as the target is."""
    urls = filter(None, map(with_scheme, options.targets))
    if not (project.is_marked and any(is_loopback(host_of(url)) for url in urls)):
        return options
    server = server_behind(options.targets, Catalogue(project))
    return options.model_copy(update={"found_server": server}) if server else options


def untrusted_in(offer: Offer, project: Project, options: Options) -> list[Code]:
    """What must be trusted before it has an address."""
    if offer.target:
        return []
    code = code_of_server(offer.command, offer.cwd, project)
    return [] if code.digest in trust.trusted(project.folder) | options.trusted else [code]


class DevServers:
    """Each stays up until this is closed, so that its address holds from Plan to Done."""

    def __init__(self) -> None:
        self._stack = AsyncExitStack()
        self._urls: dict[tuple[str, str], str] = {}

    async def serve(self, offer: Offer, project: Project, options: Options) -> Offer:
        """The same offer, with its address."""
        if offer.target:
            return offer
        if untrusted := untrusted_in(offer, project, options):
            raise BadInput(not_trusted(code.shown for code in untrusted))
        key, folder = (offer.command, offer.cwd), project.folder / offer.cwd
        if not (key in self._urls and await answers(self._urls[key])):
            try:
                starting = started_anywhere(offer.command, offer.cwd, project)
                self._urls[key] = await self._stack.enter_async_context(starting)
            except NotReviewed as failure:
                if offers.is_installed(folder):
                    raise
                remedy = f"Its packages are missing: run {node_manager(folder)} install."
                raise NotReviewed(failure.message, remedy) from None
        return replace(offer, target=self._urls[key])

    async def aclose(self) -> None:
        await self._stack.aclose()


def _running(project: Project, scripts: list[offers.Script]) -> Iterator[Offer]:
    for server in web_servers_in(project.folder) if project.is_marked else ():
        within = [p for p in (server.folder, *server.folder.parents) if project.folder in p.parents]
        # A worktree or a clone that lies inside the project has other code.
        if server.is_ours or any((folder / ".git").exists() for folder in within):
            continue
        is_storybook = "storybook" in server.program
        alike = (s for s in scripts if (s.folder, s.is_storybook) == (server.folder, is_storybook))
        script, cwd = next(alike, None), server.folder.relative_to(project.folder).as_posix()
        url = server.url.replace("http", "https", 1) if speaks_tls(server) else server.url
        yield Offer(
            name=url.removeprefix("http://"),
            what=f"{server.program or 'a dev server'}, already running {_place(cwd) or 'here'}",
            target=url,
            command=script.command if script else "",
            cwd=cwd,
            crawls=not is_storybook,
            is_storybook=is_storybook,
        )


def _of_script(script: offers.Script, project: Project) -> Offer:
    cwd = script.folder.relative_to(project.folder).as_posix()
    what = "starts Storybook" if script.is_storybook else "starts the dev server"
    return Offer(
        name=script.command,
        what=one_line(" ".join(filter(None, (what, _place(cwd), f"({script.runs})")))),
        command=script.command,
        cwd=cwd,
        crawls=not script.is_storybook,
        is_storybook=script.is_storybook,
    )


def _of_folder(site: Path, what: str, is_storybook: bool = False) -> Offer:
    path = os.path.relpath(site)
    crawls = not is_storybook and offers.is_single_page_app(site)
    return Offer(one_line(f"{path}/"), what, path, crawls=crawls, is_storybook=is_storybook)


def _place(cwd: str) -> str:
    return "" if cwd == "." else one_line(f"in {cwd}")
