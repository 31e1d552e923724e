"""Make terminal.png and audit.png in a real kitty, after a real review of the demo shop.

It needs Xvfb, kitty and ImageMagick. Run: python -m screenshots.in_kitty
"""

import argparse
import os
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.command import COMMAND

FINDING = "Text is too faint with #9aa3af"
SETTINGS = {
    "font_family": "DejaVu Sans Mono",
    "font_size": 12,
    "background": "#16181f",
    "window_padding_width": 8,
    "remember_window_size": "no",
    "initial_window_width": "160c",
    "initial_window_height": "45c",
    "allow_remote_control": "socket-only",
}
PATIENCE_SECONDS = 60
SECONDS_TO_DRAW = 2


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def photograph(scratch: str, folder: Path) -> None:
    def remote(*command):
        asked = ["kitty", "@", "--to", socket, *command]
        return subprocess.run(asked, capture_output=True, text=True).stdout

    def press(keys, until):
        remote("send-text", keys)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while until not in (screen := remote("get-text")):
            assert time.monotonic() < deadline, f"{until} never showed:\n{screen}"
        return screen

    def snap(name):
        time.sleep(SECONDS_TO_DRAW)
        subprocess.run(["import", "-window", "root", "-trim", "+repage", folder / name], check=True)

    socket = f"unix:{scratch}/kitty"
    with ExitStack() as stack:
        server = ("Xvfb", "-displayfd", "1", "-screen", "0", "2400x1400x24")
        display = stack.enter_context(running(*server, stdout=subprocess.PIPE, text=True))
        os.environ["DISPLAY"] = f":{display.stdout.readline().strip()}"
        settings = [f"--override={name}={value}" for name, value in SETTINGS.items()]
        kitty = ("kitty", "--config=NONE", f"--listen-on={socket}", *settings)
        stack.enter_context(running(*kitty, COMMAND, "tui", cwd=scratch))
        press("", until="Unfinished")
        screen = press("r", until="To decide")
        rows = [line for line in screen.splitlines() if "· P" in line[:8]]
        press("a" * next(n for n, row in enumerate(rows) if FINDING in row), until="style.css:")
        snap("terminal.png")
        press("A", until="Question 1 of")
        press("sss", until="Question 4 of")
        snap("audit.png")
        remote("send-text", "q")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path(__file__).parent)
    folder = parser.parse_args().folder.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(AGENTIC_EVALS_HOME=f"{scratch}/home", LIBGL_ALWAYS_SOFTWARE="1")
        os.environ.update(LC_ALL="C.UTF-8")
        review = [COMMAND, "review", "--demo", "--no-model", "--skip", "lighthouse"]
        subprocess.run(review, cwd=scratch, stdout=subprocess.DEVNULL)
        photograph(scratch, folder)


if __name__ == "__main__":
    main()
