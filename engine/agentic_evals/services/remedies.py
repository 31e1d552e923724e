"""What one key can do about a run's gaps, and saving the setting that it stands for.

A gap's text names its remedy, so that is what is read here. Stored reports have it too.
"""

import glob
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from agentic_evals.model import remedies
from agentic_evals.model.errors import BadInput
from agentic_evals.model.harm import Caution, sounds_harmful
from agentic_evals.model.plan import Options, Plan
from agentic_evals.model.report import Report
from agentic_evals.model.routes import is_id
from agentic_evals.project.config import MAX_TIMEOUT
from agentic_evals.project.config_edits import save_setting
from agentic_evals.project.root import Project
from agentic_evals.store.database import locked
from agentic_evals.store.home import lock_for

Kind = Literal["sign in", "allow", "dismiss", "wait", "more pages", "certificate"]

_SIGNS: dict[Kind, tuple[str, ...]] = {
    "allow": (remedies.ALLOW_LINKS, remedies.ALLOW_REQUESTS),
    "dismiss": (remedies.NAME_BUTTON, remedies.NAME_BUTTON_AMONG),
    "wait": (remedies.RAISE_TIMEOUT, remedies.ALLOW_MORE_TIME),
    "more pages": (remedies.RAISE_MAX_PAGES,),
    "certificate": (remedies.ACCEPT_CERTIFICATE,),
}
_REQUEST = re.compile(r"(?:^|, )((?:[A-Z]+ )?/.*?)(?=, (?:[A-Z]+ )?/|, an? | and \d+ more$|$)")


@dataclass
class Remedy:
    kind: Kind
    urls: set[str] = field(default_factory=set)
    """The pages that it bears on."""
    choices: list[str] = field(default_factory=list)
    """The links and requests that were held back, or the buttons of a wall."""

    @property
    def may_find_pages(self) -> bool:
        return self.kind != "wait"


def remedies_for(report: Report, plan: Plan) -> dict[Kind, Remedy]:
    found: dict[Kind, Remedy] = {}
    on_servers = {page.url for page in plan.pages if not page.folder}
    if locked_out := {page.url for page in report.pages if page.needs_login} & on_servers:
        found["sign in"] = Remedy("sign in", locked_out)
    # The demo is reviewed without the project's settings.
    for url, text in () if plan.options.demo else _reasons(report):
        for kind, listed in _named_in(text):
            remedy = found.setdefault(kind, Remedy(kind))
            remedy.urls.update(filter(None, [url]))
            remedy.choices = list(dict.fromkeys([*remedy.choices, *_choices(kind, listed)]))
    if "allow" in found and not found["allow"].choices:
        del found["allow"]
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


def _save(project: Project, path: Sequence[str], value: float | list[str]) -> None:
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


def _choices(kind: Kind, listed: str) -> list[str]:
    if kind == "dismiss":
        return listed.split('", "') if listed else []
    # The guard knows a request by its path, which has no part after a #.
    return [_as_pattern(each) for each in _REQUEST.findall(listed) if "#" not in each]


def _as_pattern(request: str) -> str:
    """For any id within it. One at the end stays, since a * there would allow all that follows."""
    *before, last = glob.escape(request).split("/")
    stands_alone = is_id(last) or not last
    return "/".join([*("*" if is_id(part) and not stands_alone else part for part in before), last])


def _path_in(request: str) -> str:
    return request[request.index("/") :]
