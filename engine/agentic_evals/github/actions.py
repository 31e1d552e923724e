"""What GitHub Actions tells a job, and the summary that a job can leave."""

import os
import re
from contextlib import suppress
from pathlib import Path

from pydantic import AliasPath, BaseModel, Field, ValidationError

from agentic_evals.model.errors import Problem


class Event(BaseModel):
    """What set the job off."""

    pull_request: int | None = Field(None, validation_alias=AliasPath("pull_request", "number"))
    head: str = Field("", validation_alias=AliasPath("pull_request", "head", "sha"))
    is_private: bool = Field(False, validation_alias=AliasPath("repository", "private"))


def event() -> Event:
    found = Event.model_validate({})
    with suppress(KeyError, OSError, ValidationError):
        found = Event.model_validate_json(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if named := re.fullmatch(r"refs/pull/(\d+)/\w+", os.environ.get("GITHUB_REF", "")):
        found.pull_request = found.pull_request or int(named[1])
    return found


def repository() -> str | None:
    return os.environ.get("GITHUB_REPOSITORY") or None


def run_url() -> str | None:
    parts = [os.environ.get(f"GITHUB_{name}") for name in ("SERVER_URL", "REPOSITORY", "RUN_ID")]
    return "{}/{}/actions/runs/{}".format(*parts) if all(parts) else None


def has_summary() -> bool:
    return bool(os.environ.get("GITHUB_STEP_SUMMARY"))


def write_summary(text: str) -> None:
    try:
        with Path(os.environ["GITHUB_STEP_SUMMARY"]).open("a", encoding="utf-8") as summary:
            summary.write(text + "\n")
    except OSError as error:
        raise Problem(f"The job summary could not be written: {error.strerror}.") from None
