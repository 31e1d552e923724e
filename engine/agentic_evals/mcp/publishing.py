"""Previews and outcomes of issues and plans of work, as replies."""

from collections.abc import Sequence

from pydantic import BaseModel

from agentic_evals.mcp.errors import Refusal
from agentic_evals.model.session import Outcome
from agentic_evals.services import issues
from agentic_evals.services.issues import RESULTS, Preview
from agentic_evals.services.wizard import Wizard

_ASK = "Ask the user whether all of it may be public. Only if so, confirm with `public`."


class Item(BaseModel):
    finding_id: str | None = None
    title: str
    result: str
    link: str | None = None
    note: str | None = None


def previewed(preview: Preview) -> list[Item]:
    return [
        Item(
            finding_id=item.draft.finding_id,
            title=item.draft.title,
            result=_fate(item),
            link=item.existing.url if item.existing else None,
            note=item.need.note or None,
        )
        for item in preview.items
    ]


def _fate(item: issues.Item) -> str:
    if item.will_be_made:
        return f"will be {RESULTS[item.need.verb]}"
    return "dropped" if item.dropped else "skipped"


def made(outcomes: Sequence[Outcome]) -> list[Item]:
    return [Item(**outcome.model_dump() | {"note": outcome.note or None}) for outcome in outcomes]


def repository(wizard: Wizard, named: str | None) -> str:
    if found := named or wizard.issues.usual_destination("issues"):
        return found
    raise Refusal(
        "no_repository",
        "ask_user",
        "No GitHub repository is known for this run.",
        "Ask the user which, and pass it as repo.",
    )


def refuse_if_blocked(preview: Preview) -> None:
    if obstacle := preview.obstacle:
        raise Refusal("github", "ask_user", obstacle.message, obstacle.remedy)


def clear(wizard: Wizard, preview: Preview, public: bool) -> None:
    """Raises whatever keeps a preview from being sent."""
    refuse_if_blocked(preview)
    clear_exposure(wizard, preview.exposure, preview.destination, public)


def clear_exposure(wizard: Wizard, exposure: str, repository: str, public: bool) -> None:
    if exposure:
        if not public:
            raise Refusal("github", "ask_user", exposure, _ASK)
        wizard.agree_to_publish(repository)


def warning(exposure: str) -> str:
    return f"{exposure} {_ASK}" if exposure else ""


def advice_on(preview: Preview) -> str:
    advice = "Nothing is created yet. Show the user this, and confirm only if they agree."
    return f"{advice} {warning(preview.exposure)}".strip()
