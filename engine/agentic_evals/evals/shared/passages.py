"""What the evals that read a page's text share."""

import re

from agentic_evals.browser.probes.passages import Generated

_ICON_FONT = re.compile("icon|symbols|awesome|glyph", re.IGNORECASE)


def is_worded(generated: Generated) -> bool:
    is_icon = _ICON_FONT.search(generated.element.style.get("font-family", ""))
    return bool(re.search(r"[^\W\d_]{3}", generated.text)) and not is_icon
