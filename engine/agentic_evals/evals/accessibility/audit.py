"""The questions of WCAG that code cannot decide, about a page and about its elements."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from urllib.parse import urljoin

from agentic_evals.browser.probes.audit import PICTURES, is_picture
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.asking_people import asking, listed, page_name, without_data
from agentic_evals.model.access import is_masked
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.fields import Field, fields_of
from agentic_evals.model.observations import Note, Observation
from agentic_evals.model.secrets import without_tokens
from agentic_evals.model.semantics import closest, is_control, is_heading
from agentic_evals.model.stable import stable_text, stable_url, without_numbers
from agentic_evals.model.text import shorten, some_of
from agentic_evals.model.urls import route_of, within_origin
from agentic_evals.model.visibility import is_exposed, is_seen

PICTURE_TEXT = asking(
    "audit-picture-text",
    "1.1.1",
    "serious",
    text="Does this text describe this picture, or say where it leads?",
    title="A picture's text does not describe it",
    why="People who cannot see the picture are told something else than the others are shown.",
    fix="Write what the picture shows, or where its link leads.",
)
DECORATION = asking(
    "audit-decoration",
    "1.1.1",
    "serious",
    text="Is this picture only decoration, or is all that it tells in the text beside it?",
    title="A picture that tells something has no text",
    why="People who cannot see the picture never learn what it tells.",
    fix="Give it a text alternative, and do not hide it from assistive technology.",
)
LABEL = asking(
    "audit-label",
    "2.4.6",
    "moderate",
    text="Does this label say what to enter or choose?",
    title="A label does not say what its field is for",
    why="People have to guess what to enter, above all those who hear only the label.",
    fix="Reword the label to name what the field takes.",
)
TRANSCRIPT = asking(
    "audit-transcript",
    "1.2.1",
    "serious",
    text="If it is only sound, or only silent film, is there a text that tells the same?",
    title="A recording has no alternative in text",
    why="People who cannot hear it, or cannot see it, miss all of it.",
    fix="Put a transcript or a description beside it.",
)
CAPTIONS = asking(
    "audit-captions",
    "1.2.2",
    "serious",
    text="If it is recorded and has sound, do its captions match what is heard?",
    title="A video's captions are missing or wrong",
    why="People who cannot hear it miss what is said.",
    fix="Add captions for all speech and for the sounds that matter.",
)
LIVE_CAPTIONS = asking(
    "audit-live-captions",
    "1.2.4",
    "serious",
    text="If it is live and has sound, does it have captions?",
    title="A live video has no captions",
    why="People who cannot hear it miss what is said.",
    fix="Caption the stream as it is sent.",
)
DESCRIPTION = asking(
    "audit-description",
    "1.2.3 1.2.5",
    "serious",
    text="If it is recorded and has sound, is all that it shows also spoken?",
    title="A video shows things that are never spoken",
    why="People who cannot see it miss what happens on screen.",
    fix="Add an audio description, or say those things in the narration.",
)
ERROR_HELP = asking(
    "audit-error-help",
    "3.3.3",
    "moderate",
    text="When this form refuses an entry, does it say how to correct it?",
    title="A form does not say how to correct an entry",
    why="People are told that something is wrong, and cannot work out what would be right.",
    fix="Say in each message what the field accepts.",
)
UNDO = asking(
    "audit-undo",
    "3.3.4",
    "serious",
    text="If anything here spends money, binds or deletes, can it first be checked, or undone?",
    title="An action commits people with no way to check or undo",
    why="One slip of the hand costs money or data.",
    fix="Add a step that shows what will happen, or a way to undo it.",
)
REPEATS = asking(
    "audit-repeats",
    "3.3.7",
    "moderate",
    text="Does this form avoid asking again for what an earlier step was given?",
    title="A form asks for the same thing twice",
    why="Typing and remembering are hard work for many people.",
    fix="Fill in the earlier value, or offer it as a choice.",
)
TITLE = asking(
    "audit-title",
    "2.4.2",
    "moderate",
    text="Does this title say what the page is about?",
    title="The title does not say what the page is about",
    why="People tell tabs apart by their titles, and screen readers say the title first.",
    fix="Begin the title with the page's own subject.",
)
HEADINGS = asking(
    "audit-headings",
    "2.4.6",
    "moderate",
    text="Does each of these headings say what comes under it?",
    title="A heading does not say what comes under it",
    why="People who skim or move by headings go to the wrong part.",
    fix="Reword the heading to name its section.",
)
SEQUENCE = asking(
    "audit-sequence",
    "1.3.2",
    "serious",
    text="Does the page make sense when it is read in this order?",
    title="The page is read in an order that makes no sense",
    why="Screen readers follow the order of the markup, not that of the screen.",
    fix="Put the markup in the order in which it is meant to be read.",
)
WORDS_IN_PICTURES = asking(
    "audit-words-in-pictures",
    "1.4.5",
    "moderate",
    text="Apart from logos and diagrams, are these pictures free of words that could be real text?",
    title="Words are shown as a picture",
    why="People cannot enlarge or recolour words that are a picture.",
    fix="Replace those words with text that is styled by CSS.",
)
_OF_ANY_PAGE = (
    UNDO,
    asking(
        "audit-senses",
        "1.3.3",
        "moderate",
        text="Can every instruction be followed without seeing a shape or a position, or hearing?",
        title="An instruction rests on a shape, a position or a sound",
        why='"The round button on the right" means nothing to people who cannot see it.',
        fix="Name the control by its label.",
    ),
    asking(
        "audit-colour",
        "1.4.1",
        "serious",
        text="Is everything that colour tells also told by words, a shape or a pattern?",
        title="Something is told by colour alone",
        why="People who cannot tell those colours apart miss it.",
        fix="Add a word, an icon or a pattern beside the colour.",
    ),
    asking(
        "audit-ways",
        "2.4.5",
        "moderate",
        text="Unless it is a step of a process, are there two ways to it, such as menu and search?",
        title="There is only one way to the page",
        why="People who find the menu hard to use have no other way.",
        fix="Add a search, a site map or links from related pages.",
    ),
    asking(
        "audit-gestures",
        "2.5.1",
        "serious",
        text="Does everything that takes a swipe or two fingers also work by a tap?",
        title="Something works only by a gesture",
        why="Many people can only point and click.",
        fix="Add buttons that do the same.",
    ),
    asking(
        "audit-motion",
        "2.5.4",
        "serious",
        text="If shaking or tilting does something, is there a control for it, and an off switch?",
        title="Something works only by moving the device",
        why="A device may be mounted on a wheelchair, or be held in a shaking hand.",
        fix="Add a control that does the same, and a setting that turns the motion off.",
    ),
    asking(
        "audit-same-navigation",
        "3.2.3",
        "moderate",
        text="Is its navigation in the same order as on the other pages?",
        title="The navigation's order differs between pages",
        why="People who magnify the screen or listen to it find things by their place.",
        fix="Keep the repeated links in one order.",
    ),
    asking(
        "audit-same-names",
        "3.2.4",
        "moderate",
        text="Is each control called what it is called on the other pages?",
        title="One function has different names on different pages",
        why="People have to learn the same control twice.",
        fix="Use one label and one icon for it everywhere.",
    ),
    asking(
        "audit-same-help",
        "3.2.6",
        "moderate",
        text="If it offers help or a contact, is that where the other pages have it?",
        title="Help is in a different place on this page",
        why="People who need help look where they found it last time.",
        fix="Put it in the same place on every page.",
    ),
)
_OF_FORMS = (ERROR_HELP, REPEATS)
_OF_VIDEOS = (CAPTIONS, LIVE_CAPTIONS, DESCRIPTION)
_ALL = (
    *(PICTURE_TEXT, DECORATION, LABEL, TRANSCRIPT, *_OF_VIDEOS, *_OF_FORMS),
    *(TITLE, HEADINGS, SEQUENCE, WORDS_IN_PICTURES, *_OF_ANY_PAGE),
)

MAX_OF_A_KIND = 40
_SMALLEST_ILLUSTRATION = 48
_WHOLES = frozenset({"p", "ul", "ol", "dl", "table", "nav", "label", "article", "figure"})
_MAY_PLAY = re.compile(r"autoplay|fullscreen|picture-in-picture|encrypted-media")


@measured(
    agent="accessibility",
    needs=[DOM, PICTURES],
    rules=[each.rule for each in _ALL],
    depth=Depth.FULL,
    viewports="ends",
    _asks_people=True,
)
def audit(view: View) -> Iterator[Observation | Note]:
    """Questions for a person, about pictures, labels, media, forms and the page."""
    dom, contents = view[DOM], view[PICTURES]
    fields = [field for field in fields_of(dom) if is_seen(field.element)]
    for kind in (
        _pictures(dom, contents, view.url),
        _labels(fields),
        _media(dom, view.url),
        _forms(fields),
    ):
        asked = {each.cause: _unless_masked(each) for each in kind}
        yield from islice(asked.values(), MAX_OF_A_KIND)
        if len(asked) > MAX_OF_A_KIND:
            yield Note(f"Only {MAX_OF_A_KIND} elements of a kind are asked about.", sampled=True)
    yield from _of_the_page(dom, contents, page_name(view.url))


def _unless_masked(question: Observation) -> Observation:
    unseen = replace(question, detail="It is masked, so look at the page itself.")
    return unseen if is_masked(question.element) else question


def _pictures(dom: Dom, contents: Mapping[Element, str], url: str) -> Iterator[Observation]:
    for picture in filter(is_picture, dom.elements):
        content = contents.get(picture) or stable_url(picture.attributes.get("src", ""), url)
        control = closest(picture, {"a", "button"})
        if picture.name and is_exposed(picture):
            leads = stable_url(control.attributes.get("href", ""), url) if control else ""
            shown = f'Its text is "{picture.name}".' + (f" It leads to {leads}." if leads else "")
            yield PICTURE_TEXT.about(picture, shown, picture.name, content, leads)
        elif _is_passed_over(picture) and not control:
            yield DECORATION.about(picture, "A screen reader says nothing of it.", content)


def _is_passed_over(picture: Element) -> bool:
    """Larger than an icon. An <img> with no alt at all is left to the rule that it breaks."""
    lacks_alt = picture.tag == "img" and "alt" not in picture.attributes and is_exposed(picture)
    return min(picture.box.width, picture.box.height) >= _SMALLEST_ILLUSTRATION and not lacks_alt


def _labels(fields: list[Field]) -> Iterator[Observation]:
    for field in fields:
        if field.name and not closest(field.element, {"tr", "row"}):
            made_of = (field.kind, stable_text(field.element.attributes.get("name", "")))
            shown = f'This {field.kind} field is labelled "{field.name}".'
            yield LABEL.about(field.element, shown, without_numbers(field.name), *made_of)


def _media(dom: Dom, url: str) -> Iterator[Observation]:
    players = (e for e in dom.elements if e.tag in ("audio", "video", "object", "embed", "iframe"))
    for number, element in enumerate(players):
        attributes = element.attributes
        may_play = "allowfullscreen" in attributes or _MAY_PLAY.search(attributes.get("allow", ""))
        is_player = element.tag in ("video", "object", "embed") or (
            element.tag == "iframe" and may_play
        )
        if element.tag == "audio" or (is_player and is_seen(element)):
            parts = (
                element,
                *(part for part in element.children if part.tag in ("source", "track")),
            )
            named = (part.attributes.get("src") or part.attributes.get("data") for part in parts)
            # A stream has a new address on each load, so only its page tells it from another.
            sources = [each for each in named if each and not each.startswith(("blob:", "data:"))]
            paths = some_of(stable_url(source, url) for source in sources)
            shown = f"Play {shorten(paths, 120) or 'it'} to tell."
            made_of = [without_tokens(within_origin(urljoin(url, each))) for each in sources]
            made_of = made_of or [route_of(url), str(number)]
            for question in (TRANSCRIPT, *(_OF_VIDEOS if is_player else ())):
                yield question.about(element, shown, *made_of)


def _forms(fields: list[Field]) -> Iterator[Observation]:
    """A component app's form is often a dialog or a card, with no <form>."""
    forms: dict[Element | None, list[Field]] = defaultdict(list)
    for field in fields:
        if not field.is_search:
            forms[field.form or closest(field.element, {"dialog", "section", "main"})].append(field)
    for form, own in forms.items():
        names = [f.name or f.element.attributes.get("placeholder") or f.kind for f in own]
        shown = f"It asks for {some_of((shorten(name, 30) for name in names), 6)}."
        buttons = (part for part in (form.descendants() if form else ()) if part.role == "button")
        made_of = without_data([*(field.element for field in own), *buttons])
        for question in _OF_FORMS:
            yield question.about(form or own[0].element, shown, *made_of)


def _of_the_page(dom: Dom, contents: Mapping[Element, str], page: str) -> Iterator[Observation]:
    seen = [element for element in dom.elements if is_seen(element) and not is_masked(element)]
    if title := next((element.own_text for element in dom.elements if element.tag == "title"), ""):
        yield TITLE.about(None, f'Its title is "{title}".', page, without_numbers(title))
    if headings := [element for element in seen if is_heading(element) and element.text]:
        shown = listed(headings)
        yield HEADINGS.about(None, shown, page, *without_data(headings), numbered=headings)
    blocks = _blocks(seen)
    order = without_data(
        element for element in blocks if is_heading(element) or is_control(element)
    )
    yield SEQUENCE.about(None, listed(blocks), page, *order, numbered=blocks)
    if pictures := [
        element
        for element in seen
        if (is_picture(element) or "url(" in element.style.get("background-image", ""))
    ]:
        made_of = sorted({contents.get(picture, "") for picture in pictures})
        shown = "They are numbered in the screenshot."
        yield WORDS_IN_PICTURES.about(None, shown, page, *made_of, numbered=pictures)
    parts = without_data(e for e in seen if is_control(e) or is_heading(e) or is_picture(e))
    for question in _OF_ANY_PAGE:
        yield question.about(None, "Look at the whole page.", page, *sorted(parts))


def _blocks(seen: list[Element]) -> list[Element]:
    """What is read, in the markup's order. A list, a table or a menu counts as one."""
    blocks: dict[Element, None] = {}
    for element in seen:
        if (element.own_text or is_control(element)) and is_exposed(element):
            lineage = (element, *element.ancestors())
            wholes = [e for e in lineage if e.tag in _WHOLES or is_heading(e) or is_control(e)]
            blocks[wholes[-1] if wholes else element] = None
    return list(blocks)
