import json

from agentic_evals.project.root import open_project
from agentic_evals.services import sessions
from agentic_evals.services.reports import render
from tests.compat.stored import FOLDER, PAGE, restore
from tests.support.command import run
from tests.support.github import REPOSITORY


def test_a_session_opens_whole_with_its_decisions(workspace):
    restore(workspace)
    wizard = sessions.latest_run(open_project())

    def statuses():
        return {e.finding.rule: e.status for e in wizard.decisions.triage.entries.values()}

    assert statuses() == {
        "button-name": "kept",
        "image-alt": "later",
        "color-contrast": "dismissed",
        "tabindex": "undecided",
    }
    (kept,) = wizard.issues.kept()
    assert (kept.title, {place.rule for place in kept.places}) == (
        "Name them",
        {"button-name", "label"},
    )
    assert [len(each.sightings) for each in wizard.results()] == [5]
    assert "Name them" in "".join(render(wizard, "html"))
    while wizard.decisions.triage.applied:
        wizard.decisions.undo()
    assert list(statuses().values()) == ["undecided"] * 5


def test_history_the_baseline_and_dismissals_still_know_their_places(workspace, site):
    restore(workspace)
    site.routes["/"] = PAGE.replace("<input>", "")
    done = run("review", site.url, "--eval", "axe", "--new-only", "--format", "json")
    report = json.loads(done.stdout)
    assert done.returncode == 0
    assert {each["history"] for each in report["findings"]} == {"persistent"}
    assert [each["rule"] for each in report["resolved"]] == ["label"]
    assert [each["rule"] for each in report["baseline"]["fixed"]] == ["label"]
    assert [each["dismissal_reason"] for each in report["dismissed"]] == ["Intended"]
    assert len(sessions.runs(open_project())) == 2


def test_an_issue_is_still_recognised(workspace, github):
    restore(workspace)
    github.add("Name them", (FOLDER / "issue.md").read_text(encoding="utf-8"))
    assert "1 skipped" in run("issues", "--repo", REPOSITORY, "--yes").stdout
