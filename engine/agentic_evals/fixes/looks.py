"""What fixes do to a page's looks: each fault before and after, and what else has changed."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from agentic_evals.fixes.patched_review import PatchedReview
from agentic_evals.model.appearance import Look
from agentic_evals.model.evidence import Screenshot
from agentic_evals.model.findings import Finding
from agentic_evals.model.terms import Box
from agentic_evals.model.text import count
from agentic_evals.project.files import write_atomically

_MARGIN = 12
_LARGEST_PICTURE = (900, 400)
_MAX_CHANGES = 8
_ROUNDING = 2


def pictures(
    finding: Finding, before: PatchedReview, after: PatchedReview, folder: Path
) -> tuple[str, ...]:
    """Save a place as it was and as it is, if that differs. Gives the paths in the folder."""
    for place in finding.places:
        if not (place.area and place.url in after.results):
            continue
        states = (place.state, after.results[place.url].state_of(place))
        views = [
            review.appearances.get(place.url, {}).get((place.viewport, state))
            for review, state in zip((before, after), states, strict=True)
        ]
        crops = [_crop(view.screenshot, place.area) for view in views if view and view.screenshot]
        if len({*filter(None, crops)}) == 2:
            names = tuple(f"fixes/{finding.id}-{when}.png" for when in ("before", "after"))
            for name, png in zip(names, crops, strict=True):
                write_atomically(folder / name, png)
            return names
    return ()


def side_effects(
    findings: Sequence[Finding], before: PatchedReview, after: PatchedReview
) -> list[str]:
    """A sentence for each way in which elements look different that no finding was about."""
    meant = {place.traits.looks for f in findings for place in f.places if place.traits}
    changed: dict[str, dict[str, str]] = defaultdict(dict)
    for url, views in after.appearances.items():
        for key, now in views.items():
            then = before.appearances.get(url, {}).get(key)
            for spot in now.looks.keys() & then.looks.keys() if then else ():
                assert then
                old, new = then.looks[spot], now.looks[spot]
                for change in _changes(old, new) if old.kind not in meant else ():
                    changed[change].setdefault(old.kind, f"{old.label} on {url}")
    sentences = []
    for change, elements in sorted(changed.items(), key=lambda item: (-len(item[1]), item[0])):
        first, more = min(elements.values()), len(elements) - 1
        others = f", and {count(more, 'other element')}" if more else ""
        sentences.append(f"{change}: {first}{others}.")
    rest = len(sentences) - _MAX_CHANGES
    return sentences[:_MAX_CHANGES] + ([f"And {count(rest, 'more change')}."] if rest > 0 else [])


def _changes(old: Look, new: Look) -> Iterator[str]:
    for name in ("text", "background", "border"):
        if (was := getattr(old, name)) != (now := getattr(new, name)):
            yield f"{name.capitalize()} from {was or 'none'} to {now or 'none'}"
    if (
        old.size
        and new.size
        and max(abs(a - b) for a, b in zip(old.size, new.size, strict=True)) > _ROUNDING
    ):
        yield "Another size"


def _crop(screenshot: Screenshot, area: Box) -> bytes:
    from PIL import Image

    with Image.open(io.BytesIO(screenshot.png)) as image:
        left = max(0, round(area.x - screenshot.area.x) - _MARGIN)
        top = max(0, round(area.y - screenshot.area.y) - _MARGIN)
        right = min(image.width, left + min(_LARGEST_PICTURE[0], round(area.width) + 2 * _MARGIN))
        bottom = min(image.height, top + min(_LARGEST_PICTURE[1], round(area.height) + 2 * _MARGIN))
        if right <= left or bottom <= top:
            return b""
        image.crop((left, top, right, bottom)).save(png := io.BytesIO(), "png")
    return png.getvalue()
