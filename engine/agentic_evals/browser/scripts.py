"""The JavaScript files that run in pages."""

import json
from functools import cache
from pathlib import Path

from agentic_evals.model.words import in_any_language

_PHRASES = "the phrases"
FIRST_SCRIPTS = (
    "js/core.js",
    _PHRASES,
    "js/panes.js",
    "js/visibility.js",
    "js/colours.js",
    "js/settle.js",
    "js/scrolling.js",
    "js/walls.js",
    "js/elements.js",
    "js/overlays.js",
)
"""Every document gets these."""
NAMES = ("axe-core/axe.min.js", "js/names.js")
"""An element is described with its role and name only once these are installed."""
_PHRASES_IN_PAGE = (
    "accepts",
    "asks_to_turn",
    "bot_challenge",
    "closes_dialog",
    "closes_wall",
    "controls_sound",
    "error_page",
    "names_theme",
    "not_found_page",
    "offers_time",
    "only_loading",
    "pauses_motion",
    "refuses",
    "search_field",
    "sends_form",
    "names_shortcuts",
    "changes_setting",
    "sign_in",
    "time_is_up",
    "transcript",
    "way_out_by_key",
)


@cache
def script(name: str) -> str:
    if name == _PHRASES:
        sources = {listed: json.dumps(in_any_language(listed)) for listed in _PHRASES_IN_PAGE}
        patterns = (f'{listed}: new RegExp({source}, "i")' for listed, source in sources.items())
        return f"ae.phrases = {{ {', '.join(patterns)} }}"
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
