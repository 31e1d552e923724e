import json
import tracemalloc

import pytest

from agentic_evals.model.errors import Problem
from agentic_evals.model.report import PageResult
from agentic_evals.store import documents
from agentic_evals.store.database import FORMAT, Damaged
from tests.support.data import result, sighting

RESULT = result(*(sighting(name=f"é{number}") for number in range(400)))


@pytest.fixture
def path(tmp_path):
    documents.write(tmp_path / "0.json", RESULT)
    return tmp_path / "0.json"


def with_a_strange_place(path, number):
    content = json.loads(path.read_bytes()) | {"format": number}
    content["data"]["sightings"][7]["place"]["basis"] = "dreamt"
    path.write_text(json.dumps(content))


def test_a_long_document_is_read_as_it_was_written(path):
    assert documents.read(path, PageResult) == RESULT


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_a_document_is_plain_json_and_is_read_in_any_layout(path, indent):
    path.write_text(json.dumps(json.loads(path.read_bytes()), indent=indent) + "\n")
    assert documents.read(path, PageResult) == RESULT


def test_reading_takes_under_a_kilobyte_for_each_place(path):
    documents.read(path, PageResult)
    tracemalloc.start()
    try:
        held = documents.read(path, PageResult)
        assert tracemalloc.get_traced_memory()[1] / len(held.sightings) < 1000
    finally:
        tracemalloc.stop()


def test_a_place_that_is_wrong_sets_its_file_aside(path):
    with_a_strange_place(path, FORMAT)
    with pytest.raises(Damaged):
        documents.read(path, PageResult)
    assert not path.exists()


def test_a_place_of_a_newer_format_is_not_taken_for_damage(path):
    with_a_strange_place(path, FORMAT + 1)
    with pytest.raises(Problem, match="newer"):
        documents.read(path, PageResult)
    assert path.exists()
