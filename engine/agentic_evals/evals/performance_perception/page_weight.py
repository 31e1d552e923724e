"""Images that are larger than they need be, and files that hold up the first paint."""

from collections.abc import Iterator

from agentic_evals.browser.probes.loading import LOADING, Image
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.performance_perception.vitals import is_development_build
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.stable import stable_url
from agentic_evals.model.urls import without_origin

OVERSIZED = Rule(
    id="image-oversized",
    title="Images are much larger than they are shown",
    why="People on slow or metered connections wait and pay for pixels that they never see.",
    severity="moderate",
    test="An image of more than 50 kB is over three times as wide as it is shown, or any is above "
    "1 MB. Always advice.",
)
UNSIZED = Rule(
    id="image-unsized",
    title="No room is kept for images",
    why="On a slow connection, what is below them jumps when they arrive.",
    severity="minor",
    test="An image of more than 100 px in height has no height or aspect ratio. Always advice.",
)
BLOCKING = Rule(
    id="render-blocking",
    title="Files hold up the first paint",
    why="People look at a blank page until the file has arrived.",
    severity="minor",
    test="A script of more than 20 kB in the head, or a style sheet of more than 200 kB, blocks "
    "rendering. Development builds are exempt. Always advice.",
)

_KB = 1000
_MAX_DENSITY = 3
_TALLEST_UNSIZED = 100
_LARGEST_BLOCKING = {"script": 20 * _KB, "link": 200 * _KB}


@measured(
    agent="performance-perception",
    needs=[LOADING],
    rules=[OVERSIZED, UNSIZED, BLOCKING],
    depth=Depth.FULL,
    viewports="widest",
    _in_states=False,
)
def page_weight(view: View) -> Iterator[Observation]:
    """Oversized and unsized images, and files that block rendering."""
    loading = view[LOADING]
    by_width = sorted(loading.images, key=lambda image: image.element.box.width)
    widest = {image.url: image for image in by_width}
    for image in loading.images:
        if widest[image.url] is image:
            yield from _oversized(image)
        is_inline = image.url.startswith("data:")
        if not (image.has_room_kept or is_inline) and image.element.box.height > _TALLEST_UNSIZED:
            yield Observation(
                rule=UNSIZED,
                element=image.element,
                verdict="advice",
                detail=f"It takes {image.element.box.height:.0f} px once loaded, and none before.",
                fix=f"Give {image.element.label} width and height attributes.",
            )
    for file in () if is_development_build(loading) else loading.files:
        if file.blocks and file.bytes > _LARGEST_BLOCKING.get(file.kind, file.bytes):
            name = without_origin(file.url, view.url)
            yield Observation(
                rule=BLOCKING,
                subject=stable_url(file.url, view.url),
                verdict="advice",
                detail=f"Nothing is painted until the {file.bytes // _KB:,} kB of {name} are "
                "there.",
                fix=f"Load {name} with defer."
                if file.kind == "script"
                else f"Remove unused rules from {name}, and serve it compressed.",
            )


def _oversized(image: Image) -> Iterator[Observation]:
    shown = round(image.element.box.width)
    is_too_wide = image.width > shown * _MAX_DENSITY and ".svg" not in image.url
    if shown and image.bytes > (50 * _KB if is_too_wide else 1000 * _KB):
        yield Observation(
            rule=OVERSIZED,
            element=image.element,
            verdict="advice",
            detail=f"It is {image.width:,} px wide and {image.bytes // _KB:,} kB, and is shown at "
            f"{shown:,} px.",
            fix=f"Serve {image.element.label} as WebP or AVIF, at most {shown * 2:,} px wide.",
        )
