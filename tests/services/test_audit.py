"""A person's answers, from the question to the finding and the table of criteria."""

import json

import pytest

from agentic_evals.evals.catalogue import built_in
from agentic_evals.model.errors import BadInput
from agentic_evals.model.wcag import CRITERIA
from agentic_evals.project.root import open_project
from agentic_evals.services import audit
from agentic_evals.services.reports import render
from agentic_evals.services.wizard import Wizard
from tests.support.server import page
from tests.support.shop import PICTURE

CAT = page(f'<img src="{PICTURE}" alt="A cat" width="90" height="90">')
VIDEO = page('<video src="data:video/mp4;base64,AAAA" controls width="200" height="100"></video>')


@pytest.fixture
def reviewed(site, start, browser):
    async def reviewed(html, evals=("axe", "audit"), **options):
        site.routes["/"] = html
        wizard = start(site.url, evals=evals, pool=browser.pool, **options)
        await browser.run(wizard.run(lambda _: None))
        return wizard

    return reviewed


def about(wizard, rule):
    return [question for question in audit.questions(wizard) if question.places[0].rule == rule]


def statuses(wizard):
    return {row.criterion.number: row.status for row in audit.table(wizard)}


def test_every_criterion_is_checked_or_asked_about():
    asked = {n for e in built_in().values() if e.asks_people for r in e.rules for n in r.wcag}
    checked = {n for e in built_in().values() for rule in e.rules for n in rule.wcag}
    assert len(CRITERIA) == 55
    assert asked == {number for number, each in CRITERIA.items() if each.needs_person}
    assert CRITERIA.keys() - checked == {"2.5.8"}, "axe-core has that one"


async def test_a_no_is_a_violation_until_a_person_has_seen_the_change(reviewed, browser):
    wizard = await reviewed(CAT)
    assert (wizard.report.findings, statuses(wizard)["1.1.1"]) == ((), "needs a person")
    audit.answer(wizard, about(wizard, "audit-picture-text"), "no")
    [finding] = wizard.report.findings
    assert (finding.verdict, finding.priority, statuses(wizard)["1.1.1"]) == (
        "violation",
        "P1",
        "fails",
    )
    assert finding.places[0].opinion.startswith("Confirmed by ")
    assert (await browser.run(wizard.verify([finding.id]))).results[0].outcome == "still-failing"

    again = await reviewed(CAT)
    assert [each.id for each in again.report.findings] == [finding.id]
    changed = await reviewed(CAT.replace("A cat", "A red ball"))
    assert (changed.report.findings, changed.report.resolved) == ((), ())
    audit.answer(changed, about(changed, "audit-picture-text"), "yes")
    assert statuses(changed)["1.1.1"] == "checked by a person"
    assert len((await reviewed(CAT.replace("A cat", "A red ball"))).report.resolved) == 1


async def test_an_unsure_measurement_is_settled_and_unsettled_by_its_answer(reviewed):
    wizard = await reviewed(VIDEO, ("axe",))
    [unsure] = wizard.report.findings
    wizard.decisions.keep([unsure.id])

    def answer(reply):
        audit.answer(wizard, about(wizard, "video-caption"), reply)
        resumed = Wizard.resume(open_project(), wizard.session.id)
        assert resumed.report.findings == wizard.report.findings
        return [(e.finding.verdict, e.status) for e in resumed.decisions.triage.entries.values()]

    assert answer("yes") == []
    assert answer("no") == [("violation", "undecided")]
    assert answer(None) == [("unsure", "kept")]
    answer("yes")
    assert (await reviewed(VIDEO, ("axe",))).report.findings == ()


async def test_the_table_claims_no_more_than_was_checked(reviewed, site):
    wizard = await reviewed(page('<p style="color:#bbb">Faint</p>'))
    audit.answer(wizard, about(wizard, "audit-title"), "yes")
    wizard.decisions.dismiss([wizard.report.findings[0].id], "Later | perhaps.")
    now = statuses(wizard)
    assert [now[number] for number in ("1.4.3", "2.4.2", "3.1.1", "1.2.2", "2.1.2", "2.4.3")] == [
        "fails",
        "checked by a person",
        "passed what we check",
        "does not apply",
        "needs a person",
        "needs a person",
    ]
    rows = {
        line.split()[1]: line.split(" | ")[1]
        for line in audit.as_markdown(wizard).splitlines()
        if line[:2] == "| "
    }
    assert [rows[number] for number in ("1.4.3", "2.4.2", "3.1.1", "1.2.2")] == [
        "Does Not Support",
        "Supports",
        "Not Evaluated",
        "Not Applicable",
    ]
    assert "Checked by a person." in "".join(render(wizard, "html"))

    assert statuses(await reviewed(CAT, ("axe",)))["1.2.2"] == "needs a person"
    assert statuses(await reviewed(CAT, level="A"))["1.4.3"] == "needs a person"


async def test_a_page_that_was_not_reviewed_keeps_everything_from_passing(site, start, browser):
    site.routes["/"] = CAT
    wizard = start(site.url, f"{site.url}/gone", evals=("axe", "audit"), pool=browser.pool)
    await browser.run(wizard.run(lambda _: None))
    audit.answer(wizard, audit.questions(wizard), "yes")
    assert set(statuses(wizard).values()) == {"needs a person"}


async def test_the_file_keeps_its_comments_and_names_its_mistakes(reviewed, workspace):
    wizard, path = await reviewed(CAT), workspace / ".evals/audit.json"
    [question] = about(wizard, "audit-picture-text")
    both = [{"question": question.id, "answer": said, "by": "QA"} for said in ("No", "yes")]
    path.write_text(f"// Ours\n{json.dumps({'answers': both})}")
    assert about(wizard, "audit-picture-text")[0].answer.answer == "no"
    audit.answer(wizard, [question], "yes")
    assert path.read_text().startswith("// Ours")
    assert (path.read_text().count(question.id), "A cat" in path.read_text()) == (1, False)
    path.write_text('{"answers": [{"question": "Q-1", "answer": "maybe", "by": "QA"}]}')
    with pytest.raises(BadInput, match=r'audit\.json:1:\d+ has the unknown answer "maybe"'):
        await reviewed(CAT)


@pytest.mark.parametrize("alt", ['alt=""', 'alt="image" class="new"'])
async def test_only_a_person_passes_what_a_person_failed(reviewed, alt):
    wizard = await reviewed(CAT)
    audit.answer(wizard, about(wizard, "audit-picture-text"), "no")
    assert (await reviewed(CAT.replace('alt="A cat"', alt))).report.resolved == ()


async def test_another_window_sees_a_no(reviewed):
    wizard = await reviewed(CAT)
    other = Wizard.resume(open_project(), wizard.session.id)
    audit.answer(wizard, about(wizard, "audit-picture-text"), "no")
    assert statuses(other)["1.1.1"] == "fails"


async def test_nothing_is_supported_or_set_aside_unseen(reviewed):
    narrow = "<style>@media (min-width: 500px) { video { display: none } }</style>"
    wizard = await reviewed(
        VIDEO.replace("<video", f'{narrow}<img src="{PICTURE}" alt="A" width="90"><video'),
        ("audit",),
    )
    audit.answer(wizard, about(wizard, "audit-picture-text"), "yes")
    assert {statuses(wizard)[number] for number in ("1.1.1", "1.2.4", "3.3.4")} == {
        "needs a person"
    }
