import json
import socket
import subprocess
import sys
import time

import pytest

from tests.support.answers import FILES, KEY, QUESTIONS, SERVER, SERVER_FILE
from tests.support.command import run
from tests.support.model import Refusal, ToolUse
from tests.support.project import python, write
from tests.support.server import free_port

NAME = "evaluation_set_1_output"


def as_json(*arguments, code=0):
    done = run(*arguments, "--format", "json")
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def answers_of(collection):
    return [(each["outcome"], each["answer"]) for each in collection["answers"]]


@pytest.mark.slow
def test_judge_gates_on_a_score_and_iterate_writes_the_best_text(workspace, model):
    write(workspace, {"note.txt": "We ship on Monday."})
    model.scripts["text"] = lambda call: call.assessment(7)
    model.scripts["draft"] = lambda _: {"artifact": "We ship on Monday."}
    done = run("judge", "note.txt", "--threshold", "8", "--check", "monday")
    assert (done.returncode, "Writing clarity: 7.0 out of 10" in done.stdout) == (1, True)
    assert run("judge", "notes.txt").returncode == 2
    assert as_json("judge", "note.txt", "--no-model", code=3)["overall"] is None
    done = run("iterate", "Say when.", "--threshold", "7", "--output", "best.txt")
    assert (done.returncode, "Reached 7." in done.stdout) == (0, True)
    assert (workspace / "best.txt").read_text() == "We ship on Monday.\n"


@pytest.mark.slow
def test_answers_are_collected_from_a_server_resumed_and_graded(workspace, model, monkeypatch):
    write(workspace, {"EVALUATION_SET_1.md": QUESTIONS, "EVALUATION_SET_1_ANSWER_KEY.md": KEY})
    collect = ("answers", "collect", "--server", SERVER, "--tool", "ask", "--timeout", "3")
    monkeypatch.setenv("HANGS_ON", "radius")
    first = as_json(*collect, code=3)
    assert answers_of(first) == [("answered", "#FFFFFF"), ("failed", ""), ("answered", "No")]

    model.scripts["grade"] = lambda _: {"comparison": "They agree.", "score": 10}
    graded = as_json("answers", "grade", "--min-pass-rate", "80", code=1)
    assert [each["verdict"] for each in graded["questions"]] == ["pass", "fail", "pass"]
    assert [call.text.count("The question:") for call in model.calls] == [1, 1]

    monkeypatch.delenv("HANGS_ON")
    assert [each[0] for each in answers_of(as_json(*collect))] == ["kept", "answered", "kept"]
    assert "did not answer" in (workspace / "EVALUATION_SET_1_FULL_OUTPUT.md").read_text()
    assert run("answers", "grade", "--min-pass-rate", "0.8", "--out", "out").returncode == 0
    results = (workspace / f"out/evaluation_results_with_pass_fail_{NAME}.txt").read_text()
    assert results.startswith("Average score: 10.00/10\nPass rate: 100% (3/3")
    assert "Better: Q2: What is the largest radius? (0 → 10)" in results
    assert "Set 2: Components: average 10.00, 1/1 pass" in results
    assert json.loads((workspace / f"out/answer_comparison_{NAME}.json").read_text())[1] == {
        "question_num": 2,
        "question": "What is the largest radius?",
        "mcp_answer": "25",
        "expected_answer": "25",
    }


@pytest.mark.slow
def test_a_model_answers_with_the_harmless_tools_of_a_server_over_http(workspace, model):
    def script(call):
        last = call.body["messages"][-1]
        is_result = last["role"] == "tool"
        return (
            f"It is {last['content']}." if is_result else ToolUse("ask", {"query": last["content"]})
        )

    write(workspace, {"EVALUATION_SET_1.md": QUESTIONS})
    model.scripts["chat"] = script
    address = ("127.0.0.1", free_port())
    with subprocess.Popen([sys.executable, SERVER_FILE, str(address[1])]) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if not probe.connect_ex(address):
                        break
                time.sleep(0.1)
            reply = as_json("answers", "collect", "--server", f"http://127.0.0.1:{address[1]}/mcp")
        finally:
            server.kill()
    assert [each[1] for each in answers_of(reply)] == ["It is #FFFFFF.", "It is 25.", "It is No."]
    assert [each["function"]["name"] for each in model.calls[0].body["tools"]] == ["ask"]
    assert 'ask({"query"' in (workspace / "EVALUATION_SET_1_FULL_OUTPUT.md").read_text()


@pytest.mark.slow
def test_a_chat_program_is_asked_and_earlier_answers_are_set_aside(workspace):
    write(workspace, FILES)
    chat = python(r"print('...\rUsing tool: x\n\x1b[35m> \x1b[0m' + input().upper())")
    reply = as_json("answers", "collect", "--command", chat, "--fresh")
    assert answers_of(reply)[1] == ("answered", "WHAT IS THE LARGEST RADIUS?")
    assert "250" in (workspace / "EVALUATION_SET_1_OUTPUT.md.1.bak").read_text()
    assert run("answers", "collect", "--command", "no-such-program", "--fresh").returncode == 2
    done = run("answers", "collect", "--server", SERVER, "--tool", "as", "--fresh")
    assert (done.returncode, "Did you mean ask?" in done.stderr) == (2, True)
    assert "LARGEST" in (workspace / "EVALUATION_SET_1_OUTPUT.md").read_text()


def test_resuming_keeps_each_answer_with_its_own_question(workspace):
    write(workspace, {"EVALUATION_SET_1.md": "- Is it > 8?\n- Is it < 8?\n"})
    collect = ("answers", "collect", "--command", python(r"print('**Source:** a\n' + input())"))
    first, again = (answers_of(as_json(*collect)) for _ in range(2))
    assert again == [("kept", answer) for _, answer in first]
    assert again[1][1] == "**Source:** a\nIs it < 8?"


def test_with_no_model_a_command_or_a_file_judges_and_a_gap_is_incomplete(workspace):
    write(workspace, FILES | {"scores.txt": "Q1: 4/5 - a\nQ2: 1 - b\nQ3: 3 - c"})
    assert run("answers", "grade").returncode == 3
    assert {path.name for path in workspace.glob(f"*{NAME}*")} == {
        f"evaluation_prompt_{NAME}.txt",
        f"evaluation_results_by_rule_{NAME}.txt",
        f"answer_comparison_{NAME}.json",
    }
    judge = python("import sys; print(sys.stdin.read(), '\\n**Q1:** 9 - Good\\nQ3: 6 - Fair')")
    reply = as_json("answers", "grade", "--judge-command", judge, code=3)
    assert [reply[each] for each in ("total", "unscored", "pass_rate", "average")] == [
        3,
        1,
        66.7,
        7.5,
    ]
    reply = as_json("answers", "grade", "--scores", "scores.txt", "--scale", "5")
    assert [reply[each] for each in ("threshold", "passed", "critical", "worse")] == [
        3,
        2,
        [2],
        [1],
    ]


@pytest.mark.slow
def test_an_answer_that_the_model_cannot_score_stays_in_the_total(workspace, model):
    write(workspace, FILES)
    fine = {"comparison": "Fine.", "score": 8}
    model.scripts["grade"] = lambda call: Refusal(400) if '"250"' in call.text else fine
    reply = as_json("answers", "grade", code=3)
    assert [each["verdict"] for each in reply["questions"]] == ["pass", "unscored", "pass"]
