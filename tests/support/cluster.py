"""A real Dask scheduler and its workers, as processes that share no folder with the review."""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

import psutil
from distributed import Client


def kill(process):
    """With its browser, as when a machine goes."""
    with suppress(psutil.Error):
        for each in (parent := psutil.Process(process.pid), *parent.children(recursive=True)):
            with suppress(psutil.Error):
                each.kill()
    process.wait()


@contextmanager
def cluster(folder, size):
    """Gives a client, and the workers' processes."""
    folder.mkdir()
    environment = os.environ | {
        "AGENTIC_EVALS_HOME": str(folder / "home"),
        "DASK_TEMPORARY_DIRECTORY": str(folder),
    }
    with ExitStack() as stack:

        def start(role, *arguments):
            command = [sys.executable, "-m", "dask", role, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "address.json"]
            log = stack.enter_context((folder / f"{role}.log").open("ab"))
            process = subprocess.Popen(
                [*command, *arguments], cwd=folder, env=environment, stderr=log
            )
            stack.callback(kill, process)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(size)]
        address = str(folder / "address.json")
        with Client(scheduler_file=address, set_as_default=False, timeout=120) as client:
            if size:
                client.wait_for_workers(size, timeout=120)
            yield client, workers
