"""The agents, and the presets that make teams of them."""

from dataclasses import dataclass

from agentic_evals.model.terms import Viewport

AGENTS = (
    "accessibility",
    "responsive-design",
    "performance-perception",
    "visual-design",
    "content-copy",
    "ux-heuristics",
    "information-architecture",
    "code-quality",
)

DESKTOP = Viewport(1280, 800)
TABLET = Viewport(768, 1024)
PHONE = Viewport(390, 844)


@dataclass(frozen=True)
class Preset:
    id: str
    summary: str
    agents: tuple[str, ...]
    viewports: tuple[Viewport, ...]
    wcag_only: bool = False


DEFAULT_PRESET = "full-review"
PRESETS = {
    preset.id: preset
    for preset in (
        Preset("quick-scan", "desktop and phone", AGENTS[:3], (DESKTOP, PHONE)),
        Preset("full-review", "desktop, tablet and phone", AGENTS[:6], (DESKTOP, TABLET, PHONE)),
        Preset("deep-dive", "every agent, three viewports", AGENTS, (DESKTOP, TABLET, PHONE)),
        Preset(
            "a11y-focus",
            "only the evals that cite WCAG",
            ("accessibility", "responsive-design", "visual-design", "content-copy"),
            (DESKTOP, TABLET, PHONE),
            wcag_only=True,
        ),
    )
}
