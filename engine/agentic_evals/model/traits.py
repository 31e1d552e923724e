"""What is kept of a faulty element and of a view, so that one can be found again in the other.

A clue is a short digest of something about an element, so no text of the page is kept in it.
"""

from typing import Any

from pydantic import model_validator

from agentic_evals.model.stable import digest
from agentic_evals.model.terms import Plentiful

Counts = dict[str, int]
"""How many elements have each clue."""

_CLUE_LENGTH = 8


def clue(*parts: str) -> str:
    return digest(*parts)[:_CLUE_LENGTH]


class Traits(Plentiful):
    name: str = ""
    """Its id, name or test id, if a person chose that."""
    words: str = ""
    """What it says, and where it leads."""
    looks: str = ""
    """Equal for the elements that one piece of markup makes, whatever their data."""
    icon: str = ""
    edit: str = ""
    """In a component app, the line that makes the fault. It tells apart what looks the same."""
    spot: str = ""
    """Its position in the document."""
    alike: int = 0
    """How many elements had its looks."""
    row: str = ""
    """The kind of item that it lies in, if it is in a list, a table or a grid."""
    repeats: bool = False
    """It is itself one of several such items."""
    marks: Counts = {}
    """Any of these, in such numbers, shows that this very element is still there."""
    kin: Counts = {}
    """Any of these shows that what made it is still there, perhaps with other data."""
    at_least: Counts = {}
    at_most: Counts = {}
    """Its surroundings are still there, and nothing has taken its place, within these bounds."""
    of_data: bool = False
    """Only some rows had it, so other data would take it away."""
    control: str = ""
    """The looks of the control that must be tried to see the fault."""
    state: str = ""
    """The key of the state that shows it."""
    degree: float = 0
    """By what factor it misses its requirement, where that is measured exactly."""
    variant: str = ""
    """What tells faults apart that read alike, such as an error's code."""
    check: str = ""
    """The version of the plugin that saw it."""
    file: str = ""
    """For a place in a file, that file's content."""
    setup: str = ""
    """And the linter's config, with the comments in the file that turn rules off."""

    def is_in(self, inventory: Counts) -> bool:
        """A mark that many have says nothing once its rows are gone: others may have grown."""
        has_rows = not self.row or self.row in inventory
        return has_any(inventory, {name: n for name, n in self.marks.items() if has_rows or n == 1})

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, data: Any) -> Any:
        if not (isinstance(data, dict) and "counts" in data):
            return data
        marks = {name[:_CLUE_LENGTH]: n for name, n in data["counts"].items() if name != "tag"}
        return {"marks": marks or {clue(f"tag {data['tag']}"): data["counts"]["tag"]}}


def packed(counts: Counts) -> str:
    """A view's inventory as it is stored, which takes a tenth of a dictionary's room."""
    return " ".join(name if n == 1 else f"{name}{n}" for name, n in counts.items())


def unpacked(text: str) -> Counts:
    return {each[:_CLUE_LENGTH]: int(each[_CLUE_LENGTH:] or 1) for each in text.split()}


def has_any(inventory: Counts, wanted: Counts) -> bool:
    return any(inventory.get(name, 0) >= n for name, n in wanted.items())
