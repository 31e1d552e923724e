"""The parameters that several tools take, declared once."""

from typing import Annotated

from pydantic import Field

from agentic_evals.mcp.context import ServerContext
from agentic_evals.model.plan import Options
from agentic_evals.model.terms import Level, PresetId

Preset = Annotated[PresetId | None, Field(description="Default: the config's, or full-review")]
WcagLevel = Annotated[Level | None, Field(description="Default: the config's, or AA")]

NO_MODEL = {"model": None, "no_model": True}

TARGET = "A URL, or an HTML file or a folder in the project"
Url = Annotated[str, Field(min_length=1, max_length=2000, description=TARGET)]
UrlOrProject = Annotated[
    str | None,
    Field(max_length=2000, description=f"{TARGET}. Default: the project's targets, else its files"),
]
ProjectFolder = Annotated[
    str | None,
    Field(max_length=1000, description="Its folder. Default: the server's, or the last named"),
]
Goal = Annotated[str, Field(min_length=1, max_length=200)]
SessionId = Annotated[str, Field(max_length=40)]
LatestSession = Annotated[str | None, Field(max_length=40, description="Default: the latest run")]
Name = Annotated[str, Field(min_length=1, max_length=100)]
Names = Annotated[list[Name], Field(max_length=100)]
Repository = Annotated[
    str | None, Field(max_length=200, description="OWNER/NAME. Default: the git remote")
]
MaxPages = Annotated[int | None, Field(ge=1, le=10_000)]
Seconds = Annotated[float, Field(ge=1, le=600, description="Seconds for a page to load")]
BlockExternal = Annotated[bool, Field(description="Load nothing from other hosts")]
Crawl = Annotated[bool | None, Field(description="Follow its links")]
Since = Annotated[
    str | None, Field(max_length=200, description="A git ref: review only what changed since")
]
Confirm = Annotated[bool, Field(description="True once the user has agreed to the preview")]


def options_for(context: ServerContext, url: str | None, **given: object) -> Options:
    said = {name: value for name, value in given.items() if value is not None or name == "model"}
    return context.settings.model_copy(update={"targets": (url,) if url else (), **said})
