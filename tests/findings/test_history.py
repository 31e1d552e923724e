import tempfile
from pathlib import Path

import pytest

from agentic_evals.findings.grouping import cause_id
from agentic_evals.findings.history import remember
from agentic_evals.model.plan import Options
from agentic_evals.store.history import HistoryStore
from tests.support.data import DESKTOP, PHONE, places, result, sighting


def after(*runs):
    history, resolved = HistoryStore(Path(tempfile.mkdtemp(dir="."))), []
    for run in runs:
        with history.updating() as update:
            resolved, _ = remember(update, [run], Options())
    return history.read(), resolved


def test_a_clean_check_of_the_same_view_resolves():
    memory, resolved = after(result(sighting()), result())
    assert places(resolved)[0].id == sighting().place.id
    assert memory.history_of(sighting().place) == "regression"


@pytest.mark.parametrize(
    "unlike",
    [
        pytest.param(result(route="/other"), id="another page"),
        pytest.param(result(site="shop.example"), id="another host"),
        pytest.param(result(viewports=(PHONE,)), id="another viewport"),
        pytest.param(result(eval="overflow"), id="another eval"),
        pytest.param(result(outcome="errored"), id="a crash"),
        pytest.param(result(outcome="skipped"), id="a skip"),
        pytest.param(result(partial=True), id="a truncated capture"),
        pytest.param(result(conditions={"final_route": "/welcome"}), id="a redirect"),
        pytest.param(result(conditions={"blocked": True}), id="blocked requests"),
        pytest.param(result(conditions={"asks_password": True}), id="a sign-in form in its place"),
        pytest.param(result(conditions={"missing": {"/app.css"}}), id="a stylesheet that failed"),
        pytest.param(result(sampled=True), id="a sample"),
        pytest.param(result(conditions={"unread_frames": True}), id="an unread frame"),
    ],
)
def test_nothing_else_resolves(unlike):
    memory, resolved = after(result(sighting(in_frame=True)), unlike)
    assert resolved == []
    assert memory.history_of(sighting().place) == "persistent"


def test_a_place_is_resolved_once_every_viewport_that_showed_it_is_clean():
    both = (DESKTOP, PHONE)
    runs = [result(sighting(viewports=both), viewports=both), result()]
    assert after(*runs)[1] == []
    assert len(after(*runs, result(viewports=(PHONE,)))[1]) == 1


@pytest.mark.parametrize(("still_there", "is_noted"), [((), True), ((sighting(),), False)])
def test_a_place_that_only_a_missing_viewport_keeps_open_is_noted(tmp_path, still_there, is_noted):
    both = (DESKTOP, PHONE)
    for run in (result(sighting(viewports=both), viewports=both), result(*still_there)):
        with HistoryStore(tmp_path).updating() as update:
            resolved, notes = remember(update, [run], Options())
    assert resolved == []
    assert (f"1 place also seen at {PHONE}, which this run lacks" in "".join(notes)) == is_noted


def test_unrelated_hosts_share_no_history():
    memory, _ = after(result(sighting()))
    assert memory.history_of(sighting(site="shop.example").place) == "new"


def test_a_finding_that_is_fixed_in_part_is_not_resolved_under_its_own_id():
    _, [part] = after(result(sighting(name="a"), sighting(name="b")), result(sighting(name="b")))
    assert [place.selector for place in part.places] == ["#a"]
    assert part.id != cause_id(sighting())


def test_only_the_sample_that_showed_a_fault_resolves_it(tmp_path):
    def sample(number, *sightings, **row):
        return result(*sightings, route="/o/:id", conditions={"final_route": f"/o/{number}"}, **row)

    def run(*results):
        with HistoryStore(tmp_path).updating() as update:
            return remember(update, results, Options()).resolved

    fault = sighting(route="/o/:id")
    run(sample(1, fault), sample(2, fault))
    assert run(sample(1, outcome="errored"), sample(2)) == []
    assert run(sample(3), sample(4)) == []
    assert places(run(sample(1), sample(2)))[0].id == fault.place.id
