"""Type that is hard to read, and a type scale that has run away."""

from collections import Counter
from collections.abc import Iterator

from agentic_evals.browser.probes.passages import PASSAGES, Passage
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import HEADINGS
from agentic_evals.model.observations import Note, Observation, Rule
from agentic_evals.model.prose import is_code
from agentic_evals.model.semantics import closest

TINY = Rule(
    id="text-tiny",
    title="Text is very small",
    why="Many people must zoom in or lean closer to read it, and some will not notice it.",
    severity="moderate",
    test="Words are below 10 px, or a sentence is below 12 px. Always advice.",
)
HARD = Rule(
    id="type-hard-to-read",
    title="Running text is set in a way that is hard to read",
    why="People with dyslexia or low vision lose their place between one line and the next.",
    severity="minor",
    wcag=("1.4.8",),
    test="A passage of 20 words and several lines is justified, in capitals, in italics, thinner "
    "than weight 300, has a line height below 1.15, or has over 120 characters to a line (80 at "
    "level AAA). Always advice, and for three passages of each kind on a page.",
)
SCALE = Rule(
    id="type-scale",
    title="The page uses many sizes of type",
    why="Sizes that barely differ blur the hierarchy, and each is one more to maintain.",
    severity="minor",
    effort="medium",
    test="Text comes in more than 10 sizes, to the nearest half pixel. Always advice.",
)

_RUNNING_WORDS = 20
_MAX_SIZES = 10
_MAX_OF_A_KIND = 3


@measured(
    agent="visual-design",
    needs=[PASSAGES],
    rules=[TINY, HARD, SCALE],
    depth=Depth.FULL,
    viewports="widest",
)
def typography(view: View) -> Iterator[Observation | Note]:
    """Tiny, cramped or overlong lines of text, and too many sizes."""
    passages = [other for other in view[PASSAGES].all if not is_code(other.element)]
    reported: Counter[str] = Counter()
    for passage in passages:
        yield from _tiny(passage)
        for title, detail, change in _strains(passage, 80 if view.level == "AAA" else 120):
            reported[title] += 1
            if reported[title] > _MAX_OF_A_KIND:
                text = f"Only {_MAX_OF_A_KIND} passages are listed for each strain on reading."
                yield Note(text, untried=passage.element)
            else:
                yield Observation(
                    rule=HARD,
                    element=passage.element,
                    verdict="advice",
                    cause=title.lower(),
                    title=title,
                    detail=detail,
                    fix=f"Give {passage.block.label} {change}.",
                )
    sizes = sorted({round(other.element.pixels("font-size") * 2) / 2 for other in passages})
    if len(sizes) > _MAX_SIZES:
        yield Observation(
            rule=SCALE,
            verdict="advice",
            subject="the type scale",
            detail=f"It has {len(sizes)} sizes: {', '.join(f'{size:g}' for size in sizes)} px. "
            f"A scale needs {_MAX_SIZES} at most.",
            fix="Choose a scale of six to eight sizes, and move each text to the nearest of them.",
        )


def _tiny(passage: Passage) -> Iterator[Observation]:
    size = passage.element.pixels("font-size")
    least = 12 if len(passage.words) >= 8 else 10
    if 1 < size < least and sum(map(str.isalpha, passage.text)) >= 4:
        yield Observation(
            rule=TINY,
            element=passage.element,
            verdict="advice",
            detail=f"It is {size:.3g} px; it needs 12 at the least.",
            fix=f"Give {passage.element.label} a font-size of 0.75rem or more.",
        )


def _strains(passage: Passage, longest_line: int) -> Iterator[tuple[str, str, str]]:
    words, text = len(passage.words), passage.text
    if words < _RUNNING_WORDS or passage.lines < 2 or closest(passage.element, HEADINGS):
        return
    if passage.is_justified:
        detail = "It is justified, which leaves uneven gaps between words."
        yield "Running text is justified", detail, "text-align: start"
    if passage.is_capitals or text.isupper():
        detail = f"All {words} words are in capitals, which hide the shapes of words."
        yield "Running text is in capitals", detail, "sentence case"
    if passage.is_italic and words >= _RUNNING_WORDS * 2:
        yield "Long passages are in italics", f"All {words} words slant.", "font-style: normal"
    if passage.weight < 300 and passage.size < 20:
        detail = f"Its weight is {passage.weight:g} at {passage.size:g} px; it needs 400."
        yield "Running text is very thin", detail, "font-weight: 400"
    leading = passage.block.pixels("line-height") / (passage.block.pixels("font-size") or 1)
    if 0 < leading < 1.15:
        detail = f"Its line height is {leading:.2g}; running text needs about 1.5."
        yield "Lines of text are cramped", detail, "line-height: 1.5"
    if "\n" not in text and (length := len(text) / passage.lines) > longest_line:
        detail = f"Its lines hold about {length:.0f} characters; 80 is the most that reads well."
        yield "Lines of text are very long", detail, "max-width: 70ch"
