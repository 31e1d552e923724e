"""Running a program so that neither it, nor anything that it starts, outlives its time."""

import os
import secrets
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from agentic_evals.model.errors import Problem
from agentic_evals.model.secrets import HIDDEN
from agentic_evals.model.text import without_ansi
from agentic_evals.project.environment import secrets_by_name

MARK = "AGENTIC_EVALS_PROCESS"
_QUIET = {
    "CI": "true",
    "BROWSER": "none",
    "NO_COLOR": "1",
    "FORCE_COLOR": "0",
    "npm_config_update_notifier": "false",
}
_SECONDS_OF_GRACE = 1
_LINES_KEPT = 40
_LONGEST_LINE = 4096
_MAX_BYTES = 200_000_000


@dataclass(frozen=True)
class Ended:
    code: int
    tail: tuple[str, ...]
    """The last lines that it wrote, apart from its data."""
    data: bytes = b""


def run(
    command: str | Sequence[str],
    folder: Path,
    seconds: float,
    stop: threading.Event,
    *,
    search: Sequence[Path] = (),
    on_line: Callable[[str], None] = lambda _: None,
    keeps_stdout: bool = False,
    variables: Mapping[str, str] = {},
    given: bytes | None = None,
) -> Ended:
    """A string goes to the shell. `search` comes before the PATH. Raises TimeoutError."""
    mark = secrets.token_hex(8)
    path = os.pathsep.join([*map(str, search), os.environ.get("PATH", os.defpath)])
    tail: deque[str] = deque(maxlen=_LINES_KEPT)
    data: list[bytes] = []
    try:
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env={**os.environ, **_QUIET, **variables, "PATH": path, MARK: mark},
            stdin=subprocess.DEVNULL if given is None else subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if keeps_stdout else subprocess.STDOUT,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise Problem(f"It could not be started: {error}.") from None

    def read_lines(stream: IO[bytes]) -> None:
        hidden = secrets_by_name().values()
        with stream:
            while raw := stream.readline(_LONGEST_LINE):
                line = without_ansi(raw.decode(errors="replace")).rstrip()
                for secret in hidden:
                    line = line.replace(secret, HIDDEN)
                if line:
                    tail.append(line)
                    on_line(line)

    def read_data(stream: IO[bytes]) -> None:
        with stream:
            data.append(stream.read(_MAX_BYTES))

    def write(stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            stream.write(given or b"")

    jobs = {process.stdout: read_data if keeps_stdout else read_lines, process.stderr: read_lines}
    jobs[process.stdin] = write
    readers = [
        threading.Thread(target=job, args=(stream,), daemon=True)
        for stream, job in jobs.items()
        if stream
    ]
    deadline, watchdog = time.monotonic() + seconds, None
    try:
        watchdog = _watchdog_of(process)
        for reader in readers:
            reader.start()
        while process.poll() is None:
            if stop.wait(0.02) or time.monotonic() > deadline:
                raise TimeoutError
    finally:
        if watchdog:
            watchdog.kill()
            watchdog.communicate()
        _end_tree(process, mark)
    for reader in readers:
        reader.join(max(1, deadline - time.monotonic()))
    return Ended(process.returncode, tuple(tail), b"".join(data))


def _watchdog_of(process: subprocess.Popen[bytes]) -> subprocess.Popen[bytes] | None:
    """It ends the process's group when its pipe closes, as that does even if we are killed."""
    if sys.platform == "win32":
        return None
    return subprocess.Popen(
        ["/bin/sh", "-c", f"read _; kill -s KILL -- -{process.pid}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _end_tree(process: subprocess.Popen[bytes], mark: str) -> None:
    """A daemon leaves both its parent and its group, but it keeps the environment."""
    doomed: list[psutil.Process] = []
    if process.poll() is None:
        with suppress(psutil.Error):
            doomed = psutil.Process(process.pid).children(recursive=True)
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            # A dev server that is killed outright leaves a lock, and the next one refuses to start.
            os.killpg(process.pid, signal.SIGTERM)
            _wait_for(doomed)
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
    for each in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if each in doomed or each.environ().get(MARK) == mark:
                each.kill()


def _wait_for(processes: list[psutil.Process]) -> None:
    deadline = time.monotonic() + _SECONDS_OF_GRACE
    for processe in processes:
        with suppress(psutil.Error):
            while processe.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.01)
