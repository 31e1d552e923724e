"""What one key can do about a run's gaps, and saving the setting that it stands for.

A gap names its remedy by one of the sentences in model.remedies, so that is what is read here.
"""

import glob
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from agentic_evals.model import remedies
from agentic_evals.model.errors import BadInput
from agentic_evals.model.harm import Caution, sounds_harmful
from agentic_evals.model.plan import Options, Page, Plan
from agentic_evals.model.report import Report
from agentic_evals.model.routes import is_id
from agentic_evals.model.urls import host_of, origin_of
from agentic_evals.project.app_code import is_the_app
from agentic_evals.project.config import MAX_TIMEOUT
from agentic_evals.project.config_edits import Value, save_setting
from agentic_evals.project.root import Project
from agentic_evals.services.wizard import Wizard
from agentic_evals.store.database import locked
from agentic_evals.store.home import lock_for

SelectorKind = Literal["ready", "signed in"]
Kind = Literal[
    "sign in", "origins", "allow", "dismiss", "wait", "more pages", "certificate", SelectorKind
]

_SIGNS: dict[Kind, tuple[str, ...]] = {
    "sign in": (remedies.ANSWERED_401,),
    "signed in": (remedies.ANSWERED_401, remedies.NOT_SIGNED_IN),
    "origins": (remedies.ANSWERED_401, remedies.SOCKET_REFUSED),
    "ready": (remedies.SET_READY, remedies.CHECK_READY),
    "allow": (remedies.ALLOW_LINKS, remedies.ALLOW_REQUESTS),
    "dismiss": (remedies.NAME_BUTTON, remedies.NAME_BUTTON_AMONG),
    "wait": (remedies.RAISE_TIMEOUT, remedies.ALLOW_MORE_TIME),
    "more pages": (remedies.RAISE_MAX_PAGES,),
    "certificate": (remedies.ACCEPT_CERTIFICATE,),
}
_OF_EVERY_PAGE: tuple[Kind, ...] = ("sign in", "signed in", "origins", "ready")
_REQUEST = re.compile(r"(?:^|, )((?:[A-Z]+ )?/.*?)(?=, (?:[A-Z]+ )?/|, an? | and \d+ more$|$)")


@dataclass
class Remedy:
    kind: Kind
    urls: set[str] = field(default_factory=set)
    """The pages whose gaps name it."""
    choices: list[str] = field(default_factory=list)
    """The links and requests that were held back, a wall's buttons, or origins."""

    @property
    def may_find_pages(self) -> bool:
        return self.kind != "wait"

    def pages_to_repeat(self, plan: Plan) -> set[str]:
        """A login or a selector changes how every page is seen, here and by a later verify."""
        return {page.url for page in plan.pages} if self.kind in _OF_EVERY_PAGE else self.urls


def remedies_for(report: Report, plan: Plan, project: Project) -> dict[Kind, Remedy]:
    found: dict[Kind, Remedy] = {}
    pages = {page.url: page for page in plan.pages}
    on_servers = {page.url for page in plan.pages if not page.folder}
    if locked_out := {page.url for page in report.pages if page.needs_login} & on_servers:
        found["sign in"] = Remedy("sign in", locked_out)
    # The demo is reviewed without the project's settings.
    for url, text in () if plan.options.demo else _reasons(report):
        page = pages.get(url or "")
        for kind, listed in _named_in(text):
            if kind in _OF_EVERY_PAGE and not (page and _reaches(kind, page, project)):
                continue
            choices = _choices(kind, listed, page)
            if choices or kind not in ("allow", "origins"):
                remedy = found.setdefault(kind, Remedy(kind))
                remedy.urls.update(filter(None, [url]))
                remedy.choices = list(dict.fromkeys([*remedy.choices, *choices]))
    if plan.options.timeout >= MAX_TIMEOUT:
        found.pop("wait", None)
    return found


def is_risky(request: str) -> bool:
    """Whether it sounds like deleting or signing out."""
    return bool(Caution().against(_path_in(request)))


def save_requests(project: Project, reads: Sequence[str], writes: Sequence[str]) -> None:
    for key, requests in (("reads", reads), ("writes", writes)):
        if requests:
            _save(project, ("requests", key), list(dict.fromkeys(map(_path_in, requests))))


def save_button(project: Project, button: str) -> None:
    if sounds_harmful(button):
        raise BadInput(f'"{button}" sounds like signing out or deleting.', "Choose another.")
    _save(project, ("dismiss",), [button])


def selector_for(project: Project, kind: SelectorKind) -> str:
    return (project.config.ready if kind == "ready" else project.config.login.signed_in) or ""


async def save_selector(wizard: Wizard, kind: SelectorKind, selector: str) -> None:
    """An empty one unsets it. One that no browser accepts would stop every later review."""
    from agentic_evals.browser.locators import is_selector

    if selector and not await is_selector(selector, wizard.plan.options, wizard.pool):
        raise BadInput(f'"{selector}" is not a CSS selector.', "Write it like #menu or main table.")
    _save(
        wizard.project, ("ready",) if kind == "ready" else ("login", "signedIn"), selector or None
    )


def save_origin(project: Project, origin: str) -> None:
    _save(project, ("login", "origins"), [origin])


def longer_timeout(options: Options) -> int:
    return min(MAX_TIMEOUT, max(round(options.timeout * 2), 2))


def save_timeout(project: Project, options: Options) -> Options:
    """Gives the change, which has to override a --timeout too."""
    _save(project, ("timeout",), seconds := longer_timeout(options))
    return Options(timeout=seconds)


def more_pages(project: Project, options: Options) -> int:
    return 2 * (options.max_pages or project.config.crawl.max_pages)


def save_more_pages(project: Project, options: Options) -> Options:
    """Gives the change, which has to override a --max-pages too."""
    _save(project, ("crawl", "maxPages"), more_pages(project, options))
    return Options(max_pages=None)


def _save(project: Project, path: Sequence[str], value: Value) -> None:
    with locked(lock_for(str(project.config_file))):
        save_setting(project, path, value)


def _reasons(report: Report) -> Iterator[tuple[str | None, str]]:
    yield from ((page.url, page.reason) for page in report.pages if page.reason)
    yield from dict.fromkeys((row.url, row.reason) for row in report.coverage if row.reason)
    yield from ((None, text) for text in (*report.notes, *report.page_gaps))


def _named_in(text: str) -> Iterator[tuple[Kind, str]]:
    """Each remedy, with what stands in the place of its sentence's %s."""
    for kind, sentences in _SIGNS.items():
        for sentence in sentences:
            lead, slot, rest = map(re.escape, sentence.partition("%s"))
            # A text may join several notes, and the names of one must not run into the next.
            names = f"(?:(?!{lead}).)*?" if slot else ""
            yield from ((kind, listed) for listed in re.findall(f"{lead}({names}){rest}", text))


def _reaches(kind: Kind, page: Page, project: Project) -> bool:
    """Whether the remedy would hold for a page, which may be of another site than the config's."""
    if kind == "sign in":
        return not page.folder
    return is_the_app(page, project) or not (kind == "origins" or project.config.usual_targets)


def _choices(kind: Kind, listed: str, page: Page | None) -> list[str]:
    if kind == "origins" and page:
        # Only other ports of its own host, so that no page can have a login sent elsewhere.
        own = (url for url in re.findall(r"https?://[^\s,]+", listed) if _is_beside(url, page))
        return list(map(origin_of, own))
    if kind == "dismiss":
        return listed.split('", "') if listed else []
    # The guard knows a request by its path, which has no part after a #.
    requests = _REQUEST.findall(listed) if kind == "allow" else ()
    return [_as_pattern(request) for request in requests if "#" not in request]


def _is_beside(url: str, page: Page) -> bool:
    return host_of(url) == host_of(page.address) and origin_of(url) not in (
        "",
        origin_of(page.address),
    )


def _as_pattern(request: str) -> str:
    """For any id within it. One at the end stays, since a * there would allow all that follows."""
    *before, last = glob.escape(request).split("/")
    stands_alone = is_id(last) or not last
    return "/".join([*("*" if is_id(part) and not stands_alone else part for part in before), last])


def _path_in(request: str) -> str:
    return request[request.index("/") :]
