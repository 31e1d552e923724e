"""Text that looks like a heading and is not one, and headings that are something else."""

import re
from collections.abc import Iterator

from agentic_evals.browser.probes.passages import PASSAGES, Passage
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.colour import alpha_of
from agentic_evals.model.dom import HEADINGS, Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.prose import is_code
from agentic_evals.model.semantics import closest, is_editable, is_heading
from agentic_evals.model.terms import Verdict
from agentic_evals.model.visibility import is_exposed

LOOKS_LIKE = Rule(
    id="heading-by-looks",
    title="Headings are only styled as such",
    why="People who skim a page by its headings with a screen reader never meet these.",
    severity="serious",
    wcag=("1.3.1",),
    test="A short line with no full stop stands directly above a paragraph, list or table, and is "
    "larger, or bold and in a block of its own. Subtitles, figures, and the text of controls, "
    "labels, captions and table cells are exempt, and so is the name of a dialog. "
    "A bold line that opens a box is advice.",
)
MISUSED = Rule(
    id="heading-misused",
    title="Headings are used for their looks",
    why="They clutter the outline by which people with a screen reader find their way.",
    severity="moderate",
    wcag=("1.3.1",),
    test="A heading holds over 25 words, or several sentences of over 15 in all. One such "
    "sentence, a linked headline or only a figure is advice.",
)

_HAS_OWN_MEANING = HEADINGS | {
    *("heading", "a", "button", "label", "legend", "summary", "caption", "figcaption", "th", "td"),
    *("dt", "dd", "nav", "blockquote", "address", "alert", "status", "tab", "hgroup", "footer"),
    *("columnheader", "rowheader", "cell", "img", "option", "menuitem", "term", "time"),
}
_ONLY_A_FIGURE = re.compile(r"[\W\d]*\d[\W\d]*[kKmM]?")
_SENTENCE_END = re.compile(r"[a-z)][.!](\s|$)")
_BOLD = 600
_BANNER_HEIGHT = 80


@measured(
    agent="accessibility",
    needs=[PASSAGES],
    rules=[LOOKS_LIKE, MISUSED],
    depth=Depth.FULL,
    viewports="widest",
)
def headings(view: View) -> Iterator[Observation]:
    """Headings that only look like it, or that are misused."""
    passages = view[PASSAGES].all
    for index, passage in enumerate(passages):
        if not is_exposed(passage.element) or is_editable(passage.element):
            continue
        if heading := _heading_of(passage):
            yield from _misused(heading, passage)
        elif index + 1 < len(passages) and _reads_as_title(passage):
            yield from _by_looks(
                passage, passages[index - 1] if index else None, passages[index + 1]
            )


def _heading_of(passage: Passage) -> Element | None:
    return next(filter(is_heading, (passage.element, *passage.element.ancestors())), None)


def _misused(heading: Element, passage: Passage) -> Iterator[Observation]:
    words = len(passage.words)
    fix = f"Make {heading.label} a <p>, and keep its look with CSS."
    sentences = len(_SENTENCE_END.findall(passage.text))
    is_prose = words > 25 or (words > 15 and sentences)
    # The button of an accordion may hold a summary beside its title.
    if is_prose and not closest(passage.element, {"button"}):
        detail = f"It holds {words} words of running text; a heading names what follows it."
        may_be_headline = closest(passage.element, {"a"}) or (words <= 25 and sentences == 1)
        verdict: Verdict = "advice" if may_be_headline else "violation"
        yield Observation(rule=MISUSED, element=heading, verdict=verdict, detail=detail, fix=fix)
    elif _ONLY_A_FIGURE.fullmatch(heading.text) and not re.fullmatch(r"[\d./-]{4,}", heading.text):
        detail = f'It holds only "{heading.text}"; a heading names what follows it.'
        yield Observation(rule=MISUSED, element=heading, verdict="advice", detail=detail, fix=fix)


def _reads_as_title(passage: Passage) -> bool:
    text = passage.text
    is_short = passage.lines <= 2 and len(text) <= 80 and "\n" not in text
    is_wordy = sum(map(str.isalpha, text)) >= max(3, len(text) * 0.55)
    is_plain = not (closest(passage.element, _HAS_OWN_MEANING) or is_code(passage.element))
    dialog = closest(passage.element, {"dialog", "alertdialog"})
    is_plain = is_plain and not (dialog and dialog.name == text)
    is_plain = is_plain and passage.element.style.get("cursor") != "pointer"
    return is_short and is_wordy and is_plain and not text.endswith((".", ",", ";", "!", "…"))


def _by_looks(title: Passage, before: Passage | None, after: Passage) -> Iterator[Observation]:
    is_subtitle = before and _heading_of(before) and _is_just_above(before, title, 1.5)
    is_bolder = title.weight >= _BOLD > after.weight
    if is_subtitle and not is_bolder:
        return
    opens_group = closest(after.element, {"ul", "ol", "dl", "table"}) not in (
        None,
        *title.element.ancestors(),
    )
    is_prose = len(after.words) >= 8
    if _heading_of(after) or not (_is_just_above(title, after, 3.5) and (is_prose or opens_group)):
        return
    is_larger = title.size >= after.size * (1.1 if is_bolder or title.weight >= _BOLD else 1.3)
    around = list(after.block.ancestors())
    is_own_block = title.block is not after.block and title.block.parent in around
    if not (is_larger or (is_bolder and is_own_block and title.size >= after.size * 0.9)):
        return
    # A bold line may be a writer's name or the label of a note, which open a box or an item.
    box = title.block.parent
    is_plainly_larger = title.size >= after.size * 1.2
    if closest(title.element, {"li"}) and not is_plainly_larger:
        return
    opens_box = box and box.children[0] is title.block and _is_set_apart(box)
    is_doubtful = not is_plainly_larger and (opens_box or title.text.endswith(":"))
    yield Observation(
        rule=LOOKS_LIKE,
        element=title.element,
        verdict="advice" if is_doubtful or _is_site_name(title, before) else "violation",
        detail=f"It is {title.size:g} px at weight {title.weight:g}, above text of {after.size:g} "
        f"px at {after.weight:g}, and has no heading role.",
        fix=f"Make {title.element.label} a heading of the level that fits the outline.",
    )


def _is_just_above(upper: Passage, lower: Passage, lines: float) -> bool:
    gap = lower.box.y - upper.box.bottom
    is_near = -4 <= gap <= lines * max(upper.size, lower.size)
    return is_near and upper.block.box.shares_column(lower.block.box)


def _is_set_apart(element: Element) -> bool:
    has_ground = alpha_of(element.style.get("background-color", "")) > 0
    return has_ground and element.tag not in ("body", "main")


def _is_site_name(passage: Passage, before: Passage | None) -> bool:
    """It is in the banner, or on a page with no landmarks it is among the first lines."""
    is_at_top = passage.box.y < _BANNER_HEIGHT and not (before and _heading_of(before))
    if is_at_top and not closest(passage.element, {"main", "article", "section", "dialog"}):
        return True
    banner = closest(passage.element, {"header", "banner"})
    is_stated = banner and banner.attributes.get("role") == "banner"
    return bool(is_stated or (banner and not closest(banner, {"main", "article", "section"})))
