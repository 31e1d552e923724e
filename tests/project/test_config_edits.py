import pytest

from agentic_evals.model.errors import BadInput
from agentic_evals.project.config_edits import save_setting
from agentic_evals.project.root import open_project


@pytest.mark.parametrize(
    ("before", "path", "value", "after"),
    [
        ("// Ours", ["timeout"], 60, '// Ours\n{\n  "timeout": 60\n}\n'),
        (
            '{"timeout": /* slow */ 30, } // CI',
            ["timeout"],
            60,
            '{"timeout": /* slow */ 60, } // CI',
        ),
        (
            '{"dismiss": "OK" /* EU */}',
            ["dismiss"],
            ["Später"],
            '{"dismiss": ["OK", "Später"] /* EU */}',
        ),
        ('{"dismiss": [ "OK" ]}', ["dismiss"], ["OK"], '{"dismiss": [ "OK" ]}'),
        (
            '{\r\n  "dismiss": [\r\n    "OK" // EU\r\n  ]\r\n}',
            ["dismiss"],
            ["No"],
            '{\r\n  "dismiss": [\r\n    "OK", // EU\r\n    "No"\r\n  ]\r\n}',
        ),
        (
            '{\n  "level": "A" // for now\n}',
            ["crawl", "maxPages"],
            400,
            '{\n  "level": "A", // for now\n  "crawl": {\n    "maxPages": 400\n  }\n}',
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_comments_layout_and_encoding_stay(before, path, value, after, encoding):
    project = open_project()
    project.config_file.write_bytes(before.encode(encoding))
    save_setting(project, path, value)
    assert project.config_file.read_bytes() == after.encode(encoding)


def test_a_missing_config_is_created(workspace):
    (workspace / ".evals").rmdir()
    save_setting(project := open_project(), ["requests", "reads"], ["/search"])
    assert project.reread().config.requests.reads == ("/search",)


@pytest.mark.parametrize(("text", "value"), [('{"timeout": ', 60), ("{}", 0)])
def test_a_broken_config_or_a_wrong_value_changes_nothing(text, value):
    project = open_project()
    project.config_file.write_text(text)
    with pytest.raises(BadInput, match=r"config\.json:1:|wrong"):
        save_setting(project, ["timeout"], value)
    assert project.config_file.read_text() == text
