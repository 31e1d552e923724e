"""What is written of fixes: on a screen, in a commit and in a pull request."""

import re
from collections.abc import Mapping

from agentic_evals.model.patches import Patch, Proposal
from agentic_evals.model.text import count, shorten
from agentic_evals.reports.markdown_escaping import code, literal, prose

_LONGEST_BODY = 60_000
_VALUES_LISTED = 12


def verdict(patch: Patch) -> str:
    label = {"verified": "Verified", "unverified": "Not verified", "rejected": "Rejected"}
    author = f" Written by {patch.by}." if patch.by != "rule" else ""
    return f"{label.get(patch.standing, 'No patch')}. {patch.reason}{author}"


def commit_message(patch: Patch) -> str:
    """Its title may quote a page, and on GitHub a mention or an issue's number there would act."""
    title = re.sub(r"@|#(?=\d{1,5}\b)|GH-(?=\d)", r"\g<0> ", patch.title, flags=re.IGNORECASE)
    state = "Verified" if patch.standing == "verified" else "Not verified"
    return f"{shorten(f'Fix: {title}', 72)}\n\n{state} by agentic-evals: {patch.finding_id}.\n"


def are_ours(messages: list[str] | None) -> bool:
    return bool(messages) and all(
        "verified by agentic-evals: " in each.lower() for each in messages or ()
    )


def title_of(proposal: Proposal) -> str:
    return f"Fix {count(len(proposal.included), 'finding')} of a UI review"


def body_of(proposal: Proposal, issues: Mapping[str, int], run_id: str) -> str:
    """It names the issues and does not close them, which takes a review of what was merged."""
    opening = [
        f"agentic-evals made these changes for run {code(run_id)}. Verified means that the project "
        "was reviewed again with them: the fault was gone, and nothing new had broken.",
        literal(" ".join([proposal.effect, *proposal.notes])),
    ]
    named = sorted({issues[p.finding_id] for p in proposal.included if p.finding_id in issues})
    if named:
        opening.append(
            f"Addresses {', '.join(f'#{number}' for number in named)}. After the merge, "
            "`agentic-evals issues` closes each that a review finds fixed."
        )
    if proposal.side_effects:
        heading, *changes = proposal.other_changes
        opening += [heading, "\n".join(f"- {literal(change)}" for change in changes)]
    blocks = list(filter(None, opening))
    for number, patch in enumerate(proposal.included):
        section = _section(patch, issues.get(patch.finding_id))
        if sum(map(len, blocks)) + len(section) > _LONGEST_BODY:
            blocks.append(f"And {len(proposal.included) - number} more, which the commits name.")
            break
        blocks.append(section)
    return "\n\n".join(blocks) + "\n"


def _section(patch: Patch, issue: int | None) -> str:
    values = [
        f"- {code(value.where)}: {code(value.before)} → {code(value.after)}"
        for value in patch.values[:_VALUES_LISTED]
    ]
    if len(patch.values) > len(values):
        values.append(f"- And {len(patch.values) - len(values)} more.")
    blocks = [
        f"### {prose(patch.title)}" + (f" (#{issue})" if issue else ""),
        f"{code(patch.rule)}: {literal(verdict(patch))}",
        "\n".join(values),
        *map(literal, patch.notes),
    ]
    return "\n\n".join(filter(None, blocks))
