"""Ending the browser's processes from outside."""

import signal
from contextlib import suppress

import psutil


def kill_all(kind, how=signal.SIGKILL):
    for each in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            line = " ".join(each.cmdline())
            is_browser = "--remote-debugging-pipe" in line and "--type=" not in line
            if is_browser if kind == "browser" else "--type=renderer" in line:
                each.send_signal(how)
