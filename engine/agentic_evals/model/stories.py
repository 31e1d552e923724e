"""A Storybook's stories, and what is not asked of one, since it is no whole page."""

from urllib.parse import parse_qs, urlencode, urlsplit

from agentic_evals.model.terms import Frozen
from agentic_evals.model.text import Line

EVALS_OF_PAGES = frozenset(
    {"lighthouse", "links", "page-weight", "route-change", "vitals", "wayfinding"}
)
RULES_OF_PAGES = frozenset(
    {"bypass", "document-title", "html-has-lang", "html-lang-valid", "html-xml-lang-mismatch"}
    | {"landmark-one-main", "meta-viewport", "meta-viewport-large", "page-has-heading-one"}
    | {"page-language-wrong", "region", "skip-link", "title-placeholder", "viewport-not-declared"}
)
INDEXES = ("index.json", "stories.json")
"""Storybook 7 and later have the first."""


class Story(Frozen):
    title: Line
    name: Line = ""
    component: Line = ""
    """Its file, if the index names one."""

    @property
    def label(self) -> str:
        named = " / ".join(filter(None, (self.title, self.name)))
        return f"{named} ({self.component})" if self.component else named


def frame_of(story_id: str) -> str:
    """Where Storybook shows a story without its own interface, from its root."""
    return f"iframe.html?{urlencode({'id': story_id, 'viewMode': 'story'})}"


def story_id_in(url: str) -> str:
    """Nothing unless it is such an address."""
    parts = urlsplit(url)
    query = parse_qs(parts.query)
    is_frame = parts.path.endswith("/iframe.html") and query.get("viewMode") != ["docs"]
    story_id = query.get("id", [""])[0]
    return story_id if is_frame and "--" in story_id else ""
