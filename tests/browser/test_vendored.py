import hashlib
from pathlib import Path

from agentic_evals import browser


def test_axe_core_is_its_unmodified_release():
    folder = Path(browser.__file__).parent / "axe-core"
    sums = dict(line.split()[::-1] for line in (folder / "SHA256SUMS").read_text().splitlines())
    assert sums == {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.glob("*.js")
    }
    assert (folder / "axe.min.js").read_bytes().startswith(b"/*! axe v4.14.1")
