"""Choosing the few pages that Lighthouse audits."""

from collections.abc import Sequence

from agentic_evals.model.plan import Page


def sample(pages: Sequence[Page], size: int) -> tuple[str, ...]:
    """The first page of each section before a second of any. The same pages give the same."""
    sections: dict[tuple[str, str], list[Page]] = {}
    turns = {}
    for page in (page for page in pages if not page.flow):
        alike = sections.setdefault((page.site, page.route.split("/")[1]), [])
        turns[page.url] = len(alike)
        alike.append(page)
    return tuple(sorted(turns, key=turns.__getitem__)[:size])
