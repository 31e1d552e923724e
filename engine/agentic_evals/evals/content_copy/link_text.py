"""Links and buttons whose words do not say where they lead, or what they do."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import urljoin, urlsplit

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import closest, is_heading, is_link
from agentic_evals.model.text import shorten, some_of
from agentic_evals.model.urls import without_origin
from agentic_evals.model.visibility import is_exposed
from agentic_evals.model.words import phrases

_WHY = "People who use a screen reader often list the links, without the text around them."

NO_PURPOSE = Rule(
    id="link-purpose",
    title="Links do not say where they lead",
    why=_WHY,
    severity="moderate",
    wcag=("2.4.4",),
    test="A link's whole name is a phrase such as click here or read more, or a mark of "
    "punctuation, and no description, sentence, list item or table row adds to it. Under a "
    "heading that it shares with no other such link, or as one word in a list of names, it is "
    "advice.",
)
NEEDS_CONTEXT = Rule(
    id="link-purpose-alone",
    title="Links make sense only with the text around them",
    why=_WHY,
    severity="minor",
    wcag=("2.4.9",),
    level="AAA",
    test="A link has such a name, whatever surrounds it.",
)
AMBIGUOUS = Rule(
    id="link-ambiguous",
    title="Links with one name lead to different places",
    why=_WHY,
    severity="moderate",
    wcag=("2.4.4",),
    test="Links with one name and different paths have nothing around them that tells them apart. "
    "It is a violation if they share a heading or a list, and otherwise advice.",
)
SYMBOL = Rule(
    id="button-name-symbol",
    title="Buttons are named only by a symbol",
    why='A screen reader says "times" or "black right-pointing triangle", or nothing at all.',
    severity="moderate",
    wcag=("1.1.1", "2.4.6"),
    test="A button's whole name has no letter or digit. A sign that reads as what it does, such as "
    "plus or minus, is exempt, and an emoji, which has a name, is advice.",
)

_CONTEXTS = {"li", "tr", "dd", "dt", "figure", "p"}
_READS_AS_ITSELF = re.compile(r"[-+−=%$€£?÷/*.,#]+")


@measured(
    agent="content-copy",
    needs=[DOM],
    rules=[NO_PURPOSE, NEEDS_CONTEXT, AMBIGUOUS, SYMBOL],
    depth=Depth.FULL,
)
def link_text(view: View) -> Iterator[Observation]:
    """Links that say only "click here", or that one name does not tell apart."""
    heading = None
    by_name: dict[str, list[tuple[Element, Element | None]]] = defaultdict(list)
    for element in view[DOM].elements:
        if is_heading(element) and element.visible:
            heading = element
        elif is_link(element) and (name := element.name) and is_exposed(element):
            by_name[name.lower()].append((element, heading))
        elif element.role == "button":
            yield from _symbol(element)
    for name, links in by_name.items():
        bare = [(link, heading) for link, heading in links if not _has_context(link)]
        if _is_vague(name, links[0][0]):
            yield from (_vague(NEEDS_CONTEXT, link, True) for link, _ in links)
            for link, heading in bare:
                # WCAG's techniques allow that a heading before a link may explain it.
                is_shared = len({_path(e, view.url) for e, its in bare if its is heading}) > 1
                is_unexplained = not heading or heading.tag == "h1" or is_shared
                yield _vague(NO_PURPOSE, link, is_unexplained and not _may_be_a_name(link))
        else:
            yield from _ambiguous(bare, view.url)


def _is_vague(name: str, link: Element) -> bool:
    if phrases("rest_of_menu", link).fullmatch(name) and closest(link, {"nav"}):
        return False
    words = name.strip(" .…!:>»›→")
    return not words or bool(phrases("vague_link", link).fullmatch(words))


def _may_be_a_name(link: Element) -> bool:
    """Such as "Go" among languages, or "Details" among a record's pages."""
    item = closest(link, {"li"})
    items = item.parent.children if item and item.parent else []
    others = [e for other in items if other is not item for e in other.descendants() if is_link(e)]
    is_one_word = link.name.isalpha()
    return is_one_word and bool(others) and not any(_is_vague(e.name.lower(), e) for e in others)


def _path(link: Element, page_url: str) -> str:
    href = link.attributes.get("href", "")
    try:
        url = urlsplit(urljoin(page_url, href))._replace(query="", fragment="").geturl()
    except ValueError:
        return href
    return without_origin(url, page_url).removesuffix("index.html")


def _vague(rule: Rule, link: Element, is_proven: bool) -> Observation:
    return Observation(
        rule=rule,
        element=link,
        verdict="violation" if is_proven else "advice",
        detail=f'Its whole name is "{link.name}"; it needs to say where it leads.',
        fix=f"Reword {link.label} to name its destination, in visually hidden text if need be.",
    )


def _ambiguous(links: list[tuple[Element, Element | None]], url: str) -> Iterator[Observation]:
    links = [each for each in links if not each[0].attributes.get("href", "#").startswith("#")]
    paths = list(dict.fromkeys(_path(link, url).rstrip("/") for link, _ in links))
    regions = {closest(link, {"nav", "header", "footer", "aside"}) for link, _ in links}
    if len(paths) < 2 or len(regions) > 1:
        return
    link = links[1][0]
    is_together = (
        len({(heading, closest(element, {"ul", "ol"})) for element, heading in links}) == 1
    )
    yield Observation(
        rule=AMBIGUOUS,
        element=link,
        verdict="violation" if is_together and links[0][1] else "advice",
        detail=f'"{shorten(link.name, 60)}" leads to {some_of(paths)}.',
        fix=f"Add to {link.label} and its twins the words that tell them apart.",
    )


def _symbol(button: Element) -> Iterator[Observation]:
    name = button.name
    is_wordless = name and not any(map(str.isalnum, name)) and not _READS_AS_ITSELF.fullmatch(name)
    if is_wordless and is_exposed(button):
        is_softened = ord(name[0]) >= 0x1F000 or "title" in button.attributes
        yield Observation(
            rule=SYMBOL,
            element=button,
            verdict="advice" if is_softened else "violation",
            detail=f'Its whole name is "{name}"; it needs to say what it does.',
            fix=f"Give {button.label} an aria-label that says what it does.",
        )


def _has_context(link: Element) -> bool:
    if link.attributes.keys() & {"title", "aria-describedby"}:
        return True
    block = next((e for e in link.ancestors() if e.style.get("display") != "inline"), link)
    around = [outer for outer in link.ancestors() if outer.tag in _CONTEXTS]
    own = {link, *link.descendants()}
    beside = (part for outer in around for part in (outer, *outer.descendants()) if part not in own)
    return bool(block.own_text) or any(part.own_text or part.name for part in beside)
