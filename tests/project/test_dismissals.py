import pytest

from agentic_evals.model.errors import BadInput
from agentic_evals.model.findings import Dismissal
from agentic_evals.project import dismissals

CLEAN = '{"dismissed": [{"rule": "region", "url": "http://x/*", "reason": "Légacy, [old]"}]}'
ENTRY = Dismissal(finding="F-7c2e91b04ad3", reason="Intended")
OTHER = Dismissal(finding="F-000000000001", reason="Ours")


@pytest.fixture
def path(workspace):
    return workspace / ".evals" / "dismissed.json"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace(", ", ",\r\n ", 2).encode(),
        ("// ours\n" + CLEAN.replace("}]}", ",}, /* more */],}")).encode(),
        CLEAN.removeprefix('{"dismissed": ')[:-1].encode(),
        CLEAN.replace("region", "Region").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(path, saved):
    path.write_bytes(saved)
    assert dismissals.read(path) == [
        Dismissal(rule="region", url="http://x/*", reason="Légacy, [old]")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"rule": "region"}]', 'has no "reason"'),
        ('[{"rule": "region", "selecter": "p", "reason": "r"}]', "Did you mean selector?"),
        ('[{"reason": "r"}]', 'either "finding" or "rule"'),
        ('[{"finding": "F-", "reason": "r"}]', "first four digits"),
        ('[{"rule": "a", "rule": "b", "reason": "r"}]', '"rule" twice'),
        ('{"format": 2, "dismissed": []}', "Upgrade"),
        ('[\n{"rule" "a"}]', "dismissed.json:2:9"),
        ("[\n<<<<<<< HEAD\n]", "dismissed.json:2 has a merge conflict"),
    ],
)
def test_a_wrong_file_is_explained_and_never_overwritten(path, text, message):
    path.write_text(text)
    with pytest.raises(BadInput) as raised:
        dismissals.change(path, [ENTRY], [])
    assert message in str(raised.value)
    assert path.read_text() == text


@pytest.mark.parametrize(
    "text",
    [
        '{\n  // why\n  "dismissed": [\n    {"rule": "a", "reason": "r"} // keep me\n  ]\n}\n',
        '[\n  {"rule": "a", "reason": "r"}, // keep me\n]\n',
        '{"dismissed": [ // keep me\n]}',
        "// keep me\n",
    ],
)
def test_adding_and_removing_entries_keeps_comments_and_other_entries(path, text):
    path.write_text(text)
    before = dismissals.read(path)
    dismissals.change(path, [ENTRY, OTHER], [])
    dismissals.change(path, [ENTRY], [])
    assert dismissals.read(path) == [*before, ENTRY, OTHER]
    dismissals.change(path, [], [ENTRY])
    assert dismissals.read(path) == [*before, OTHER]
    dismissals.change(path, [], [OTHER])
    assert dismissals.read(path) == before
    assert "// keep me\n" in path.read_text()
