"""Every error as a tool reports it: what went wrong, who can fix it, and how."""

import re
import shlex
import sys
import traceback
from typing import Any, Literal

from pydantic import ValidationError

from agentic_evals.mcp.replies import Call, call, plain
from agentic_evals.model.errors import BadInput, Busy, NotReviewed, Problem, summarise
from agentic_evals.project.library import NoSuchRubric
from agentic_evals.project.root import Project

Category = Literal["retry", "fix_input", "ask_user"]

_KINDS: tuple[tuple[type[Problem], str, Category], ...] = (
    (BadInput, "bad_input", "fix_input"),
    (Busy, "busy", "retry"),
    (NotReviewed, "not_reviewed", "ask_user"),
    (Problem, "unavailable", "ask_user"),
)
_FLAGS = re.compile(r"--(max-pages|new-only|block-external|insecure|timeout|questions|key)\b")


class Refusal(Problem):
    """A problem that names its own code and category, and perhaps the call to make instead."""

    def __init__(
        self,
        code: str,
        category: Category,
        message: str,
        remedy: str,
        instead: Call | None = None,
        **fields: str,
    ) -> None:
        super().__init__(message, remedy)
        self.fields = {"error": code, "category": category, **fields}
        self.instead = instead


def ask_for_trust(project: Project) -> str:
    command = shlex.join(["agentic-evals", "trust", "--project", str(project.folder)])
    return (
        "The project's code is skipped until it is trusted, which only the user can grant. Ask the "
        f"user to read it and to run this themselves: {command}"
    )


def described(error: Exception) -> dict[str, Any]:
    if not isinstance(error, Problem):
        traceback.print_exception(error, file=sys.stderr)
        remedy = "What was saved is safe. The server's log has the details; please report them."
        error = Refusal("internal", "ask_user", summarise(error), remedy)
    if isinstance(error, NoSuchRubric):
        said, instead = (error.message, error.remedy), call("list_rubrics")
        error = Refusal("not_found", "fix_input", *said, instead, rubric_id=error.rubric_id)
    words = {
        "message": error.message,
        # The engine's remedies name the command's flags, which are parameters here.
        "remedy": _FLAGS.sub(lambda flag: flag[1].replace("-", "_"), error.remedy)
        or "Correct the call, and make it again.",
    }
    if isinstance(error, Refusal):
        return error.fields | words | ({"next": plain(error.instead)} if error.instead else {})
    code, category = next(kind[1:] for kind in _KINDS if isinstance(error, kind[0]))
    return {"error": code, "category": category} | words


def bad_arguments(error: ValidationError, schema: dict[str, Any]) -> BadInput:
    """The remedy lists what is taken by the object that holds the first fault."""
    faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
    holder, path = "The parameters", error.errors()[0]["loc"]
    for name in (step for step in path[:-1] if isinstance(step, str)):
        inner = schema["properties"].get(name, {})
        if "properties" in (inner := inner.get("items", inner)):
            holder, schema = f"The fields of {name}", inner
    known = ", ".join(schema["properties"]) or "none"
    return BadInput("; ".join(faults) + ".", f"{holder} are: {known}.")
