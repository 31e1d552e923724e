"""What the user asks for, and the plan that it becomes."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from agentic_evals.model.access import Given
from agentic_evals.model.code import Code
from agentic_evals.model.flows import FlowState
from agentic_evals.model.lighthouse import Category
from agentic_evals.model.secrets import without_tokens
from agentic_evals.model.spending import ModelChoice, Price
from agentic_evals.model.stable import digest
from agentic_evals.model.states import Placed, state_clues
from agentic_evals.model.stories import EVALS_OF_PAGES, Story
from agentic_evals.model.terms import Frozen, Level, Priority, Viewport, among, within
from agentic_evals.model.text import Line, some_of
from agentic_evals.model.urls import route_of

CALLER = "the calling agent"
_MAX_PAGES_FOR_CALLER = 8

MAX_TASKS = 5
WALKER = "ux-heuristics-judge"
"""The eval that judges the walk through a task."""


class FoundServer(Frozen):
    """A dev server that was found in the project, and that its config does not name."""

    command: str
    cwd: str = "."
    url: str
    """Where it answered when the plan was made."""


class Options(Frozen):
    targets: tuple[str, ...] = ()
    demo: bool = False
    app: bool = False
    """The targets are to be found in the project."""
    preset: str | None = None
    evals: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    level: Level = "AA"
    block_external: bool = False
    insecure: bool = False
    timeout: float = 30
    max_pages: int | None = None
    fail_on: Priority | Literal["none"] = "P1"
    model: str | None = None
    no_model: bool = False
    max_cost: float = 5
    caps_cost: bool = False
    """The user set that cap, so it must be kept whether or not a price is known."""
    max_tokens: int = 2_000_000
    price: Price | None = None
    vision: bool | None = None
    model_timeout: float | None = None
    trust: bool = False
    trusted: frozenset[str] = frozenset()
    """The digests of the code that --trust covered."""
    rules_on: frozenset[str] = frozenset()
    least_scores: dict[Category, float] = {}
    crawl: bool | None = None
    new_only: bool = False
    since: Line | None = None
    """A git revision. Only what has changed since is reviewed, and only what is new fails."""
    signed_out: bool = False
    tasks: tuple[Line, ...] = ()
    """Goals in words, which a judge tries to reach from the first page."""
    found_server: FoundServer | None = None
    given: Given = Field(default=Given(), exclude=True, repr=False)

    def checks(self, rule: str, level: Level) -> bool:
        return within(level, self.level) or rule in self.rules_on

    @property
    def shown_targets(self) -> list[str]:
        return list(map(without_tokens, self.targets))

    @property
    def uses_own_browser(self) -> bool:
        return not (self.given.scheduler or self.given.browser_endpoint)


class Page(Frozen):
    url: Annotated[str, AfterValidator(without_tokens)]
    """As the user asked for it. Only the address keeps a token."""
    site: str
    """Pages share history only within a site."""
    route: Annotated[str, AfterValidator(without_tokens)]
    address: str
    """An absolute URL, or a URL path within the folder."""
    folder: str | None = None
    """The folder to serve, for a page on disk."""
    within: str = ""
    """The part of the folder that was named. Of the rest, only what a page displays is served."""
    file: str | None = None
    """For a sitemap on disk. Its address is then on the origin of what it lists."""
    flow: FlowState | None = None
    """For a flow's state. Its address is then where the flow's paths start from."""
    story: Story | None = None

    is_list: bool = False
    """Its content showed it to be a sitemap or a Storybook."""

    @property
    def key(self) -> tuple[str, str]:
        """By which it is remembered. The samples of one pattern share it."""
        return self.site, self.route

    @property
    def identity(self) -> tuple[str, str]:
        """The same in every run and on every port, but not for two samples of one pattern."""
        return self.site, self.url if self.flow else route_of(self.address)

    @property
    def is_sitemap(self) -> bool:
        is_named_so = self.route.partition("?")[0].lower().endswith((".xml", ".xml.gz"))
        return bool(is_named_so or self.is_list or self.file) and not self.flow

    def screenshot_name(self, viewport: str, state: str | None = None) -> str:
        """Its path within the session's folder."""
        suffix = f"-{digest(state)[:8]}" if state else ""
        return f"evidence/{digest(self.url, self.address)[:8]}-{viewport}{suffix}.png"


class PageEdits(Frozen):
    """What a person changed of the pages that were found."""

    added: tuple[Page, ...] = ()
    removed: frozenset[str] = frozenset()
    """Their URLs."""


class Listing(Frozen):
    """The pages that targets came to."""

    pages: tuple[Page, ...]
    notes: tuple[Line, ...] = ()
    gaps: tuple[Line, ...] = ()
    """Why there may be more, which makes a run incomplete."""
    edits: PageEdits = PageEdits()


FILES = Page(url=".", site="files", route="", address="")
"""The project's files, which are stored and remembered as one more page."""


class Member(Frozen):
    agent: str
    evals: tuple[str, ...]
    why: str


class Since(Frozen):
    """What --since came to."""

    commit: str
    """Where the branch left the revision that was named."""
    changed: tuple[Line, ...]
    """The files, from the project's folder."""
    left_out: tuple[Page, ...] = ()
    note: Line = ""
    """Why these pages are reviewed, and not others."""


class Plan(Frozen):
    options: Options
    preset: str
    pages: tuple[Page, ...]
    viewports: tuple[Viewport, ...]
    team: tuple[Member, ...]
    views: dict[str, tuple[Viewport, ...]]
    """For each eval, the viewports that it runs at."""
    notes: tuple[Line, ...] = ()
    """What the plan leaves out, and why."""
    model: ModelChoice | None = None
    rounds: int = 1
    depth: int = 1
    """How many steps deep states are looked for. Beyond one, they are used as well as read."""
    sought: frozenset[str] | None = None
    """When places are checked again, the names and keys of the only states to go into."""
    judged: frozenset[str] = frozenset()
    """The evals that need a model."""
    named: frozenset[str] = frozenset()
    """The evals that were asked for by their own names, or in the project's own files."""
    on_files: frozenset[str] = frozenset()
    """The evals that run once, on the project's files."""
    own: frozenset[str] = frozenset()
    """The evals that are the project's and not ours."""
    audited: tuple[str, ...] = ()
    """The pages that Lighthouse runs on."""
    code: tuple[Code, ...] = ()
    """What of the project it runs, as far as that is trusted."""
    caller_judges: bool = False
    """With no model, the agent that calls over MCP is offered the rubrics."""
    is_listed: bool = True
    """False until its sitemaps are read and its crawl is made."""
    page_notes: tuple[Line, ...] = ()
    """Those of its notes that came with its pages."""
    page_edits: PageEdits = PageEdits()
    page_gaps: tuple[Line, ...] = ()
    origins: tuple[str, ...] = ()
    """Those that the user named. No page that was found elsewhere gets their credentials."""
    credentials: tuple[str, ...] = ()
    """The flags that gave them, which must be given again to resume or verify it."""
    since: Since | None = None
    usual_origins: dict[str, str] = {}
    """For each origin that serves a copy of the project, the app's own, whose login it gets."""

    @property
    def left_out(self) -> tuple[Page, ...]:
        return self.since.left_out if self.since else ()

    @property
    def every_page(self) -> tuple[Page, ...]:
        return (*self.pages, *self.left_out)

    @property
    def label(self) -> str:
        if not self.every_page:
            return "the project's files"
        if self.options.targets in ((".",), ("./",)) and (folder := self.every_page[0].folder):
            return f"{PurePath(folder).name}/"
        return "the demo shop" if self.options.demo else some_of(self.options.shown_targets, 5)

    @property
    def parts(self) -> tuple[Page, ...]:
        """All that gets a result of its own."""
        return (*self.pages, FILES) if self.on_files else self.pages

    @property
    def listing(self) -> Listing | None:
        listing = Listing(
            pages=self.every_page, notes=self.page_notes, gaps=self.page_gaps, edits=self.page_edits
        )
        return listing if self.is_listed else None

    def views_of(self, page: Page) -> dict[str, tuple[Viewport, ...]]:
        if page.story:
            return {name: () if name in EVALS_OF_PAGES else own for name, own in self.views.items()}
        if not page.flow:
            return self.views
        wanted, widest = among(self.viewports, page.flow.viewports), (max(self.viewports),)
        # An eval that was to run at the widest takes the flow's own, rather than being left out.
        return {
            name: tuple(v for v in own if v in wanted) or (wanted[:1] if own == widest else ())
            for name, own in self.views.items()
        }

    def agent_of(self, name: str) -> str:
        return next(member.agent for member in self.team if name in member.evals)

    def is_optional(self, name: str) -> bool:
        """Whether the run is complete without an eval that is not set up."""
        return name not in self.named

    @property
    def evals(self) -> tuple[str, ...]:
        return tuple(name for member in self.team for name in member.evals)

    @property
    def judge(self) -> str | None:
        return self.model.name if self.model else CALLER if self.caller_judges else None

    @property
    def pages_for_caller(self) -> tuple[Page, ...]:
        return self.pages[:_MAX_PAGES_FOR_CALLER] if self.caller_judges else ()

    @property
    def page_for_tasks(self) -> Page | None:
        """Where they begin."""
        pages = (page for page in self.pages if not page.flow and self.options.tasks)
        return next(pages, None)

    def with_options(self, **changes: object) -> "Plan":
        return self.model_copy(update={"options": self.options.model_copy(update=changes)})

    def of_pages(self, pages: Sequence[Page]) -> "Plan":
        """With only some, which alone need their server, their login and their flows' secrets."""
        needed = {"pages": tuple(pages), "credentials": self.credentials if pages else ()}
        return self.model_copy(update=needed | {"caller_judges": False})

    def with_more(self, found: Listing) -> "Plan":
        """With more pages at its end."""
        return self.model_copy(
            update={
                "pages": (*self.pages, *found.pages),
                "notes": tuple(dict.fromkeys((*self.notes, *found.notes))),
                "page_notes": tuple(dict.fromkeys((*self.page_notes, *found.notes))),
                "page_gaps": tuple(dict.fromkeys((*self.page_gaps, *found.gaps))),
            }
        )

    @property
    def manner(self) -> str:
        """Equal for the plans that measure a page in the same way."""
        options = self.options
        views = (f"{name} {own}" for name, own in self.views.items() if name not in self.judged)
        settings = (self.depth, options.level, options.block_external, options.signed_out)
        return digest(*sorted(views), *sorted(options.rules_on), *map(str, settings))

    def sees_as(self, other: "Plan") -> bool:
        """Whether a page's result under the one would do for the other."""
        return (self.manner, self.views, self.judge) == (other.manner, other.views, other.judge)

    def only(self, views: dict[str, tuple[Viewport, ...]]) -> "Plan":
        """The same plan with only some of its evals, each at the viewports given."""
        team = tuple(
            member.model_copy(update={"evals": tuple(n for n in member.evals if n in views)})
            for member in self.team
        )
        return self.model_copy(
            update={"team": team, "views": views, "on_files": self.on_files & views.keys()}
        )

    def seeking(self, places: Iterable[Placed]) -> "Plan":
        """The same plan, which goes only into the states that show some places."""
        sought = frozenset(name for place in places for name in state_clues(place))
        return self.model_copy(update={"sought": sought})

    @property
    def scope(self) -> str:
        pages = sorted(f"{page.site} {page.route}" for page in self.pages)
        if self.judge:
            return digest(*pages, *sorted(self.evals), self.options.level, self.judge)
        return digest(*pages, *sorted(set(self.evals) - self.judged), self.options.level)
