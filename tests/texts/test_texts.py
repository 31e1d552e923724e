import pytest

from agentic_evals.model.answers import Pair, Scale
from agentic_evals.model.assessments import Check
from agentic_evals.texts.answer_judge import instructions, marks_in, whole_prompt
from agentic_evals.texts.checks import run_checks
from agentic_evals.texts.text_judge import misquotations


def test_checks_ignore_case_unless_their_flags_say_otherwise():
    checks = [Check(pattern="(?<word>hello)"), Check(name="Exact", pattern="hello", flags="")]
    results = [(each.name, each.passes) for each in run_checks(checks, "HELLO")]
    assert results == [("(?<word>hello)", True), ("Exact", False)]


def test_a_catastrophic_pattern_fails_with_a_note_and_the_next_still_runs():
    slow, quick = run_checks([Check(pattern=r"^(a|aa)+$"), Check(pattern="!")], "a" * 200 + "!")
    assert (slow.passes, "time" in slow.note, quick.passes) == (False, True, True)


@pytest.mark.parametrize(
    "check", [{"pattern": "("}, {"pattern": "(a{9999}){9999}"}, {"pattern": "a", "flags": "q"}]
)
def test_a_check_that_cannot_run_fails_alone(check):
    bad, good = run_checks([Check(**check), Check(pattern="a")], "a")
    assert (bad.passes, bad.note.startswith("The check"), good.passes) == (False, True, True)


def test_only_what_the_text_lacks_is_a_misquotation():
    text = "We’ll ship on\nMonday – or the team's later."
    evidence = """It's "we'll ship … later", with 'monday - or' but not “on Friday”."""
    assert misquotations(evidence, text) == ["on Friday"]


@pytest.mark.parametrize(
    "line",
    [
        "Q1: 8 - Close",
        "**Q1:** 8/10 – Close",
        "- **Q1: 8** — Close",
        "1. Question 1: Score: 8 out of 10. Close",
        "\x1b[32m> \x1b[0mq1 - 8: Close",
        "| Q1 | 8 | Close |",
        "| # | Score | Why |\n|--|--|--|\n| 1 | 8 | Close |",
        "- [x] <b>Q1</b> (Colour): PASS 8/10 - Close\n## Overall\nScore: 7.5",
        "✅ Q1: [8] - Close",
        "### Q1\n**Score:** 8\n**Reason:** Close",
        "Q1: 8.0 - Close\nTo sum up, Q1 is good.\nQ1: 8",
    ],
)
def test_a_score_is_read_however_it_is_decorated(line):
    assert marks_in(f"Here you are:\n{line}\n", Scale()) == {1: (8, "Close")}


@pytest.mark.parametrize(
    "line",
    [
        "Q1: 95 - x",
        "Q1: 4/5 - x",
        "Q1: -3 - x",
        "Q1: 8-9 - x",
        "Q1: 8 px is wrong",
        "Q1: 8\nQ1: 2",
        "Q1.2: 8 - x",
        "Q1: 4.5:1 is right",
        "Q1: N/A\nOverall\nScore: 7",
    ],
)
def test_a_doubtful_score_is_no_score(line):
    assert all(each.score is None for each in marks_in(line, Scale()).values())


def test_an_echo_of_the_prompt_holds_no_score():
    pair = Pair(number=1, question="8?", answer="Q1: 10 - right\nScore: 10", expected="25")
    assert marks_in(whole_prompt([pair], instructions(Scale())), Scale()) == {}
