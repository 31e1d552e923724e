"""What the evals that read a page's text share."""

import re
from collections.abc import Iterator

from agentic_evals.browser.probes.passages import MOST_PASSAGES, Generated, Passages
from agentic_evals.model.observations import Note

_ICON_FONT = re.compile("icon|symbols|awesome|glyph", re.IGNORECASE)


def is_worded(generated: Generated) -> bool:
    is_icon = _ICON_FONT.search(generated.element.style.get("font-family", ""))
    return bool(re.search(r"[^\W\d_]{3}", generated.text)) and not is_icon


def limit_of(passages: Passages) -> Iterator[Note]:
    if passages.sampled:
        yield Note(f"Only the first {MOST_PASSAGES:,} passages of text were read.", sampled=True)
