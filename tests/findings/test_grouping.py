from dataclasses import replace

import pytest

from agentic_evals.findings.dismissals import apply_dismissals
from agentic_evals.findings.grouping import cause_id
from agentic_evals.findings.ranking import deliberate
from agentic_evals.github.issue import draft, page_key
from agentic_evals.github.permalinks import Permalinks
from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Dismissal, Source
from agentic_evals.model.plan import FILES
from agentic_evals.reports.markdown_escaping import literal, prose
from tests.support.data import at_deliberate, sighting
from tests.support.project import commit_all, git, write


def at(line, rule="button-name", name="a"):
    source = Source(
        file="src/A b.tsx", line=line, column=1, how="component", is_guess=False, lines=2
    )
    own = sighting(rule=rule, name=f"{name}{line}").with_place(source=source, callers=(source,))
    return replace(own, edit=f"line {line}")


def linted(line, rule):
    return sighting(rule=rule, name=rule).with_place(site=FILES.site, file="src/A b.tsx", line=line)


def test_each_line_is_one_finding_which_a_linter_and_its_effects_join():
    sightings = [
        linted(11, "jsx-a11y/tabindex-no-positive"),
        linted(11, "no-unused-vars"),
        *(at(10, rule) for rule in ("focus-order", "tabindex")),
        *(at(line, name=name) for line in (1, 5) for name in "ab"),
    ]
    assert sorted([place.rule for place in f.places] for f in deliberate(sightings)) == [
        ["button-name", "button-name"],
        ["button-name", "button-name"],
        ["no-unused-vars"],
        ["tabindex", "jsx-a11y/tabindex-no-positive", "focus-order"],
    ]


def test_the_id_of_a_cause_answers_for_all_its_lines():
    sightings = [at(1), at(5)]
    old, wizard = cause_id(sightings[0]), at_deliberate(*sightings)
    triage = wizard.decisions.triage
    assert len(triage.findings([old[:8]])) == 2
    with pytest.raises(BadInput, match="is now 2 findings"):
        triage.find(old)
    assert apply_dismissals(sightings, [Dismissal(finding=old, reason="Known")])[0] == []

    issues = [
        draft(f, wizard.plan, "run", wizard.project.issue_template) for f in triage.findings([old])
    ]
    assert set(issues[0].keys).isdisjoint(issues[1].keys)
    assert issues[0].cause_pages == (page_key(old, sightings[0].place.route),)


def test_an_issue_links_to_a_line_only_while_the_commit_has_it(workspace):
    write(workspace, {"src/A b.tsx": "one\n"})
    commit_all(workspace)
    git(workspace, "remote", "add", "origin", "git@github.com:acme/shop.git")
    commit, wizard = git(workspace, "rev-parse", "HEAD"), at_deliberate(at(1))

    def text():
        link = Permalinks(workspace, commit[:7])
        return draft(
            wizard.report.findings[0], wizard.plan, "run", wizard.project.issue_template, link
        ).text

    assert f"(https://github.com/acme/shop/blob/{commit}/src/A%20b.tsx#L1)" in text()
    write(workspace, {"src/A b.tsx": "new\none\n"})
    assert "github.com" not in text()


def test_code_spans_hold_the_code_and_not_the_sentence_around_it():
    assert (
        literal('It is 2:1 (#fff on #aaa); set role="a b".')
        == 'It is 2:1 (`#fff` on `#aaa`); set `role="a b"`.'
    )
    assert prose("Change `w-[2px]` to `w: 1`, @you.") == "Change `w-[2px]` to `w: 1`, `@you`."
