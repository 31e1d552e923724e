import pytest

from tests.support.model import answering
from tests.support.server import page
from tests.support.shop import PICTURE


@pytest.mark.slow
async def test_alternative_texts_and_labels_are_asked_about_in_one_call(model, review_html):
    html = page(
        f'<img src="{PICTURE}" alt="A red ball" width="90" height="90">'
        f'<img src="{PICTURE}" alt="A blue whale" width="90" height="90">'
        f'<img src="{PICTURE}" alt="" width="90" height="90">'
        '<label for="a">Colour</label><input id="a" type="email">'
        '<label for="b">Town</label><input id="b">'
    )
    faults = ('alt="A blue whale"', 'label="Colour"')
    model.scripts["question"] = lambda call: (
        answering("fault")(call) if any(each in call.text for each in faults) else None
    )
    report = await review_html(html, evals=("alt-meaning", "label-meaning"))
    assert [len(call.questions) for call in model.of_kind("question")] == [4]
    assert {(each.rule, each.basis, each.places[0].selector) for each in report.findings} == {
        ("alt-mismatch", "judged", "main > img:nth-of-type(2)"),
        ("label-mismatch", "judged", "#a"),
    }
