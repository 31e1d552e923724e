import os

from agentic_evals.project.root import open_project
from agentic_evals.store.pruning import SESSIONS_KEPT
from tests.compat.stored import PAGE, restore
from tests.support.agent import in_process
from tests.support.project import write


async def test_only_evidence_that_is_old_and_not_among_the_latest_goes(workspace, review_html):
    app = restore(workspace)
    (stored,) = app.glob("sessions/*")
    names = [f"20000101-{number:02}" for number in range(SESSIONS_KEPT + 1)]
    for name in names:
        write(app, {f"sessions/{name}/{each}": "" for each in ("session.json", "evidence/a.png")})
    write(app, {"captures/old/a.png": "", "captures/new/a.png": ""})
    for path in (*(f"sessions/{name}/session.json" for name in names[1:]), "captures/old"):
        os.utime(app / path, (0, 0))
    report = await review_html(PAGE, evals=("axe",))
    having = {path.parent.name for path in app.glob("*/*/evidence")}
    assert having == {names[0], *names[3:], report.run_id}
    assert [path.name for path in app.glob("captures/*")] == ["new"]
    assert all((app / "sessions" / name / "session.json").exists() for name in names)

    async with in_process() as agent:
        agent.desk.project = lambda _=None: open_project()
        finding = report.findings[0].id
        reply = await agent.call("get_screenshot", finding_id=finding, session_id=stored.name)
    assert "screenshot" in reply["message"]
