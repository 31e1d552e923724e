"""How a server answered a linked address."""

from dataclasses import dataclass

from agentic_evals.model.routes import is_for_signing_in


@dataclass(frozen=True)
class Answer:
    status: int | None
    """None if nothing answered, or if the redirects never ended."""
    url: str
    title: str = ""
    heading: str = ""


def wants_login(answer: Answer) -> bool:
    return answer.status == 401 or is_for_signing_in(answer.url)
