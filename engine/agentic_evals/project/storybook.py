"""Reading a Storybook's index of its stories."""

from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from agentic_evals.model.errors import BadInput
from agentic_evals.model.stories import INDEXES, Story


class _Entry(BaseModel):
    title: str = Field(validation_alias=AliasChoices("title", "kind"))
    name: str
    type: str = "story"
    subtype: str = "story"
    component: str = Field("", validation_alias=AliasChoices("componentPath", "importPath"))


class _Index(BaseModel):
    v: int
    entries: dict[str, _Entry] = Field(validation_alias=AliasChoices("entries", "stories"))


def stories_in(index: bytes, source: str) -> dict[str, Story] | None:
    """By their ids. None if it is no such index."""
    try:
        entries = _Index.model_validate_json(index).entries
    except ValidationError:
        return None
    stories = {
        story_id: Story(title=e.title, name=e.name, component=e.component.removeprefix("./"))
        for story_id, e in entries.items()
        if e.type == e.subtype == "story"
    }
    if not stories:
        raise BadInput(f"The Storybook {source} has no story.", "Check `stories` in its main.js.")
    return stories


def stories_of(folder: Path, source: str) -> dict[str, Story] | None:
    """None unless the folder is a built Storybook."""
    indexes = (folder / name for name in INDEXES if (folder / "iframe.html").is_file())
    index = next((path for path in indexes if path.is_file()), None)
    if not index:
        return None
    if not (stories := stories_in(index.read_bytes(), source)) and (folder / "sb-manager").is_dir():
        raise BadInput(f"{index} is not a Storybook's index.", "Run storybook build again.")
    return stories
