import json

import pytest

from tests.support.command import run
from tests.support.shop import FAULTY, vague_button

EVALS = ("--eval", "axe", "--eval", "content-copy-judge")


def test_a_key_in_the_environment_is_not_consent(model, site, monkeypatch):
    monkeypatch.delenv("AGENTIC_EVALS_MODEL")
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    site.routes["/"] = FAULTY
    report = json.loads(
        run("review", site.url, "--preset", "quick-scan", "--format", "json").stdout
    )
    assert (model.calls, report["model"], report["scores"]) == ([], None, [])
    assert any(row["optional"] for row in report["coverage"])


@pytest.mark.slow
def test_scores_spend_and_the_debate_reach_every_report(model, site):
    model.scripts["judge"] = lambda call: call.verdict(
        vague_button(call), {"ref": "e99", "title": "Invented"}, score=6
    )
    site.routes["/"] = FAULTY
    done = run("review", site.url, *EVALS, "--price", "1,10", "--format", "json")
    report = json.loads(done.stdout)
    assert done.returncode == 1
    assert "Cost: About $" in done.stderr
    assert report["scores"][0]["overall"] == 6
    assert report["model"]["cost"] == pytest.approx(0.002 * len(model.calls))
    assert report["findings"][1]["debate"][0]["outcome"] == "upheld"
    assert "not on the page" in report["withdrawn"][0]["places"][0]["recheck"]

    for style in ("text", "markdown"):
        text = run("review", site.url, *EVALS, "--format", style).stdout
        assert "Content and copy: 6.0" in text
        assert "It cites e99, which is not on the page." in text
    assert "content-copy  ▅▅▅  6.0 → 6.0" in run("history").stdout


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (("--model", "gpt-6.2-sol"), "Set OPENAI_API_KEY"),
        (("--model", "a/b", "--no-model"), "Drop one"),
        (("--price", "cheap"), "like 3,15"),
        (("--max-cost", "inf"), "like 2.50"),
    ],
)
def test_a_wrong_model_option_is_bad_usage(arguments, remedy):
    done = run("review", "--demo", *arguments)
    assert done.returncode == 2
    assert remedy in done.stderr
