import random

import pytest

from agentic_evals.findings.triage import Triage
from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.session import Edit
from agentic_evals.project import dismissals
from agentic_evals.services.wizard import Wizard
from tests.support.data import at_deliberate, places, sighting


@pytest.fixture
def wizard():
    return at_deliberate(
        *(sighting("image-alt", name, route=route) for name in "ab" for route in ("/", "/x")),
        sighting("label"),
        sighting("contrast", cause="the colour #999", severity="serious"),
        sighting("region", verdict="advice"),
    )


def ids(wizard):
    return list(wizard.decisions.triage.entries)


def restarted(wizard):
    return Wizard.resume(wizard.project, wizard.session.id)


def written(wizard):
    return dismissals.read(wizard.project.dismissed_file)


def test_a_dismissal_reaches_the_project_and_undo_takes_it_out_after_a_restart(wizard):
    images, _, colour, _ = ids(wizard)
    wizard.decisions.dismiss([images, colour], "Intended")
    by_rule, by_cause = written(wizard)
    assert (len(by_rule.places), by_cause.places, by_cause.reason) == (4, (), "Intended")
    restarted(wizard).decisions.undo()
    assert written(wizard) == []
    restarted(wizard).decisions.redo()
    assert written(wizard) == [by_rule, by_cause]


def test_a_dismissal_that_cannot_be_written_is_not_recorded(wizard):
    wizard.project.dismissed_file.write_text("{broken")
    with pytest.raises(Problem):
        wizard.decisions.dismiss(ids(wizard)[:1], "Intended")
    assert restarted(wizard).decisions.triage.applied == []


def test_severity_moves_the_priority_until_one_is_set_by_hand(wizard):
    label = ids(wizard)[1]
    wizard.decisions.edit([label], Edit(severity="minor"))
    assert ids(wizard)[-1] == label
    wizard.decisions.edit([label], Edit(priority="P1"))
    wizard.decisions.edit([label], Edit(severity="moderate"))
    assert wizard.decisions.triage.find(label).finding.priority == "P1"


def test_a_merged_finding_answers_to_its_old_ids_and_splits_back(wizard):
    before = ids(wizard)
    wizard.decisions.merge(before[:2])
    merged = wizard.decisions.triage.find(before[1][:7]).finding
    assert (merged.id, merged.aliases) == (before[0], (before[1],))
    assert {place.rule for place in merged.places} == {"image-alt", "label"}
    wizard.decisions.split(merged.id)
    assert ids(wizard) == before


def test_findings_of_different_verdicts_do_not_merge(wizard):
    with pytest.raises(BadInput, match="different verdicts"):
        wizard.decisions.merge(ids(wizard)[-2:])


def test_two_windows_on_one_session_lose_no_decision(wizard):
    other = restarted(wizard)
    wizard.decisions.keep(ids(wizard)[:1])
    other.decisions.later(ids(wizard)[1:2])
    statuses = [entry.status for entry in restarted(wizard).decisions.triage.entries.values()]
    assert statuses == ["kept", "later", "undecided", "undecided"]


@pytest.mark.parametrize("seed", range(5))
def test_no_sequence_of_decisions_loses_a_place_and_all_can_be_undone(wizard, seed):
    draw, decisions = random.Random(seed), wizard.decisions
    original = dict(decisions.triage.entries)
    moves = [
        decisions.keep,
        decisions.later,
        decisions.merge,
        lambda chosen: decisions.split(chosen[0]),
        lambda chosen: decisions.dismiss(chosen, "Why"),
        lambda chosen: decisions.edit(chosen, Edit(priority="P3")),
        lambda _: decisions.undo(),
        lambda _: decisions.redo(),
    ]
    for _ in range(60):
        try:
            draw.choice(moves)(draw.sample(ids(wizard), draw.randint(1, 2)))
        except BadInput:
            continue
        findings = [entry.finding for entry in decisions.triage.entries.values()]
        assert sorted(p.id for p in places(findings)) == sorted(
            p.id for p in places(wizard.report.findings)
        )
        assert set(written(wizard)) == set(decisions.triage.dismissals())
    assert restarted(wizard).decisions.triage.entries == decisions.triage.entries
    while decisions.triage.applied:
        decisions.undo()
    assert decisions.triage.entries == original
    assert written(wizard) == []


def test_a_split_that_no_longer_applies_leaves_the_session_usable(wizard):
    images, label, *_ = ids(wizard)
    wizard.decisions.split(images)
    wizard.decisions.keep([label])
    shrunk = (finding.with_places(finding.places[:1]) for finding in wizard.report.findings)
    report = wizard.report.model_copy(update={"findings": tuple(shrunk)})
    triage = Triage.of(report, wizard.decisions.triage.applied)
    assert [finding.id for finding in triage.with_status("kept")] == [label]
    assert images in triage.entries
