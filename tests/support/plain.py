"""Evidence made by hand, so that a rule's thresholds can be tested without a browser."""

from agentic_evals.browser.probes.passages import Passage
from agentic_evals.evals.api import View
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.observations import Observation
from agentic_evals.model.terms import Box, Viewport


def element(
    tag, *children, text="", size=(200, 50), at=(10, 10), role="", style=None, **attributes
):
    own = Element(tag, attributes, text, text, Box(*at, *size), style=style or {}, role=role)
    own.name = text if role in ("link", "button") else ""
    own.children = list(children)
    for child in children:
        child.parent = own
    return own


def dom(*elements, lang="en"):
    root = element("html", element("body", *elements), lang=lang)
    return Dom([root, *root.descendants()], 1280, 1280, 800)


def passage(text, tag="p", *, role="", style=None, **more):
    block = element(tag, text=text, role=role, style={"font-size": "16px"} | (style or {}))
    usual = {"lines": 1, "size": 16, "weight": 400, "prose": ((None, text),)}
    plain = dict.fromkeys(("is_italic", "is_capitals", "is_justified", "finds_direction"), False)
    return Passage(element=block, block=block, box=block.box, text=text, **usual | plain | more)


def observed(chosen, evidence, level="AA"):
    """Each observation as its rule, with its verdict unless that is a violation."""
    results = chosen.check(View("http://localhost/", Viewport(1280, 800), level, evidence))
    return [
        result.rule.id + ("" if result.verdict == "violation" else f" {result.verdict}")
        for result in results
        if isinstance(result, Observation)
    ]
