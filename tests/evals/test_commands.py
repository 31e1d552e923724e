import asyncio

import psutil
import pytest

from agentic_evals.model.events import EvalStarted
from agentic_evals.reports.brief import brief
from tests.support.project import commands, lines_of, python, row_of, write


async def test_commands_fail_on_their_exit_code_or_a_pattern_anywhere_in_their_output(
    workspace, start
):
    flood = "print('DEPRECATED: old'); [print('more') for _ in range(50_000)]"
    write(
        workspace,
        commands(
            {"name": "Good one", "command": python("print('a.js:1: fine')"), "kind": "lint"},
            {"name": "build", "command": python("exit('No module x')"), "kind": "build"},
            {
                "name": "noisy",
                "command": python(flood),
                "failOn": "pattern",
                "pattern": "DEPRECATED",
            },
            {"name": "grep", "command": python("exit(1)"), "failOn": "pattern", "pattern": "x"},
        )
        | {"a.js": "let a"},
    )
    wizard = start(evals=("good-one,build,noisy,grep",), trust=True)
    report = await wizard.run(lambda _: None)
    found = {finding.rule: finding for finding in report.findings}
    assert set(found) == {"build", "noisy"}
    assert report.complete
    assert found["build"].reaches("P1")
    assert "No module x" in brief(found["build"], wizard.plan)
    assert "DEPRECATED: old" in found["noisy"].places[0].detail
    assert len(found["noisy"].places[0].output) < 5000


async def test_a_linters_output_becomes_places_grouped_by_code(workspace, review):
    output = (
        "src/a b.ts(2,5): error TS2322: Wrong type.\\n"
        "src/c.py:1:1: F401 unused\\nsrc/c.py:2: note: see above\\nhttp://x.y:80: no file"
    )
    check = {"name": "types", "kind": "typecheck", "cwd": "web"}
    write(workspace, {"web/src/a b.ts": "\nlet a", "web/src/c.py": "import os"})
    write(workspace, commands(check | {"command": python(f"exit('{output}')")}))
    assert lines_of(await review(evals=("types",), trust=True)) == {
        ("types/ts2322", "web/src/a b.ts", 2),
        ("types/f401", "web/src/c.py", 1),
    }


async def test_a_command_that_hangs_or_is_missing_leaves_a_gap_and_the_rest_run(workspace, review):
    write(
        workspace,
        commands(
            {"name": "hangs", "command": python("import time; time.sleep(600)"), "timeout": 0.5},
            {"name": "missing", "command": "no-such-program --check"},
            {"name": "lost", "command": "echo", "cwd": "gone"},
            {"name": "fine", "command": "echo"},
        ),
    )
    report = await review(trust=True)
    outcomes = {row.eval: row.outcome for row in report.coverage}
    assert outcomes == {"hangs": "errored", "missing": "skipped", "lost": "errored", "fine": "ran"}
    assert "no-such-program" in row_of(report, "missing").reason
    assert len(report.gaps()) == 3


@pytest.mark.slow
async def test_a_command_waits_for_the_pages_and_cancelling_ends_it(workspace, site, start):
    site.routes["/"] = "<p>Hi"
    started = asyncio.Event()
    site.routes["/started"] = lambda handler: (handler.reply(""), wake())
    source = (
        "import os, time, urllib.request as u; open('pid', 'w').write(str(os.getpid()));"
        f"u.urlopen('{site.url}/started'); time.sleep(600)"
    )
    write(workspace, commands({"name": "slow", "command": python(source)}))
    wizard, events = start(site.url, evals=("overflow", "slow"), trust=True), []
    loop = asyncio.get_running_loop()

    def wake():
        loop.call_soon_threadsafe(started.set)

    running = asyncio.create_task(wizard.run(events.append))
    await started.wait()
    assert events[-1] == EvalStarted("code-quality", "slow", ".", "")
    wizard.cancel()
    report = await running
    assert (row_of(report, "overflow").outcome, row_of(report, "slow").outcome) == (
        "ran",
        "skipped",
    )
    pid = int((workspace / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


async def test_a_command_that_crashed_or_stopped_early_resolves_nothing(workspace, review):
    async def run(*said, code=1, **settings):
        line = python(f"print(*{said!r}, sep=chr(10)); exit({code})")
        write(workspace, commands({"name": "lint", "command": line, "kind": "lint"} | settings))
        return await review(evals=("lint",), trust=True)

    write(workspace, {"a.py": "a", "b.py": "b", "c.py": "c"})
    annotation = "::error title=rule-b,file=b.py,line=1,col=2::Bad."
    await run("a.py:1: E1 bad", annotation)
    write(workspace, {"b.py": "b = 1"})
    assert not (await run("c.py:1: E9 cannot be parsed")).resolved
    write(workspace, {"c.py": "c = 1"})
    crashed = await run("Out of memory", failOn="pattern", pattern="bad")
    assert (crashed.complete, crashed.resolved) == (False, ())
    assert {f.rule for f in (await run("a.py:1: E1 bad")).resolved} == {"lint/rule-b", "lint/e9"}
