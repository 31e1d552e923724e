import pytest

from agentic_evals.model.errors import BadInput
from agentic_evals.model.plan import Options
from agentic_evals.planning.planner import make_plan
from agentic_evals.project.root import open_project


def plan(**options):
    return make_plan(Options(**{"targets": ("localhost:1",)} | options), open_project())


def test_eval_alone_chooses_and_with_a_preset_adds():
    assert plan(evals=("overflow",)).evals == ("overflow",)
    assert "page-errors" not in plan(preset="a11y-focus").evals
    added = plan(preset="A11y-Focus", evals=("page-errors",), skip=("axe",))
    assert {"overflow", "page-errors"} <= set(added.evals)
    assert "axe" not in added.evals
    assert "you asked for it" in [member.why for member in added.team]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "quickscan"}, "Did you mean quick-scan"),
        ({"skip": ("ax",)}, "Did you mean axe"),
        ({"evals": ("axe",), "skip": ("axe",)}, "No eval is left"),
        ({"targets": ()}, "nothing to review"),
        ({"demo": True}, "Drop either"),
    ],
)
def test_a_plan_that_cannot_be_made_is_explained(options, message):
    with pytest.raises(BadInput, match=message):
        plan(**options)


def test_targets_come_from_config_when_none_is_named(workspace):
    (workspace / ".evals/config.json").write_text('{"targets": ["localhost:1/a", "localhost:1/b"]}')
    assert [page.route for page in plan(targets=()).pages] == ["/a", "/b"]


def test_pages_left_out_are_owned_up_to():
    limited = plan(targets=("localhost:1/a", "localhost:1/b"), max_pages=1)
    assert len(limited.pages) == 1
    assert "left out 1 page" in limited.notes[0]
