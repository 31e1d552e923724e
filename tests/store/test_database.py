import json
import os
import subprocess
import sys

import pytest

from agentic_evals.model.errors import Problem
from agentic_evals.store.database import Damaged, transaction

WRITER = """
import sys, pathlib
from agentic_evals.store.database import transaction
for number in range(int(sys.argv[2])):
    with transaction(pathlib.Path(sys.argv[1])) as database:
        database.table("rows").insert({"number": number, "padding": "x" * 2000})
    print(number, flush=True)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data.json"


def writer(path, rows):
    command = [sys.executable, "-c", WRITER, str(path), str(rows)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def count(path):
    with transaction(path) as database:
        return len(database.table("rows"))


def test_two_processes_lose_none_of_each_others_writes(path):
    for process in [writer(path, 60), writer(path, 60)]:
        process.communicate()
    assert count(path) == 120


def test_a_kill_loses_no_acknowledged_write(path):
    acknowledged = 0
    for lines in (3, 11, 17, 26):
        with writer(path, 10_000) as process:
            acknowledged += sum(bool(process.stdout.readline()) for _ in range(lines))
            process.kill()
            acknowledged += len(process.stdout.readlines())
        assert count(path) >= acknowledged


def test_a_full_disk_leaves_the_old_content(path, monkeypatch):
    with transaction(path) as database:
        database.table("rows").insert({})

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Problem, match="No space left"), transaction(path) as database:
        database.table("rows").insert({})
    assert count(path) == 1
    assert not list(path.parent.glob("*.tmp"))


@pytest.mark.parametrize("content", [b'{"meta": {"1"', b"[]", b"\xff\x00\xfe", b""])
def test_a_damaged_file_is_set_aside(path, content):
    path.write_bytes(content)
    with pytest.raises(Damaged):
        count(path)
    assert [aside.read_bytes() for aside in path.parent.glob("*.damaged-*")] == [content]
    assert count(path) == 0


def test_a_newer_format_is_refused_and_left_alone(path):
    path.write_text(json.dumps({"meta": {"1": {"format": 99}}}))
    with pytest.raises(Problem, match="newer agentic-evals"):
        count(path)
    assert "99" in path.read_text()
