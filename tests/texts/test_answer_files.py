import re

import pytest

from agentic_evals.model.errors import BadInput
from agentic_evals.texts.answer_files.answers import section
from agentic_evals.texts.answer_files.joining import read_pairs
from tests.support.answers import ANSWERS, KEY, QUESTIONS
from tests.support.project import write

CLEAN = [
    (
        1,
        "It is `#FFFFFF`:\n\n1. In light mode\n2. On paper",
        "#FFFFFF, which is:\n\n1. White\n2. Opaque",
    ),
    (2, "250", "25"),
    (3, "No", "No"),
]


@pytest.fixture
def read(workspace):
    def read(questions=QUESTIONS, answers=ANSWERS, key=KEY):
        write(workspace, {"q.md": questions, "a.md": answers, "k.md": key})
        pairs, read.warnings = read_pairs(*(workspace / f"{each}.md" for each in "qak"))
        read.sets = [each.set for each in pairs]
        return [(each.number, each.answer, each.expected) for each in pairs]

    return read


def labels(change):
    return lambda text: re.sub(
        r"(?m)^(?:\*\*)?(Question|(?:Expected )?Answer|Source|ID):(?:\*\*)?", change, text
    )


@pytest.mark.parametrize(
    "change",
    [
        str,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: "# Our evaluation\n\nWritten in May.\n\n" + text,
        lambda text: "---\ntitle: Ours\n---\n" + text,
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.replace("- ", "* "),
        lambda text: text.replace("- ", "1. "),
        lambda text: (
            text.replace("- What is the s", "1) What is the s")
            .replace("- W", "2) W")
            .replace("- D", "3) D")
        ),
        lambda text: re.sub(r"(?m)^(\d)\. ## ", r"## \1\\. ", text),
        lambda text: re.sub(r"(?m)^(\d)\. ## ", r"\1. ", text),
        lambda text: re.sub(r"(?m)^\d\. ## .*\n|^## Question.*\n", "", text),
        lambda text: re.sub(r"(?m)^(## Question|\d\. ##)", r"---\n\n\1", text),
        lambda text: re.sub(r"(?m)^## (Question \d)", r"**\1**", text),
        lambda text: text.replace("## Question", "### QUESTION"),
        lambda text: text.replace("3. ## ", "1. ## "),
        lambda text: re.sub(r"(?m)^\d\. ## ", "", text),
        lambda text: re.sub(r"(?s)(\d)\. ## .*?Question: ", r"**Question \1**\n\n", text),
        lambda text: (
            text.replace("Tokens", "Tokens {#set-1}") + "\n[image1]: <data:image/png;base64,A>"
        ),
        lambda text: re.sub(
            r"(## Question \d)\n\n\*\*Question:\*\*(.*)", r"\1:\2\n\nAt noon", text
        ),
        labels(r"\1:"),
        labels(r"**\1:**"),
        labels(r"**\1**:"),
        labels(r"- __\1:__"),
        labels(lambda found: f"{found[1].lower()}:"),
    ],
)
def test_ordinary_variants_give_the_clean_result(read, change):
    assert read(*map(change, (QUESTIONS, ANSWERS, KEY))) == CLEAN
    assert read.warnings == []
    assert read.sets == ["Set 1: Tokens", "Set 1: Tokens", "Set 2: Components"]


@pytest.mark.parametrize("has_numbers", [True, False])
def test_a_missing_answer_shifts_no_other(read, has_numbers):
    answers = re.sub(r"(?s)## Question 2.*250", "", ANSWERS)
    answers = answers if has_numbers else re.sub(r"## Question \d", "", answers)
    assert read(answers=answers) == [CLEAN[0], (2, "", "25"), CLEAN[2]]


@pytest.mark.parametrize(
    "rest",
    [
        "## Light\nwhite\n\n## Dark\nblack",
        "- source: a URL\n- id: a string",
        "Set 2-column layout\n**Set 2 columns**\n    # install\nthen go on",
    ],
)
def test_an_expected_answer_keeps_what_only_looks_like_structure(read, rest):
    found = read(key=KEY.replace("Answer: 25", f"Answer: 25\n\n{rest}"))
    assert found == [CLEAN[0], (2, "250", f"25\n\n{rest}"), CLEAN[2]]


def test_other_wording_is_a_warning_that_names_the_line(read):
    assert read(key=KEY.replace("largest", "smallest")) == CLEAN
    (warning,) = read.warnings
    assert ("k.md:14" in warning, "smallest" in warning) == (True, True)


def test_what_looks_like_structure_within_an_answer_stays_there(read):
    answer = "```md\n## Question 3\nAnswer: yes\n```\n**Source:** it\nQ1 2025\n<!-- a -->\n```open"
    answers = [section(n, q[2:], answer, "a test") for n, q in enumerate(QUESTIONS.splitlines(), 1)]
    found = read(answers="\n".join(answers))
    assert [each[1] for each in found] == [answer] * 3


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"answers": ANSWERS.replace("Question 2", "Question 1")}, "a.md:12 have one number"),
        ({"key": KEY.replace("1. ## ", "4. ## ")}, "no entry for question 1"),
        ({"questions": "What is it?"}, "q.md has no questions"),
        ({"answers": "It is white."}, "a.md has no answers"),
        ({"key": ANSWERS}, "k.md has no expected answers"),
        ({"key": KEY.replace("Expected Answer: 25", "")}, r"k.md:14 has no expected answer"),
        ({"key": KEY.partition("# Set 2")[0]}, r"no entry for question 3, which is at .*q.md:3"),
        ({"answers": ANSWERS.replace("Question 3", "Question 4")}, r"a.md:19 answers question 4"),
        ({"key": "Expected Answer: a\nExpected Answer: b"}, r"2 expected answers, for 3 .*q.md:3"),
    ],
)
def test_what_cannot_be_reconciled_names_its_place(read, files, message):
    with pytest.raises(BadInput, match=message):
        read(**files)
