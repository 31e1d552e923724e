import pytest

from agentic_evals.model.secrets import without_tokens
from agentic_evals.model.text import one_line, printable


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/a?access_token=abc&page=2", "/a?access_token=[secret]&page=2"),
        ("/a#id_token=abc failed.", "/a#id_token=[secret] failed."),
        (
            "/s?X-Amz-Signature=0a1b&amp;apiKey=x.",
            "/s?X-Amz-Signature=[secret]&amp;apiKey=[secret].",
        ),
        ("/go?to=%2Fa%3Ftoken%3Da1b2c3d4e5%26x", "/go?to=%2Fa%3Ftoken%3D[secret]%26x"),
        ("https://qa:hunter2@shop.example/", "https://[secret]@shop.example/"),
        ("/a?code=FR&key=name", "/a?code=FR&key=name"),
    ],
)
def test_tokens_in_addresses_are_hidden_once(text, expected):
    assert without_tokens(text) == without_tokens(expected) == one_line(text) == expected


@pytest.mark.parametrize("command", ["##[error]x", "##vso[task.complete]", "::error file=a::x"])
def test_a_ci_runners_command_is_escaped_once(command):
    escaped = printable(command)
    assert escaped != command == escaped.replace("\\", "")
    assert printable(escaped) == escaped


def test_a_selector_is_no_command():
    assert printable("a::before, ::placeholder") == "a::before, ::placeholder"
