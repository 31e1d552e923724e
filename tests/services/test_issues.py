import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from agentic_evals.github import connection
from agentic_evals.model.errors import BadInput
from agentic_evals.model.session import Rewrite
from agentic_evals.services.wizard import OutOfOrder
from tests.support.data import at_deliberate, sighting
from tests.support.github import REPOSITORY
from tests.support.project import write

TWO = (sighting("image-alt"), sighting("label", severity="serious"))


def at_confirm(sightings=TWO, action="issues", destination=REPOSITORY):
    wizard = at_deliberate(*sightings)
    wizard.finish_triage()
    wizard.choose_action(action, destination, list(wizard.decisions.triage.entries))
    return wizard


def confirmed(wizard):
    wizard.confirm(wizard.issues.preview(), lambda _: None)
    return [outcome.result for outcome in wizard.session.outcomes]


def test_exactly_what_was_previewed_is_created(github):
    wizard = at_confirm((*TWO, sighting("region", severity="minor")))
    first, _, last = wizard.decisions.triage.entries
    wizard.issues.rewrite(first, Rewrite(title="Mine", body="My **own** text"))
    wizard.issues.toggle_dropped(last)
    preview = wizard.issues.preview()
    assert github.posts == 0
    assert confirmed(wizard) == ["created", "created"]
    assert [(each["title"], each["body"]) for each in github.issues] == [
        (item.draft.title, item.draft.body) for item in preview.to_make
    ]
    assert github.issues[1]["title"] == "[P1] [Accessibility] Title of label"
    assert [each["name"] for each in github.issues[1]["labels"]] == [
        "agentic-evals",
        "P1",
        "accessibility",
    ]
    assert confirmed(at_confirm()) == ["skipped", "skipped"]


def test_an_issue_is_recognised_though_closed_edited_unlabelled_and_buried(github):
    confirmed(at_confirm())
    for issue in github.issues:
        body = "A note\r\n" + issue["body"].replace("\n", "\r\n") + "\r\nAnother"
        issue.update(
            state="closed", state_reason="not_planned", title="Renamed", labels=[], body=body
        )
    for number in range(250):
        github.add(f"Other {number}", None, kind="pull" if number % 2 else "issues")
    assert confirmed(at_confirm()) == ["skipped", "skipped"]


def test_a_finding_is_recognised_when_merged_or_when_its_places_change(github):
    confirmed(at_confirm())
    assert confirmed(at_confirm([sighting("image-alt", cause="regrouped")])) == ["skipped"]
    assert confirmed(at_confirm([sighting("image-alt", "another")])) == ["updated"]
    assert confirmed(at_confirm([sighting("image-alt", route="/elsewhere")])) == ["created"]
    github.issues[0]["state"] = "closed"
    assert confirmed(at_confirm([sighting("image-alt", "a third")])) == ["created"]


def test_a_pull_request_that_quotes_an_issue_is_not_that_issue(github):
    wizard = at_confirm(TWO[:1])
    github.add("A fix", wizard.issues.preview().items[0].draft.body, kind="pull")
    assert confirmed(wizard) == ["created"]


@pytest.mark.parametrize(
    ("mishap", "posts"),
    [
        pytest.param((502, True), 2, id="502 after it was stored"),
        pytest.param((None, True), 2, id="no answer after it was stored"),
        pytest.param((502, False), 3, id="502 before it was stored"),
    ],
)
def test_an_unclear_answer_never_doubles_an_issue(github, mishap, posts):
    github.mishaps = [mishap]
    assert confirmed(at_confirm()) == ["created", "created"]
    assert (len(github.issues), github.posts) == (2, posts)


def test_a_retry_sends_only_what_failed(github):
    github.mishaps = [(422, False)]
    wizard = at_confirm()
    assert confirmed(wizard) == ["failed", "created"]
    assert [outcome.result for outcome in wizard.retry()] == ["created", "created"]
    assert len(github.issues) == 2


def test_a_rate_limit_that_lasts_stops_the_rest(github, monkeypatch):
    monkeypatch.setattr(connection, "SECONDARY_WAIT", 0)
    github.mishaps = [(429, False)] * 3
    wizard = at_confirm()
    assert confirmed(wizard) == ["failed", "failed"]
    assert github.posts == 3
    assert "rate limit" in wizard.session.outcomes[1].note


def test_two_windows_that_confirm_at_once_create_each_issue_once(github):
    wizards = [at_confirm(), at_confirm()]
    previews = [wizard.issues.preview() for wizard in wizards]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda w, preview: w.confirm(preview, lambda _: None), wizards, previews))
    assert len(github.issues) == 2


def test_what_stands_in_the_way_is_named_and_the_preview_still_works(github, monkeypatch):
    def obstacle(**options):
        preview = at_confirm(**options).issues.preview()
        assert len(preview.to_make) == 2
        return str(preview.obstacle)

    assert "was not found" in obstacle(destination="acme/other")
    github.has_issues = False
    assert "turned off" in obstacle()
    monkeypatch.setenv("GITHUB_TOKEN", "expired")
    assert "does not accept the token" in obstacle()
    monkeypatch.delenv("GITHUB_TOKEN")
    assert "no GitHub token" in obstacle()


@pytest.mark.skipif(os.name == "nt", reason="The stand-in for gh is a shell script.")
def test_the_token_can_come_from_gh(github, monkeypatch, tmp_path):
    (tmp_path / "gh").write_text('#!/bin/sh\n[ "$1 $2" = "auth token" ] && echo $TOKEN\n')
    (tmp_path / "gh").chmod(0o755)
    monkeypatch.setenv("TOKEN", os.environ["GITHUB_TOKEN"])
    monkeypatch.delenv("GITHUB_TOKEN")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert confirmed(at_confirm()) == ["created", "created"]


def test_a_plan_of_work_needs_no_token_and_overwrites_nothing(workspace):
    confirmed(at_confirm(action="actionize", destination="plan.md"))
    text = (workspace / "plan.md").read_text(encoding="utf-8")
    assert text.index("## 1. P0: Title of image-alt") < text.index("## 2. P1: Title of label")
    with pytest.raises(BadInput, match="exists already"):
        at_confirm(action="actionize", destination="plan.md")


def test_nothing_is_published_out_of_order(github):
    preview = at_confirm().issues.preview()
    with pytest.raises(OutOfOrder):
        at_deliberate(*TWO).confirm(preview, lambda _: None)
    assert github.issues == []


def test_a_template_gives_the_format_and_keeps_a_pages_text_as_text(github, workspace):
    template = (
        "---\r\nname: UI\r\ntitle: 'a11y: {{ title }}'\r\nlabels: [ui, {{ severity }}]\r\n---\r\n"
        "**{{ priority }}** {{ finding.title }}\r\n"
        "{% for place in places %}\r\n- {{ place.selector }}\r\n{% endfor %}\r\n"
    )
    write(workspace, {".evals/issue-template.md": "\ufeff" + template})
    confirmed(at_confirm([sighting(title="Ask @octocat")]))
    (issue,) = github.issues
    assert issue["title"] == "a11y: Ask @octocat"
    assert "**P0** Ask `@octocat`\n- `#a`" in issue["body"]
    assert [each["name"] for each in issue["labels"]][-2:] == ["ui", "critical"]
    assert confirmed(at_confirm([sighting()])) == ["skipped"]


@pytest.mark.parametrize(
    ("template", "said"),
    [
        ("{{ titel }}", "Did you mean title"),
        ("---\ntitle: x\n---\n\n{% for %}", "issue-template.md:5"),
        ("{{ title.__class__.__mro__ }}", "unsafe"),
    ],
)
def test_a_wrong_template_is_refused(github, workspace, template, said):
    write(workspace, {".evals/issue-template.md": template})
    with pytest.raises(BadInput, match=said):
        at_confirm().issues.preview()


def test_a_huge_finding_fits_and_is_known_again(github):
    many = [sighting(name=f"n{n}" + "x" * 3000, route=f"/{n % 700}") for n in range(1500)]
    assert confirmed(at_confirm(many)) == ["created"]
    assert confirmed(at_confirm(many)) == ["skipped"]


def test_a_strangers_copy_of_a_marker_blocks_nothing(github):
    confirmed(at_confirm(TWO[:1]))
    github.issues[0] |= {"user": {"login": "stranger"}, "author_association": "NONE"}
    assert confirmed(at_confirm(TWO[:1])) == ["created"]
    github.issues[1] |= {"user": {"login": "github-actions[bot]"}, "author_association": "NONE"}
    assert confirmed(at_confirm(TWO[:1])) == ["skipped"]


def test_an_archived_repository_is_named_as_such(github):
    github.about |= {"archived": True}
    assert "Unarchive" in str(at_confirm().issues.preview().obstacle)


def test_a_secondary_rate_limit_that_names_no_wait_is_waited_for(github, monkeypatch):
    monkeypatch.setattr(connection, "SECONDARY_WAIT", 0)
    wizard, refusals = at_confirm(TWO[:1]), iter([False, False, True])
    preview = wizard.issues.preview()
    github.limited, github.retry_after = lambda: next(refusals, False), {}
    assert [each.result for each in wizard.issues.send(preview, lambda _: None)] == ["created"]
    assert next(refusals, None) is None
