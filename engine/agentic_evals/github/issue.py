"""A finding as a GitHub issue."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from agentic_evals.github.issue_template import filled
from agentic_evals.github.marker import MAX_KEYS, Body, Record, fingerprint
from agentic_evals.github.pictures import Upload
from agentic_evals.model.findings import Finding
from agentic_evals.model.plan import Plan
from agentic_evals.model.stable import digest
from agentic_evals.model.text import shorten
from agentic_evals.reports.brief import Link, brief
from agentic_evals.reports.markdown_escaping import code

_LONGEST_TITLE = 256
_LONGEST_LABEL = 50


@dataclass(frozen=True)
class Draft:
    finding_id: str
    prefix: str
    subject: str
    text: str
    labels: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()
    """A key for the finding on each page, by which it is known when its places have all changed."""
    cause_pages: tuple[str, ...] = ()
    """Those of an issue on its whole cause. Other findings share them, so none is written."""
    record: Record | None = None
    rewritten: frozenset[str] = frozenset()
    """Which of its title and its text a person wrote."""
    picture: Upload | None = None

    @property
    def title(self) -> str:
        return shorten(f"{self.prefix} {self.subject}".strip(), _LONGEST_TITLE)

    @property
    def keys(self) -> tuple[str, ...]:
        return (*self.pages[: MAX_KEYS // 2], *self.places)[:MAX_KEYS]

    @property
    def body(self) -> str:
        title = {"title": "" if "title" in self.rewritten else fingerprint(self.title)}
        record = self.record and self.record.model_copy(update=title)
        return str(self.within(Body("", "", "\n", self.keys, record)))

    def within(self, body: Body) -> Body:
        """With its text in the body, as far as there is room."""
        # Its digest makes the record a little longer.
        text = shorten(self.text.strip(), max(1, body.room - 100))
        ours = {"text": "" if "text" in self.rewritten else fingerprint(text)}
        return replace(body, text=text, record=body.record and body.record.model_copy(update=ours))


@dataclass(frozen=True)
class Filed:
    """An issue of ours, as it is now."""

    number: int
    url: str
    title: str
    body: Body
    labels: tuple[str, ...]
    is_open: bool
    closed_at: datetime | None
    is_declined: bool
    """People have decided against it."""


@dataclass(frozen=True)
class Change:
    fields: dict[str, Any]
    comment: str
    news: str = ""
    """What begins the comment, if that alone tells what has changed."""


def draft(
    finding: Finding,
    plan: Plan,
    run_id: str,
    template: Path,
    link: Link = lambda _: None,
    picture: Upload | None = None,
) -> Draft:
    domain = finding.domain.replace("-", " ").title().replace("Ux", "UX")
    labels = ("agentic-evals", finding.priority, finding.domain, *finding.labels)
    origin = f"Found by agentic-evals in run {code(run_id)}"
    if pictures := finding.places[0].evidence:
        origin += f", whose folder holds the screenshot {code(pictures[0])}"
    routes = dict.fromkeys(place.route for place in finding.places)
    own = filled(template, finding, plan, link)
    shown = f"![The fault, outlined in pink]({picture.link})\n\n" if picture else ""
    return Draft(
        finding_id=finding.id,
        prefix="" if own and own.title else f"[{finding.priority}] [{domain}]",
        subject=(own and own.title) or finding.title,
        text=shown
        + (own.text if own else f"{brief(finding, plan, link=link)}\n\n---\n\n{origin}."),
        picture=picture,
        labels=tuple(
            {each[:_LONGEST_LABEL]: None for each in (*labels, *(own.labels if own else ()))}
        ),
        places=tuple(dict.fromkeys(place.id for place in finding.places)),
        pages=tuple(page_key(n, route) for n in (finding.id, *finding.aliases) for route in routes),
        cause_pages=tuple(page_key(name, route) for name in finding.cause_ids for route in routes),
    )


def page_key(finding_id: str, route: str) -> str:
    return "G-" + digest(finding_id, route)
