"""What .evals/config.json can say."""

import re
import unicodedata
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, WithJsonSchema

from agentic_evals.model.lighthouse import Category
from agentic_evals.model.terms import Level, PresetId, Priority, Viewport
from agentic_evals.model.text import Line
from agentic_evals.project.app_settings import Crawl, Login, Requests, Server, Text, Texts
from agentic_evals.project.settings_file import ANY_CASE, ONE_OR_MANY, Settings, slug, tidied

MAX_TIMEOUT = 3600
_SMALLEST_SIDE, _LARGEST_SIDE = 240, 4000


def _viewport(written: Any) -> Viewport:
    if isinstance(written, dict) and written.keys() == {"width", "height"}:
        written = f"{written['width']}x{written['height']}"
    found = re.fullmatch(r"(\d{1,4}) *[xX×] *(\d{1,4})", str(written).strip())
    if not found or not all(_SMALLEST_SIDE <= int(n) <= _LARGEST_SIDE for n in found.groups()):
        raise ValueError(
            f'Write it like "1280x800", with sides from {_SMALLEST_SIDE} to {_LARGEST_SIDE}'
        )
    return Viewport(int(found[1]), int(found[2]))


def _out_of_100(score: float) -> float:
    if 0 < score <= 1:
        raise ValueError(f"A score is out of 100, so write {score * 100:g}")
    return score


_Size = Annotated[
    Viewport,
    BeforeValidator(_viewport),
    WithJsonSchema({"type": "string", "pattern": r"^\d+x\d+$"}),
]
_Threshold = Annotated[
    Literal[Priority, "none"], tidied(lambda text: text.upper().replace("NONE", "none"))
]
_Score = Annotated[float, Field(ge=0, le=100, strict=True), AfterValidator(_out_of_100)]


class Budget(Settings):
    max_cost: Annotated[float, Field(ge=0, allow_inf_nan=False, strict=True)] | None = None
    """US dollars that a run may spend on the model."""
    max_tokens: Annotated[int, Field(ge=1)] | None = None
    """Tokens that a run may use."""


class Thresholds(Settings):
    fail_on: _Threshold | None = None
    """The lowest priority of a measured violation that fails a run."""
    lighthouse: dict[Annotated[Category, tidied(slug)], _Score] = {}
    """The least score, out of 100, in each category. A lower one is a violation."""


def _branch(name: str) -> str:
    if not re.fullmatch(r"\w[\w-]*(?:[./]\w[\w-]*)*", name, re.ASCII):
        raise ValueError('Write a branch\'s name, such as "ui-review-pictures"')
    return name


class Pictures(Settings):
    branch: Annotated[str, tidied(str.strip), AfterValidator(_branch)] | None = None
    """A branch of their own, to which the pictures of comments and issues are pushed."""
    behind_login: StrictBool = False
    """Push those of a signed-in review too."""


class Config(Settings):
    name: Annotated[Line, tidied(partial(unicodedata.normalize, "NFKC"))] | None = None
    """Whose history this is. Default: the git remote, else the folder."""
    targets: Annotated[tuple[str, ...], ONE_OR_MANY] = ()
    """URLs, sitemaps, files and folders to review when none is named, from the project."""
    aliases: Annotated[tuple[Line, ...], ONE_OR_MANY] = ()
    """Hosts that serve the same app as loopback does. * matches anything."""
    preset: Annotated[PresetId, tidied(slug)] | None = None
    """The preset when none is named."""
    level: Annotated[Level, tidied(str.upper)] | None = None
    """The WCAG level to check."""
    viewports: Annotated[tuple[_Size, ...], Field(max_length=8), ONE_OR_MANY] = ()
    """Window sizes such as "1280x800", instead of the preset's."""
    evals: dict[Annotated[str, tidied(slug)], StrictBool] = {}
    """By the id of an eval or an agent: true adds it to every preset, and false leaves it out."""
    rules: dict[Annotated[str, ANY_CASE], StrictBool] = {}
    """By the id of a rule: false mutes it, and true checks it even above the level."""
    model: Annotated[Line, Field(min_length=1)] | None = None
    """The judges' model, as PROVIDER/MODEL. It is used only once the project is trusted."""
    budget: Budget = Budget()
    thresholds: Thresholds = Thresholds()
    lighthouse_pages: Annotated[int, Field(ge=1, le=200)] = 3
    """On how many pages Lighthouse runs."""
    server: Server | None = None
    """How to start the app. It is run only once the project is trusted."""
    login: Login = Login()
    """How to sign in. It is used only once the project is trusted."""
    crawl: Crawl = Crawl()
    requests: Requests = Requests()
    pictures: Pictures = Pictures()
    """Without a branch, no picture is sent to GitHub."""
    timeout: Annotated[float, Field(ge=1, le=MAX_TIMEOUT, strict=True)] | None = None
    """Seconds to wait for a page, unless --timeout says."""
    ready: Text | None = None
    """A CSS selector that matches once a page can be reviewed."""
    dismiss: Texts = ()
    """What to click if it is there, such as a cookie banner's button: its text, or a selector."""
    mask: Texts = ()
    """CSS selectors of what must not be stored or sent, such as customers' names."""
    error_page: Texts = ()
    """CSS selectors that match only when the app shows its error boundary."""

    @property
    def usual_targets(self) -> tuple[str, ...]:
        return self.targets or ((self.server.url,) if self.server else ())
