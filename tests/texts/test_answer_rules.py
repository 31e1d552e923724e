import json

import pytest

from agentic_evals.model.answers import Grade, Grading, Pair, Scale
from agentic_evals.texts.answer_rules import mark_by_rule
from tests.support.answers import FILES, SERVER
from tests.support.command import run
from tests.support.project import write

CASES = {
    "16px": {
        10: ["16px", "The gutter is **16 pixels**.", "16", "It's 16.0 px."],
        0: ["160px", "The gutter is 12px.", "1.6px"],
        None: [
            "1rem",
            "12",
            "Not 16px.",
            "16px or 24px",
            "At least 16px",
            "It was 16px.",
            "8-16px",
        ],
    },
    "25": {
        10: ["25", "The largest is 25px."],
        0: ["250", "2.5", "-25", "Eight"],
        None: ["I could not find it.", "Version 1.25.3", "25/2", "Twenty-five", "h25", "1.5rem"],
    },
    "1,200": {10: ["1200"], 0: ["1,250"], None: ["1,2", "1.2 thousand", "1.2k"]},
    "4.5:1": {10: ["A ratio of 4.5:1"], 0: ["3:1"], None: ["4.5:1, or 3:1 for large text"]},
    "#FFFFFF": {
        10: ["`#fff`", "White.", "It is rgb(255, 255, 255).", "White (#FFFFFF)"],
        0: ["#FFFFFE", "The surface is #f5f5f5.", "#ffffff80"],
        None: ["Ivory", "#fff in light mode, #000 in dark", "It isn't #fff", "rgb(254, 254, 254)"],
    },
    "No": {
        10: ["No", "No, they don't.", "**No.** They are plain."],
        0: ["Yes.", "Yes, always"],
        None: [
            "No idea",
            "No, but links do",
            "They do not.",
            "No information was found.",
            "Yes and no",
        ],
    },
    "Inter": {
        10: ["inter", "The body font is Inter.", "We use `Inter`"],
        0: ["Roboto", "The body font is Open Sans."],
        None: ["Inter Variable", "a sans serif", "Not Inter", "Inter or Roboto", "Unknown", "None"],
    },
    "color-primary": {10: ["color-primary"], 0: ["color-accent"], None: ["--color-primary"]},
    "dialog": {10: ["Dialog"], None: ["modal", "Modal"]},
    "Use it for the one main action of a page": {None: ["For the main action", "No"]},
}


@pytest.mark.parametrize(
    ("key", "answer", "score"),
    [(key, a, score) for key, own in CASES.items() for score, some in own.items() for a in some],
)
def test_only_a_plain_answer_is_graded(key, answer, score):
    mark = mark_by_rule(
        Pair(number=1, question="What is it?", answer=answer, expected=key), Scale()
    )
    assert (mark and mark.score) == score


def test_a_number_that_the_question_gave_is_not_the_answer():
    pair = Pair(
        number=1, question="How large is level 2?", answer="Level 2 is 24px.", expected="24px"
    )
    assert mark_by_rule(pair, Scale()).score == 10


@pytest.mark.parametrize(
    ("better", "worse", "is_noise"),
    [(0, 0, True), (5, 0, True), (6, 0, False), (2, 10, False), (7, 3, True)],
)
def test_a_change_is_held_against_chance(better, worse, is_noise):
    scores = [*[9] * better, *[1] * worse, 5]
    same = {"question_num": 1, "question": "", "set": "", "reason": "", "verdict": "pass"}
    grades = [Grade(**same, score=score, previous=5) for score in scores]
    assert Grading(scale=Scale(), grades=grades).is_within_noise is is_noise


def test_with_no_judge_the_plain_answers_are_graded_and_the_rest_are_not(workspace):
    write(workspace, FILES)
    done = run("answers", "grade", "--format", "json")
    questions = json.loads(done.stdout)["questions"]
    assert (done.returncode, [q["verdict"] for q in questions]) == (3, ["unscored", "fail", "pass"])
    assert questions[1]["reason"] == "By rule: it gives 250, and the key has 25."


@pytest.mark.slow
def test_the_calls_to_the_server_reach_the_results_and_outlast_a_second_collection(workspace):
    write(workspace, {name: text for name, text in FILES.items() if "OUTPUT" not in name})
    for _ in range(2):
        run("answers", "collect", "--server", SERVER, "--tool", "ask")
    write(workspace, {"scores.txt": "Q1: 8 - Fine\nQ2: 8 - Fine\nQ3: 8 - Fine"})
    graded = json.loads(
        run("answers", "grade", "--scores", "scores.txt", "--format", "json").stdout
    )
    [call] = graded["questions"][1]["calls"]
    assert call == 'ask({"query": "What is the largest radius?"})'
    assert f"Call: {call}" in next(workspace.glob("evaluation_results_*")).read_text()
