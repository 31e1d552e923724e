"""Plan's list of the agents, and on request of their evals."""

from textual.content import Content
from textual.widgets.option_list import Option

from agentic_evals.model.plan import Options
from agentic_evals.model.terms import AGENTS
from agentic_evals.model.text import one_line
from agentic_evals.services.plans import Catalogue, assemble
from agentic_evals_tui import look
from agentic_evals_tui.widgets.choices import ticked

_JOBS = {
    "accessibility": "Keyboard, screen readers, names and contrast",
    "responsive-design": "Overflow, zoom and touch, at every width",
    "performance-perception": "Errors, slow paints and shifting layout",
    "visual-design": "Colour, type, alignment and dark mode",
    "content-copy": "Wording, link text and leftover placeholders",
    "ux-heuristics": "Forms, feedback, and empty or failed data",
    "information-architecture": "Broken links, titles and navigation",
    "code-quality": "Your linters, formatter and type checker",
}
_NEEDS = {
    "ready": "",
    "untrusted": "Needs your trust. ",
    "missing": "Not set up. ",
    "broken": "Broken. ",
}


def team_rows(options: Options, catalogue: Catalogue, shows_evals: bool) -> list[Option]:
    members = {member.agent: member for member in assemble(options, catalogue)}
    rows = []
    for agent in AGENTS:
        evals = [check for check in catalogue.values() if check.agent == agent]
        member = members.get(agent)
        if evals:
            job = _JOBS[agent]
            if shows_evals:
                job = one_line(member.why) if member else "left out"
            title = (f"{agent:<{max(map(len, AGENTS))}}  ", "bold" if member else "")
            rows.append(Option(ticked(bool(member), title, (job, look.MUTED)), agent))
        for chosen in evals if shows_evals else ():
            is_on = bool(member and chosen.id in member.evals)
            name = "judge" if chosen.id == f"{agent}-judge" else chosen.id
            needs = "Needs a model. " if chosen.basis == "judged" and not options.model else ""
            needs = _NEEDS[catalogue.status(chosen.id)] if is_on and not needs else needs
            row = Content.assemble(
                "  ",
                ticked(
                    is_on,
                    f"{name:<16} ",
                    (needs, look.DOUBT),
                    (one_line(chosen.summary), look.MUTED),
                ),
            )
            rows.append(Option(row, chosen.id))
    return rows
