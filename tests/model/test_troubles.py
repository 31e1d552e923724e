import pytest

from agentic_evals.model.dom import Element
from agentic_evals.model.sample_values import plausible_values, wrong_value
from agentic_evals.model.troubles import LONG_TEXT, emptied, lengthened


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ([1, 2], []),
        ({"items": [1], "total": 40, "page": 2}, {"items": [], "total": 0, "page": 2}),
        ({"data": {"orders": [{"tags": ["a"]}]}}, {"data": {"orders": []}}),
        (
            {"name": "Ada", "roles": ["admin"], "count": 3},
            {"name": "Ada", "roles": ["admin"], "count": 3},
        ),
    ],
)
def test_only_lists_of_data_are_emptied(data, expected):
    assert emptied(data) == expected


def test_names_grow_and_what_code_compares_does_not():
    kept = {"status": "In progress", "plan": "Pro", "due": "May 3, 2027", "mail": "a b@c", "n": 1}
    rows = lengthened([kept | {"who": "Globex"}, kept | {"who": "Ada Byron"}])
    assert rows == [kept | {"who": f"{who} {LONG_TEXT}"} for who in ("Globex", "Ada Byron")]


@pytest.mark.parametrize(
    ("attributes", "label", "plausible", "wrong"),
    [
        ({"type": "email"}, "", "ada@example.com", "not valid"),
        ({}, "Amount", "12", "not valid"),
        ({"maxlength": "3"}, "Title", "Ada", None),
        ({"minlength": "13"}, "Title", "Ada Exampleee", None),
        ({"type": "date"}, "Date of birth", "1990-01-15", None),
    ],
)
def test_a_field_gets_a_value_of_its_kind(attributes, label, plausible, wrong):
    field = Element("input", attributes)
    assert (plausible_values(field, label)[0], wrong_value(field, label)) == (plausible, wrong)
