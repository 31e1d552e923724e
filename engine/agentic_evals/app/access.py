"""Putting together all that it takes to reach a plan's pages, as the project is now."""

import asyncio
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from agentic_evals.app.dev_server import answers, check_own, served_by, started
from agentic_evals.app.login import credentials_for, from_environment, secrets_of
from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.browser.cancellation import until
from agentic_evals.model.access import Access, BrowserState, Credentials
from agentic_evals.model.code import Code, not_trusted
from agentic_evals.model.errors import BadInput, NotReviewed
from agentic_evals.model.events import Listener, PhaseStarted
from agentic_evals.model.flows import FlowState, Footprint
from agentic_evals.model.plan import Options, Page, Plan
from agentic_evals.model.secrets import telling
from agentic_evals.model.urls import origin_of
from agentic_evals.project.app_code import (
    all_flows,
    is_the_app,
    login_code,
    may_have_secrets,
    server_code,
)
from agentic_evals.project.app_settings import Login
from agentic_evals.project.files import write_atomically
from agentic_evals.project.flow_files import variables_of
from agentic_evals.project.root import Project
from agentic_evals.store import trust
from agentic_evals.store.home import new_capture

_NOT_THE_APP = (
    "The flow reads secrets, and {} is not known to be the app. If it is, add it to targets or "
    "aliases in .evals/config.json."
)


class Reach(NamedTuple):
    access: Access
    pool: BrowserPool


def origins_of(pages: Sequence[Page]) -> dict[str, Page]:
    """Each with its first page. A folder has none until it is served."""
    origins: dict[str, Page] = {}
    for page in (page for page in pages if not page.folder):
        origins.setdefault(origin_of(page.address), page)
    return origins


def code_to_reach(pages: Sequence[Page], project: Project) -> list[Code]:
    origins, digests = origins_of(pages), {page.flow.digest for page in pages if page.flow}
    code = server_code(project) if served_by(project.server, origins) else []
    if any(is_the_app(page, project) for page in origins.values()):
        code += login_code(project)
    flows = (file.code for file in (all_flows(project) if any(digests) else ()))
    return list(dict.fromkeys([*code, *(flow for flow in flows if flow.digest in digests)]))


def check_given(plan: Plan) -> None:
    if missing := [
        credential
        for credential in plan.credentials
        if credential not in plan.options.given.credentials
    ]:
        raise BadInput(
            f"That review was made with {', '.join(missing)}, whose values are never stored.",
            "Pass them again.",
        )


@asynccontextmanager
async def reaching(
    plan: Plan,
    project: Project,
    pool: BrowserPool | None,
    listener: Listener = lambda _: None,
    cancelled: asyncio.Event | None = None,
) -> AsyncIterator[Reach]:
    """What stands in the way of only some pages becomes their reason for not being reviewed."""
    check_given(plan)
    async with AsyncExitStack() as stack:
        if not pool:
            stack.push_async_callback((pool := BrowserPool()).close)
        trusted = trust.trusted(project.folder) | plan.options.trusted
        way = _Way(plan, project, pool, listener, trusted)
        await until(cancelled or asyncio.Event(), way.open(stack))
        yield Reach(way.access, pool)


@dataclass
class _Way:
    plan: Plan
    project: Project
    pool: BrowserPool
    listener: Listener
    trusted: frozenset[str]
    credentials: dict[str, Credentials] = field(default_factory=dict)
    refusals: dict[str, str] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)

    @property
    def access(self) -> Access:
        given, config = self.plan.options.given, self.project.config
        elsewhere = Access(browser_endpoint=given.browser_endpoint, scheduler=given.scheduler)
        if self.plan.options.demo:
            return elsewhere
        origins = origins_of(self.plan.pages)
        secrets = (
            secret for credential in self.credentials.values() for secret in secrets_of(credential)
        )
        strangers = (
            origin for origin, page in origins.items() if not is_the_app(page, self.project)
        )
        return elsewhere.model_copy(
            update={
                "credentials": self.credentials,
                "refusals": self.refusals,
                "variables": self.variables,
                "secrets": telling([*secrets, *self.variables.values()], origins),
                "mask": config.mask,
                "dismiss": config.dismiss,
                "ready": config.ready,
                "error_page": config.error_page,
                "signed_in": config.login.signed_in,
                "reads": config.requests.reads,
                "writes": config.requests.writes,
                "strangers": frozenset(strangers if config.usual_targets else ()),
            }
        )

    async def open(self, stack: AsyncExitStack) -> None:
        origins = origins_of(self.plan.pages)
        flows = {origin: self._credentials(origin, page) for origin, page in origins.items()}
        for flow in filter(None, (*flows.values(), *(page.flow for page in self.plan.pages))):
            if flow.digest and flow.digest not in self.trusted:
                self.refusals[flow.digest] = not_trusted([f"the flow {flow.flow}"])
            else:
                self.variables |= from_environment(variables_of(flow), f"The flow {flow.flow}")
        for page in self.plan.pages:
            if page.flow and page.flow.digest and not may_have_secrets(page, self.project):
                self.refusals.setdefault(
                    page.flow.digest, _NOT_THE_APP.format(origin_of(page.address))
                )
        await self._serve(origins, stack)
        for origin, login in flows.items():
            if login and origin not in self.refusals:
                await self._sign_in(origin, origins[origin].address, login)

    def _refuses(self, code: list[Code], origins: Collection[str]) -> bool:
        if untrusted := [each.shown for each in code if each.digest not in self.trusted]:
            self.refusals |= dict.fromkeys(origins, not_trusted(untrusted))
        return bool(untrusted)

    def _credentials(self, origin: str, page: Page) -> FlowState | None:
        project, is_named, login = self.project, origin in self.plan.origins, Login()
        if is_named and is_the_app(page, project):
            if self._refuses(login_code(project), [origin]):
                return None
            login = project.config.login
        usual = self.plan.usual_origins.get(origin, origin)
        credentials, flow = credentials_for(usual, login, self.plan.options, project, is_named)
        self.credentials[origin] = credentials.moved(usual, origin)
        return flow

    async def _serve(self, origins: Collection[str], stack: AsyncExitStack) -> None:
        server = self.project.server
        waiting = [origin for origin in served_by(server, origins) if origin not in self.refusals]
        if not (server and waiting):
            return
        try:
            if not await answers(server.url):
                if self._refuses(server_code(self.project), waiting):
                    return
                self.listener(PhaseStarted("serve"))
                await stack.enter_async_context(started(server, self.project))
            if self.project.found_server:
                await check_own(server, self.project)
        except NotReviewed as refusal:
            self.refusals |= dict.fromkeys(waiting, str(refusal))

    async def _sign_in(self, origin: str, url: str, flow: FlowState) -> None:
        self.listener(PhaseStarted("sign in"))
        reach = Reach(self.access, self.pool)
        try:
            state = await sign_in_by(flow, url, self.plan.options, self.project, reach)
        except NotReviewed as refusal:
            self.refusals[origin] = str(refusal)
        else:
            self.credentials[origin] = self.credentials[origin].model_copy(update={"state": state})


async def sign_in_by(
    flow: FlowState, url: str, options: Options, project: Project, reach: Reach
) -> BrowserState:
    from agentic_evals.browser.launch import Browser

    trail: list[Footprint] = []
    try:
        async with Browser(options, reach.pool, reach.access) as browser:
            return await browser.sign_in(url, flow, trail)
    except NotReviewed as refusal:
        if not (trail and trail[-1].png):
            raise NotReviewed(f"Signing in failed. {refusal}") from None
        write_atomically(path := new_capture(project.app) / "sign-in.png", trail[-1].png)
        raise NotReviewed(f"Signing in failed. {refusal}", f"Its screenshot is {path}") from None
