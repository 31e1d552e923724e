"""A plan's pages as lines of text that a person edits."""

from pathlib import Path

from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Listing, PageEdits, Plan
from agentic_evals.model.text import count, one_line
from agentic_evals.planning.discovery.targets import distinct
from agentic_evals.project.root import Project
from agentic_evals.project.targets import beside, pages_of


def as_lines(plan: Plan) -> str:
    return "".join(f"{one_line(page.url)}\n" for page in plan.pages)


def edited(text: str, plan: Plan, project: Project) -> Listing:
    """A new line is a target, or a path beside the first page."""
    known, pages = {one_line(page.url): page for page in plan.pages}, []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        try:
            if line in known:
                pages.append(known[line])
            elif line.startswith("/") and not Path(line).is_file():
                pages.append(beside(plan.pages[0], line))
            elif line and not line.startswith("#"):
                pages += pages_of(line, project, Path.cwd())
        except BadInput as error:
            raise BadInput(f"Line {number}: {error.message}", error.remedy) from None
    if sitemap := next((page for page in pages if page.is_sitemap), None):
        raise BadInput(f"{sitemap.url} is a sitemap.", "Name it as the target instead.")
    if not pages:
        raise BadInput("No page is left.", "Keep at least one.")
    before, urls = plan.page_edits, {page.url for page in pages}
    removed = {page.url for page in plan.pages} - urls
    edits = PageEdits(
        added=tuple(page for page in pages if page in before.added or page not in plan.pages),
        removed=(before.removed | removed) - urls,
    )
    notes = (*plan.page_notes, *_taken_out(len(removed)))
    return Listing(pages=tuple(distinct(pages)), notes=notes, gaps=plan.page_gaps, edits=edits)


def edited_again(found: Listing, edits: PageEdits) -> Listing:
    """Pages that were found afresh, with what a person changed of the earlier list."""
    kept = [page for page in found.pages if page.url not in edits.removed]
    notes = (*found.notes, *_taken_out(len(found.pages) - len(kept)))
    pages = tuple(distinct([*kept, *edits.added]))
    return Listing(pages=pages, notes=notes, gaps=found.gaps, edits=edits)


def _taken_out(pages: int) -> list[str]:
    return [f"You took out {count(pages, 'page')}."] if pages else []
