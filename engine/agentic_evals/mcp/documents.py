"""The server's resources and prompts."""

from collections.abc import Iterator
from contextlib import contextmanager

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError

from agentic_evals.mcp.catalogue_tools import evals_listed
from agentic_evals.mcp.context import ServerContext
from agentic_evals.mcp.replies import as_json, in_pieces
from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.text import suggest
from agentic_evals.project.library import Library
from agentic_evals.services.reports import render
from agentic_evals.services.texts import rubric_text

_MARKDOWN = "text/markdown"
_REVIEW = (
    "Review {url} with agentic-evals. Call wizard_start with that url and the preset {preset}, and "
    "follow each reply's `next`. If you are asked to judge, look at the screenshots, and report "
    "only faults that you can point to. Then tell me what was found, the most urgent first, and "
    "anything that was not reviewed. Ask me before you spend money, create issues or change code."
)
_CREATE_EVAL = (
    "Help me add an eval to this project with agentic-evals. {idea}Call scan_project and "
    "list_evals first, in case it exists. Then interview me, one question at a time: what should "
    "be checked; an example that passes and one that fails; whether a command, a CSS selector or a "
    "pattern can decide it, or it takes judgement; how bad a failure is; what to leave alone. "
    "Sum it up, and once I agree, call scaffold_deterministic_eval for what code can decide, or "
    "scaffold_non_deterministic_eval with weighted criteria that have names and numbers in them. "
    "If it needs trust, ask me to grant that: never run the trust command yourself. Last, run it "
    "on a page that I name, and show me what it finds."
)


def add_documents(server: MCPServer, context: ServerContext) -> None:
    @server.resource("agentic-evals://evals", name="evals", mime_type="application/json")
    def evals() -> str:
        """The catalogue of evals."""
        with _explained():
            return as_json(evals_listed(context.project()))

    @server.resource("agentic-evals://report/latest", name="latest-report", mime_type=_MARKDOWN)
    def latest_report() -> str:
        """The latest run's report, after triage."""
        with _explained():
            return _first_piece(
                "".join(render(context.reviewed(None), "markdown")), "list_findings has the rest."
            )

    @server.resource("agentic-evals://rubrics/{rubric_id}", name="rubric", mime_type=_MARKDOWN)
    def rubric(rubric_id: str) -> str:
        """A rubric as a judge reads it."""
        with _explained():
            rubrics = Library(context.project().folder).rubrics
            if rubric_id not in rubrics:
                raise BadInput(f"There is no rubric {rubric_id}.", suggest(rubric_id, rubrics))
            return _first_piece(rubric_text(rubrics[rubric_id].rubric), "Its file has the rest.")

    @server.resource("agentic-evals://knowledge/{+name}", name="knowledge", mime_type=_MARKDOWN)
    def knowledge(name: str) -> str:
        """What judges know, by a name such as principles/gestalt."""
        with _explained():
            documents = Library(context.project().folder).knowledge
            if name not in documents:
                raise BadInput(f"There is no knowledge {name}.", suggest(name, documents))
            return _first_piece(documents[name].text, "Its file has the rest.")

    @server.prompt("quick-review")
    def quick_review(url: str) -> str:
        """A quick review of a page at rest: accessibility, layout and loading."""
        return _REVIEW.format(url=url, preset="quick-scan")

    @server.prompt("full-review")
    def full_review(url: str) -> str:
        """A full review: also the keyboard, zoom, visual design, wording and usability."""
        return _REVIEW.format(url=url, preset="full-review")

    @server.prompt("create-eval")
    def create_eval(idea: str = "") -> str:
        """An interview that ends with a new eval in the project."""
        return _CREATE_EVAL.format(idea=f"My idea: {idea}\n\n" if idea else "")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        raise ResourceError(str(problem)) from None


def _first_piece(text: str, where_else: str) -> str:
    first = "\n".join(next(in_pieces(text.split("\n"))))
    return text if first == text else f"{first}\n\n[Cut here. {where_else}]"
