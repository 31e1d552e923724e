"""UI review in a real browser. These names are what a plugin imports; every other is private."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from agentic_evals.browser.probes.dom import DOM
    from agentic_evals.browser.probes.own_script import script
    from agentic_evals.evals.api import Depth, View, measured, measured_files
    from agentic_evals.evals.files import Files
    from agentic_evals.model.dom import Element
    from agentic_evals.model.observations import Note, Observation, Rule

__all__ = [
    "DOM",
    "Depth",
    "Element",
    "Files",
    "Note",
    "Observation",
    "Rule",
    "View",
    "measured",
    "measured_files",
    "script",
]

_HOMES = ("browser.probes.own_script", "evals.api")


def __getattr__(name: str) -> Any:
    """Imported on demand, which keeps --help fast."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"{__name__}.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"{__name__} has no {name}. It has {', '.join(__all__)}.")
