"""The options that several commands take, declared once."""

import inspect
from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from inspect import Parameter
from pathlib import Path
from typing import Annotated, get_type_hints

from typer import Argument, Option


class Conformance(StrEnum):
    A = "A"
    AA = "AA"
    AAA = "AAA"


class Threshold(StrEnum):
    P0 = "P0"
    P1 = "P1"
    P2 = "P2"
    P3 = "P3"
    NONE = "none"


class ReportFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"
    SARIF = "sarif"


class ListFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


class EvalKind(StrEnum):
    MEASURED = "measured"
    COMMAND = "command"
    JUDGED = "judged"


class BaselineVerb(StrEnum):
    ACCEPT = "accept"
    PRUNE = "prune"


ProjectFolder = Annotated[
    Path | None,
    Option(
        "--project", metavar="DIR", help="The project. Default: the nearest with .evals or .git."
    ),
]
Format = Annotated[ListFormat, Option("--format", case_sensitive=False)]
Trust = Annotated[
    bool, Option("--trust", help="Run the project's plugins, commands, login and flows this once.")
]
ReportStyle = Annotated[
    ReportFormat | None,
    Option("--format", case_sensitive=False, help="Default: by --output's suffix, else text."),
]
ReportFiles = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="Write the report here. Repeat it for several formats."),
]


class Pages:
    targets: Annotated[
        list[str] | None,
        Argument(
            metavar="TARGET",
            help="A URL, a sitemap, an HTML file, a folder, or a .txt file of URLs.",
        ),
    ] = None
    app: Annotated[
        bool, Option("--app", help="Find the project's dev server or built site, and review that.")
    ] = False
    demo: Annotated[bool, Option("--demo", help="Review the demo shop.")] = False
    crawl: Annotated[
        bool | None, Option("--crawl/--no-crawl", help="Follow the targets' links on their origin.")
    ] = None
    max_pages: Annotated[
        int | None, Option(metavar="N", min=1, help="Review only the first N pages.")
    ] = None
    flow: Annotated[
        list[str] | None, Option(metavar="NAME", help="Review a flow's states. Repeatable.")
    ] = None
    signed_out: Annotated[
        bool, Option("--signed-out", help="Use no login, and review a sign-in form as a page.")
    ] = False


class Checks:
    preset: Annotated[
        str | None,
        Option(
            metavar="ID", help="quick-scan, full-review (the default), deep-dive or a11y-focus."
        ),
    ] = None
    evals: Annotated[
        list[str] | None,
        Option(
            "--eval", metavar="ID", help="Run only this eval; with --preset, add it. Repeatable."
        ),
    ] = None
    skip: Annotated[
        list[str] | None, Option(metavar="ID", help="Leave out this eval. Repeatable.")
    ] = None
    level: Annotated[Conformance, Option(case_sensitive=False, help="The WCAG level to check.")] = (
        Conformance.AA
    )
    trust: Trust = False


class Gating:
    fail_on: Annotated[
        Threshold,
        Option(case_sensitive=False, help="Fail on a violation of this priority or higher."),
    ] = Threshold.P1
    new_only: Annotated[
        bool, Option("--new-only", help="Fail only on places that are not in the baseline.")
    ] = False
    since: Annotated[
        str | None,
        Option(metavar="REF", help="Review what changed since REF, and fail only on what is new."),
    ] = None


class Spending:
    model: Annotated[
        str | None,
        Option(metavar="NAME", help="The judges' model, as PROVIDER/MODEL. Default: none."),
    ] = None
    no_model: Annotated[bool, Option("--no-model", help="Use no language model.")] = False
    max_cost: Annotated[
        float, Option(metavar="USD", min=0, help="The most to spend on the model.")
    ] = 5
    max_tokens: Annotated[int, Option(metavar="N", min=1, help="The most tokens to use.")] = (
        2_000_000
    )
    price: Annotated[
        str | None, Option(metavar="IN,OUT", help="The model's price, in USD for a million tokens.")
    ] = None
    model_timeout: Annotated[
        float | None,
        Option(
            metavar="SECONDS",
            min=1,
            max=3600,
            help="How long a model call may take. Default: 180, or 600 for a local model.",
        ),
    ] = None


class Judges(Spending):
    tasks: Annotated[
        list[str] | None,
        Option("--task", metavar="GOAL", help="A goal for the model to try to reach. Repeatable."),
    ] = None
    vision: Annotated[
        bool | None, Option("--vision/--no-vision", help="Whether the model is sent screenshots.")
    ] = None


class Loading:
    block_external: Annotated[
        bool, Option("--block-external", help="Let no request leave the target's host.")
    ] = False
    insecure: Annotated[bool, Option("--insecure", help="Accept an untrusted certificate.")] = False
    timeout: Annotated[
        float, Option(metavar="SECONDS", min=1, max=3600, help="How long a page may take to load.")
    ] = 30


class Headers:
    header: Annotated[
        list[str] | None,
        Option(metavar="'NAME: VALUE'", help="Send it to the target's origin only. Repeatable."),
    ] = None
    basic_auth: Annotated[
        str | None, Option(metavar="USER:PASSWORD", help="For a site behind basic auth.")
    ] = None
    browser_endpoint: Annotated[
        str | None, Option(metavar="URL", help="Use a Playwright server or a running Chrome.")
    ] = None


class Reaching(Headers):
    cookie: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="Set it for the target. Repeatable.")
    ] = None
    storage_state: Annotated[
        str | None, Option(metavar="FILE", help="A login, as Playwright's storageState() saves it.")
    ] = None
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Review the pages on this Dask cluster.")
    ] = None


OF_A_REVIEW = (Pages, Checks, Gating, Loading, Reaching, Judges)


def taking(*groups: type) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add some groups' options to a command, which finds their values in its context."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own = inspect.signature(command).parameters
        shared = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=getattr(group, name), annotation=hint)
            for group in groups
            for name, hint in get_type_hints(group, include_extras=True).items()
        ]

        @wraps(command)
        def wrapper(**values: object) -> None:
            command(**{name: values[name] for name in own})

        parameters = [*own.values(), *shared]
        wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        vars(wrapper)["__signature__"] = inspect.Signature(parameters)
        return wrapper

    return decorate
