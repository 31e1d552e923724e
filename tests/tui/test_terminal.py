"""The installed command on a real terminal."""

import base64
import io
import os
import re
import select
import subprocess
import time
from contextlib import contextmanager

import psutil
import pytest
from PIL import Image

from agentic_evals.model.terms import Box
from agentic_evals.services.wizard import Wizard
from tests.support.command import COMMAND
from tests.support.data import at_deliberate, sighting

pty = pytest.importorskip("pty")

PLAIN = "\x1b[?64;1;2;6;22c"
KITTY = "\x1bP>|kitty(0.26.5)\x1b\\\x1b[6;20;10t\x1b[?62;c"
SIXEL = "\x1b[6;20;10t\x1b[?1;0;16S\x1b[?63;1;4c"
TMUX = "\x1bP>|tmux 3.4\x1b\\\x1b[?1;2;4c"


@contextmanager
def terminal(answer=PLAIN, typed_ahead=""):
    """`answer` is its reply when asked what it can do. `send` gives all that it was sent."""
    ours, theirs = pty.openpty()
    os.write(ours, typed_ahead.encode())
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "36"}
    process = subprocess.Popen(
        [COMMAND], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    )

    def send(keys, until):
        os.write(ours, keys.encode())
        seen = b""
        while until.encode() not in seen:
            assert select.select([ours], [], [], 60)[0], seen.decode(errors="replace")
            seen += (new := os.read(ours, 65536))
            if b"\x1b[c" in new:
                os.write(ours, answer.encode())
        return seen.decode(errors="replace")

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


@pytest.fixture
def screenshot():
    seen = sighting().with_place(evidence=("crop.png",), outline=Box(5, 5, 10, 10))
    image = Image.effect_noise((120, 60), 80).convert("RGB")
    image.save(at_deliberate(seen).folder / "crop.png")
    return image


@pytest.mark.slow
def test_kitty_gets_the_screenshot_which_makes_way_for_a_dialog_and_the_next_step(screenshot):
    last_chunk, erase = "m=0;", "\x1b_Ga=d"
    with terminal(KITTY) as send:
        send("", until="Unfinished")
        sent = send("r", until="\x1b\\\x1b8")
        png = base64.b64decode("".join(re.findall(r"m=[01];([^\x1b]*)", sent)))
        drawn = Image.open(io.BytesIO(png))
        assert drawn.width >= screenshot.width
        assert drawn.width / drawn.height == pytest.approx(2, abs=0.05)
        assert last_chunk not in send("x", until=erase)
        send("\x1b", until=last_chunk)
        send("v", until=last_chunk)
        send("\x1b", until=last_chunk)
        assert last_chunk not in send("n", until=erase)


@pytest.mark.slow
def test_a_sixel_terminal_gets_no_more_colours_than_it_has(screenshot):
    with terminal(SIXEL) as send:
        send("", until="Unfinished")
        sent = send("r", until="\x1b\\\x1b8")
    assert 1 < len(re.findall(r"#\d+;2;", sent)) <= 16


@pytest.mark.slow
@pytest.mark.parametrize("answer", [PLAIN, TMUX, ""])
def test_a_terminal_without_pictures_is_sent_none(screenshot, answer, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with terminal(answer) as send:
        sent = send("", until="Unfinished") + send("r", until="Mend #a")
        sent += send("s", until="No judge ran") + send("\x11", until="\x1b[?1049l")
    assert not re.search(r"\x1b[P_]|▀", sent)


@pytest.mark.slow
def test_keys_that_are_typed_ahead_are_not_taken_for_the_terminals_answer():
    with terminal(KITTY, typed_ahead="example") as send:
        assert "\x1b[c" not in send("", until="Preset")
        send(".test", until="example.test")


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
