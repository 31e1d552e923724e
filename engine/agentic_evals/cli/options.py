"""The options that several commands take, declared once."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

if TYPE_CHECKING:
    from agentic_evals.model.plan import Options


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


class ListFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


Targets = Annotated[
    list[str] | None,
    Argument(metavar="[TARGET]...", help="A URL, an HTML file, or a folder of HTML files."),
]
Demo = Annotated[bool, Option("--demo", help="Review the demo shop.")]
Preset = Annotated[
    str | None,
    Option(metavar="ID", help="quick-scan, full-review (the default), deep-dive or a11y-focus."),
]
Evals = Annotated[
    list[str] | None,
    Option("--eval", metavar="ID", help="Run only this eval; with --preset, add it. Repeatable."),
]
Skip = Annotated[list[str] | None, Option(metavar="ID", help="Leave out this eval. Repeatable.")]
Level = Annotated[Conformance, Option(case_sensitive=False, help="The WCAG level to check.")]
ProjectFolder = Annotated[
    Path | None,
    Option(
        "--project", metavar="DIR", help="The project. Default: the nearest with .evals or .git."
    ),
]
NoModel = Annotated[bool, Option("--no-model", help="Use no language model.")]
BlockExternal = Annotated[
    bool, Option("--block-external", help="Let no request leave the target's host.")
]
Insecure = Annotated[bool, Option("--insecure", help="Accept an untrusted certificate.")]
Timeout = Annotated[
    float, Option(metavar="SECONDS", min=1, max=3600, help="How long a page may take to load.")
]
MaxPages = Annotated[int | None, Option(metavar="N", min=1, help="Review only the first N pages.")]
FailOn = Annotated[
    Threshold, Option(case_sensitive=False, help="Fail on a violation of this priority or higher.")
]


def review_options(context: Context) -> Options:
    """Gather the parameters that `review` and `tui` share."""
    from agentic_evals.model.plan import Options

    given: dict[str, Any] = {
        name: value for name, value in context.params.items() if value is not None
    }
    return Options.model_validate(given | {name: str(given[name]) for name in ("level", "fail_on")})
