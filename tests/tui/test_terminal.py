"""The installed command on a real terminal."""

import os
import select
import subprocess
import time
from contextlib import contextmanager

import psutil
import pytest

from agentic_evals.services.wizard import Wizard
from tests.support.command import COMMAND
from tests.support.data import at_deliberate, sighting

pty = pytest.importorskip("pty")


@contextmanager
def terminal():
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "36"}
    process = subprocess.Popen(
        [COMMAND], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    )

    def send(keys, until):
        os.write(ours, keys.encode())
        seen = b""
        while until.encode() not in seen:
            assert select.select([ours], [], [], 60)[0], seen.decode(errors="replace")
            seen += os.read(ours, 65536)

    try:
        send.process = psutil.Process(process.pid)
        yield send
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


@pytest.mark.slow
def test_a_kill_during_triage_loses_no_decision_even_of_keys_typed_in_one_burst():
    wizard = at_deliberate(*(sighting(f"rule-{number}") for number in range(4)))
    with terminal() as send:
        send("", until="Unfinished")
        send("r", until="Findings")
        send("aeA quiz titl\x1b[H\x1b[Fe\r", until="Edited")
        send("xNot ours\r", until="Dismissed")
    with terminal() as send:
        send("", until="at Deliberate, 3 decisions")
    entries = Wizard.resume(wizard.project, wizard.session.id).decisions.triage.entries.values()
    kept, dismissed, *_ = entries
    assert (kept.status, dismissed.finding.title) == ("kept", "A quiz title")
    assert dismissed.finding.dismissal.reason == "Not ours"


def test_the_browser_starts_on_plan_and_ends_with_the_wizard():
    with terminal() as send:
        send("", until="Preset")
        deadline = time.monotonic() + 60
        while len(children := send.process.children(recursive=True)) < 4:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        send("\x11", until="\x1b[?1049l")
        assert send.process.wait(60) == 0
        _, alive = psutil.wait_procs(children, 30)
        assert [each for each in alive if each.status() != "zombie"] == []
