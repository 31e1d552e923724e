import pytest

from agentic_evals.model.errors import BadInput
from agentic_evals.services.wizard import Wizard
from tests.support.data import places
from tests.support.project import write
from tests.support.server import Site, page

FORM = page(
    '<button onclick="d.showModal()">Open</button><dialog id="d" aria-label="Form">'
    '<form method="post" action="/sent"><label>Name <input name="name"></label>'
    "<textarea></textarea><button>Send</button></form></dialog>"
)
STEPS = [{"click": "Open", "name": "dialog"}, {"fill": "Name", "value": "Ada"}, {"press": "Enter"}]
AXE = {"evals": ("axe",), "trust": True}


def flow(workspace, steps, **more):
    write(workspace, {".evals/flows/send.json": {"steps": steps, "viewports": "widest"} | more})


@pytest.mark.slow
async def test_each_named_state_is_reviewed_and_each_step_leaves_evidence(site, start, workspace):
    site.routes |= {"/": FORM, "/sent": page("<img src='data:,'>")}
    flow(workspace, STEPS)
    wizard = start(site.url, "flow:send", **AXE)
    report = await wizard.run(lambda _: None)
    assert {(each.rule, each.url) for each in places(report.findings)} == {
        ("label", "flow:send/dialog"),
        ("image-alt", "flow:send/end"),
    }
    assert places(report.findings, "label")[0].steps == 'Click "Open".'
    assert site.requests.count("/sent") == 1
    steps = report.pages[-1].steps
    assert [each.step for each in steps] == [
        'click "Open"',
        'fill "Name" with "Ada"',
        "press Enter",
    ]
    assert '"Name": [hidden]' in (wizard.folder / steps[1].evidence[1]).read_text()
    assert all((wizard.folder / each.evidence[0]).stat().st_size for each in steps)

    site.routes["/"] = FORM.replace("<textarea", '<textarea aria-label="Note"')
    label = next(each.id for each in report.findings if each.rule == "label")
    resumed = Wizard.resume(wizard.project, wizard.session.id)
    assert (await resumed.verify([label])).results[0].outcome == "fixed"
    assert site.requests.count("/sent") == 1


@pytest.mark.slow
async def test_a_failed_step_names_itself_and_resolves_nothing(site, review, start, workspace):
    site.routes["/"] = FORM
    flow(workspace, [{"click": "Accept", "optional": True}, {"click": "Open"}])
    assert places((await review(site.url, "flow:send", **AXE)).findings, "label")
    site.routes["/"] = FORM.replace(">Open<", ">Begin<")
    wizard = start(site.url, "flow:send", timeout=3, **AXE)
    report = await wizard.run(lambda _: None)
    assert (report.complete, report.resolved) == (False, ())
    assert 'Step 2 of the flow send (click "Open") failed' in report.gaps()[0]
    assert [each.outcome for each in report.pages[-1].steps] == ["skipped", "failed"]
    assert (wizard.folder / report.failed_steps[0][1].evidence[0]).exists()


async def test_a_flow_takes_no_step_until_it_is_trusted(site, review, workspace):
    site.routes["/"] = FORM
    flow(workspace, STEPS)
    write(workspace, {".evals/config.json": {"targets": [site.url]}})
    report = await review(evals=("axe",))
    assert "flow:send/dialog, flow:send/end were not reviewed. Not trusted" in report.gaps()[0]
    assert "/sent" not in site.requests
    assert len((await review(site.url, evals=("axe",))).pages) == 1


async def test_a_secret_is_not_typed_into_another_origin(site, review, workspace, monkeypatch):
    monkeypatch.setenv("NAME", "a-secret-77")
    with Site({"/": FORM}) as other:
        steps = [{"navigate": other.url}, STEPS[0], {"fill": "Name", "value": "${NAME}"}]
        flow(workspace, steps)
        site.routes["/"] = FORM
        report = await review(site.url, "flow:send/end", **AXE)
    assert f"It would give a secret to {other.url}" in report.gaps()[0]


async def test_trust_in_a_flow_covers_no_host_that_a_caller_names(start, workspace, monkeypatch):
    monkeypatch.setenv("NAME", "a-secret-77")
    flow(workspace, [{"fill": "Name", "value": "${NAME}"}])
    async with start("other.example", "flow:send", **AXE).reaching() as reach:
        (refusal,) = reach.access.refusals.values()
    assert "https://other.example is not known to be the app" in refusal


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ([{"clik": "Open"}], "Did you mean click?"),
        ([{"click": "Open", "press": "Enter"}], "exactly one of"),
        ([{"fill": "Name"}], 'need a "value"'),
        ([{"wait": 5000}], "seconds up to 60"),
        ([{"click": "A", "name": "x"}, {"click": "B", "name": "X"}], "repeats a state's name"),
        ([], "steps"),
    ],
)
def test_a_mistake_is_named_with_its_line(steps, said, start, workspace):
    flow(workspace, steps)
    with pytest.raises(BadInput, match=r"send\.json:\d") as raised:
        start("localhost:1", "flow:send")
    assert said in str(raised.value)
