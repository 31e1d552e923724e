"""English that is hard to read, or that only makes sense to someone who sees the page."""

import re
from collections.abc import Iterator, Sequence

from agentic_evals.browser.probes.passages import PASSAGES, Passage
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.colour import from_css, hue_name
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Note, Observation, Rule
from agentic_evals.model.prose import is_filler
from agentic_evals.model.semantics import is_control
from agentic_evals.model.words import phrases

SENSORY = Rule(
    id="sensory-instruction",
    title="Instructions rely on shape, colour or position",
    why="People who cannot see the page, or see it rearranged, cannot tell which control is meant.",
    severity="moderate",
    wcag=("1.3.3",),
    test='An English sentence says to use "the round button" or "the link on the right", and gives '
    "no name for it.",
)
COLOUR_KEY = Rule(
    id="colour-as-key",
    title="Text gives a colour as the only sign",
    why="People who are colour-blind, or use a screen reader, cannot tell which items are meant.",
    severity="serious",
    wcag=("1.4.1",),
    test='An English sentence says that items are "shown in red" or the like, and names no other '
    "sign. It is a violation if plain text of that hue is on the page, and otherwise unsure.",
)
HARD = Rule(
    id="reading-level",
    title="Passages are hard to read",
    why="People with reading difficulties give up, and everyone else takes longer.",
    severity="minor",
    effort="medium",
    wcag=("3.1.5",),
    test="An English passage of 50 words or more has a Flesch-Kincaid grade of 16 or above, or of "
    "10 at level AAA. Always advice, and for the five hardest passages of a page.",
)

_FEWEST_WORDS = 50
_MAX_REPORTED = 5


@measured(
    agent="content-copy",
    needs=[PASSAGES],
    rules=[SENSORY, COLOUR_KEY, HARD],
    depth=Depth.FULL,
    viewports="widest",
)
def wording(view: View) -> Iterator[Observation | Note]:
    """Instructions that need sight, and passages that are hard to read."""
    grades = {}
    for passage in view[PASSAGES].all:
        sentences = re.split(r"(?<=[.!?:;])\s+", _english(passage))
        for sentence in sentences:
            yield from _needs_sight(passage, sentence, view[PASSAGES].all)
        words = re.findall(r"[A-Za-z][A-Za-z'’]*", " ".join(sentences))
        if len(words) >= _FEWEST_WORDS and sentences[-1].endswith("."):
            syllables = sum(map(_syllables, words))
            grade = 0.39 * len(words) / len(sentences) + 11.8 * syllables / len(words) - 15.59
            grades[passage] = (grade, len(words) / len(sentences))
    limit = 10 if view.level == "AAA" else 16
    for rank, passage in enumerate(sorted(grades, key=grades.__getitem__, reverse=True)):
        grade, length = grades[passage]
        if grade >= limit and rank >= _MAX_REPORTED:
            text = f"Only the {_MAX_REPORTED} hardest passages are listed."
            yield Note(text, untried=passage.element)
        elif grade >= limit:
            yield Observation(
                rule=HARD,
                element=passage.element,
                verdict="advice",
                detail=f"Its Flesch-Kincaid grade is {grade:.0f}, with {length:.0f} words to a "
                "sentence; most readers need 9 or less.",
                fix=f"Split the sentences of {passage.element.label}, and use shorter words.",
            )


def _english(passage: Passage) -> str:
    pieces = [
        text
        for declarer, text in passage.prose
        if not declarer or declarer.attributes["lang"].lower().startswith("en")
    ]
    return "" if is_filler(passage.text) else " ".join(pieces)


def _needs_sight(passage: Passage, sentence: str, page: Sequence[Passage]) -> Iterator[Observation]:
    element = passage.element
    found = phrases("sensory_instruction", element).search(sentence)
    if found and not phrases("names_control", element).search(sentence[found.start() :]):
        yield Observation(
            rule=SENSORY,
            element=element,
            detail=f'It says "{found[0]}", and does not say what that is called.',
            fix=f"Name the control by its label in {element.label}.",
        )
    elif (found := phrases("colour_key", element).search(sentence)) and not phrases(
        "sign_besides_colour", element
    ).search(sentence):
        hue = "".join(filter(None, found.groups())).lower()
        marked = [other for other in page if other is not passage and _has_hue(other.element, hue)]
        if not marked and not found[1]:
            # "Green beans are in season" gives no key.
            return
        is_only_sign = marked and not any(
            other.element.children
            or phrases("marked_besides_colour", other.element).search(other.text)
            for other in marked
        )
        yield Observation(
            rule=COLOUR_KEY,
            element=element,
            verdict="violation" if is_only_sign else "unsure",
            detail=f'It says "{found[0]}", and names no other sign.',
            fix=f"Mark the items with a word or an icon too, and say so in {element.label}.",
        )


def _has_hue(element: Element, hue: str) -> bool:
    grounds = [
        part.style.get("background-color", "") for part in (element, element.parent or element)
    ]
    colours = map(from_css, (element.style.get("color", ""), *grounds))
    return not is_control(element) and any(colour and hue_name(colour) == hue for colour in colours)


def _syllables(word: str) -> int:
    """By its groups of vowels, less a silent ending."""
    spoken = re.sub(
        r"(?<=[^aeiouyl])e$|(?<=[^aeiouytd])ed$|(?<=[^aeiouylcgsx])es$", "", word.lower()
    )
    return max(1, len(re.findall("[aeiouy]+", spoken)))
