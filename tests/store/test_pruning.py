import os

from agentic_evals.project.root import open_project
from agentic_evals.store.home import app_folder
from agentic_evals.store.pruning import SESSIONS_KEPT, prune
from agentic_evals.store.sessions import SessionStore
from tests.support.agent import in_process
from tests.support.data import at_deliberate, sighting
from tests.support.github import REPOSITORY
from tests.support.project import write


def aged(app, names):
    """Those of some sessions that keep their evidence once they are old."""
    for name in names:
        write(app, {f"sessions/{name}/evidence/a.png": ""})
        os.utime(app / f"sessions/{name}/session.json", (0, 0))
    prune(app)
    return [name for name in names if (app / "sessions" / name / "evidence").exists()]


async def test_evidence_goes_once_it_is_old_and_nobody_needs_it(github):
    done, triaged, filed, *latest = (at_deliberate(sighting()) for _ in range(SESSIONS_KEPT + 3))
    app, names = app_folder(open_project().app), [e.session.id for e in (done, triaged, filed)]
    filed.finish_triage()
    filed.choose_action("issues", REPOSITORY, list(filed.decisions.triage.entries))
    filed.confirm(filed.issues.preview(), lambda _: None)
    for wizard in (done, *latest):
        SessionStore(app, wizard.session.id).update(step="done")
    write(app, {"captures/old/a.png": "", "captures/new/a.png": ""})
    os.utime(app / "captures/old", (0, 0))
    assert aged(app, [*names, latest[0].session.id]) == [*names[1:], latest[0].session.id]
    assert [path.name for path in app.glob("captures/*")] == ["new"]

    github.issues[0]["state"] = "closed"
    latest[-1].issues.preview_issues([], REPOSITORY)
    assert aged(app, names) == [triaged.session.id]

    async with in_process() as agent:
        finding = done.report.findings[0].id
        reply = await agent.call("get_screenshot", finding_id=finding, session_id=names[0])
    assert "screenshot" in reply["message"]
