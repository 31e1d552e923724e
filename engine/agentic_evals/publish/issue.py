"""A finding as a GitHub issue, with the marker that keeps it from being filed twice."""

import re
from dataclasses import dataclass

from agentic_evals.model.findings import Finding
from agentic_evals.model.plan import Plan
from agentic_evals.model.stable import digest
from agentic_evals.model.text import shorten
from agentic_evals.publish.brief import brief
from agentic_evals.publish.markdown import code

_LONGEST_TITLE = 256
_LONGEST_BODY = 65_536
_LONGEST_LABEL = 50
_MOST_KEYS = 1000
_MARKER = re.compile(r"^<!-- agentic-evals:1 ([\w -]+) -->\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Draft:
    finding_id: str
    prefix: str
    subject: str
    text: str
    labels: tuple[str, ...]
    places: tuple[str, ...]
    pages: tuple[str, ...]
    """A key for the finding on each page, by which it is known when its places have all changed."""

    @property
    def title(self) -> str:
        return shorten(f"{self.prefix} {self.subject}", _LONGEST_TITLE)

    @property
    def keys(self) -> tuple[str, ...]:
        return (*self.pages[: _MOST_KEYS // 2], *self.places)[:_MOST_KEYS]

    @property
    def body(self) -> str:
        marker = f"\n\n<!-- agentic-evals:1 {' '.join(self.keys)} -->"
        return shorten(self.text.rstrip(), _LONGEST_BODY - len(marker)) + marker


def draft(finding: Finding, plan: Plan, run_id: str) -> Draft:
    domain = finding.domain.replace("-", " ").title().replace("Ux", "UX")
    labels = ("agentic-evals", finding.priority, finding.domain, *finding.labels)
    origin = f"Found by agentic-evals in run {code(run_id)}"
    if pictures := finding.places[0].evidence:
        origin += f", whose folder holds the screenshot {code(pictures[0])}"
    on_pages = [
        "G-" + digest(name, place.route)
        for name in (finding.id, *finding.aliases)
        for place in finding.places
    ]
    return Draft(
        finding_id=finding.id,
        prefix=f"[{finding.priority}] [{domain}]",
        subject=finding.title,
        text=f"{brief(finding, plan)}\n\n---\n\n{origin}.",
        labels=tuple(dict.fromkeys(label[:_LONGEST_LABEL] for label in labels)),
        places=tuple(dict.fromkeys(place.id for place in finding.places)),
        pages=tuple(dict.fromkeys(on_pages)),
    )


def keys_in(body: str) -> list[str]:
    """Only the last marker counts, since text quoted from a page comes before ours."""
    markers = _MARKER.findall(body)
    return str(markers[-1]).split() if markers else []
