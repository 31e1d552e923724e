"""Running the installed command."""

import shutil
import subprocess
import sysconfig

COMMAND = shutil.which("agentic-evals", path=sysconfig.get_path("scripts"))


def run(*arguments):
    done = subprocess.run([COMMAND, *arguments], capture_output=True, encoding="utf-8", timeout=180)
    assert "Traceback" not in done.stderr
    assert "unexpectedly" not in done.stderr, done.stderr
    return done
