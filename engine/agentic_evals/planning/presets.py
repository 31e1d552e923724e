"""The presets, which make teams of the agents."""

from dataclasses import dataclass

from agentic_evals.evals.api import Depth
from agentic_evals.model.terms import AGENTS, Viewport

DESKTOP = Viewport(1280, 800)
TABLET = Viewport(768, 1024)
PHONE = Viewport(390, 844)


@dataclass(frozen=True)
class Preset:
    id: str
    summary: str
    agents: tuple[str, ...]
    viewports: tuple[Viewport, ...]
    depth: Depth
    rounds: int
    wcag_only: bool = False

    @property
    def steps(self) -> int:
        """How many steps deep it looks for states, if some of its evals do."""
        return 3 if self.depth == Depth.DEEP else 1


_THREE = (DESKTOP, TABLET, PHONE)

DEFAULT_PRESET = "full-review"
PRESETS = {
    preset.id: preset
    for preset in (
        Preset("quick-scan", "the page at rest", AGENTS[:3], (DESKTOP, PHONE), Depth.QUICK, 1),
        Preset("full-review", "also keyboard, zoom and dialogs", AGENTS[:6], _THREE, Depth.FULL, 2),
        Preset("deep-dive", "also forms and bad data", AGENTS, _THREE, Depth.DEEP, 3),
        Preset(
            "a11y-focus",
            "every eval that cites WCAG",
            ("accessibility", "responsive-design", "visual-design", "content-copy"),
            _THREE,
            Depth.DEEP,
            rounds=2,
            wcag_only=True,
        ),
    )
}
