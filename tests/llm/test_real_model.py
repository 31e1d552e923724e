"""Opt-in: whole reviews against a real model, at whatever endpoint the environment names.

AGENTIC_EVALS_REAL_MODEL=PROVIDER/MODEL make test-model
"""

import os
import random

import pytest

from agentic_evals.llm import wire
from tests.support.server import page
from tests.support.shop import FAULTY, measured

ENVIRONMENT = dict(os.environ)
MODEL = ENVIRONMENT.get("AGENTIC_EVALS_REAL_MODEL")
SETTINGS = {"model": MODEL, "max_cost": 0.5, "model_timeout": 900}
WORDS = ("HARBOUR", "LANTERN", "PUMPKIN", "VIOLIN", "GLACIER", "TRUMPET")

pytestmark = pytest.mark.skipif(not MODEL, reason="AGENTIC_EVALS_REAL_MODEL names no model")


@pytest.fixture(autouse=True)
def _endpoint(workspace, monkeypatch):
    for name, value in ENVIRONMENT.items():
        if name.endswith(("_API_KEY", "_AUTH_TOKEN", "_API_BASE")):
            monkeypatch.setenv(name, value)


async def test_a_whole_review_ends_with_every_judge_accounted_for(review_html):
    report = await review_html(FAULTY, **SETTINGS)
    print(report.spend.summary, *report.gaps(), *report.remarks(), sep="\n")
    assert report.complete
    assert [finding.rule for finding in measured(report.findings)] == ["image-alt"]
    assert len(report.scores) == 3
    assert all(card.criteria for card in report.scores)


async def test_the_model_reads_a_word_that_is_only_in_the_judges_screenshot(
    review_html, monkeypatch
):
    word = random.choice(WORDS)
    drawing = (
        '<canvas width="1200" height="500"></canvas><script>'
        'const pen = document.querySelector("canvas").getContext("2d");'
        f'pen.font = "bold 190px sans-serif"; pen.fillText("{word}", 60, 320)</script>'
    )
    call, read = wire.call, []

    async def read_too(choice, request, most_output):
        """A weak model cannot say what it saw in a verdict, so it is also asked for only that."""
        messages = request.messages
        assert word not in str(messages)
        if not read:
            pictures = [each for each in messages[1]["content"] if each["type"] == "image_url"]
            question = {"type": "text", "text": "What is the large word in this picture?"}
            asked = [{"role": "user", "content": [*pictures, question]}]
            read.append((await call(choice, wire.Request(asked, 0, 500), 500)).text)
        return await call(choice, request, most_output)

    monkeypatch.setattr(wire, "call", read_too)
    report = await review_html(page(drawing), evals=("visual-design-judge",), **SETTINGS)
    print(f"Drawn: {word}. Read: {read}. {report.spend.summary}.")
    assert word in read[0].upper()
    assert report.scores[0].criteria
    assert "saw no screenshot" not in " ".join(report.remarks())
