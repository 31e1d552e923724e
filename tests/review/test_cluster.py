import json
import subprocess

import pytest

from agentic_evals.model.access import Given
from agentic_evals.model.errors import Problem
from tests.support.cluster import cluster, kill
from tests.support.command import COMMAND, run
from tests.support.data import rules
from tests.support.project import plugin, write


def essence(report):
    """All but where the pictures are, and what the run before it made of the history."""
    findings = [
        {
            **each,
            "history": None,
            "places": [
                {**p, "history": None, "evidence": len(p["evidence"])} for p in each["places"]
            ],
        }
        for each in report["findings"]
    ]
    return findings, report["coverage"], report["complete"]


@pytest.mark.slow
def test_two_workers_find_what_one_machine_does_also_when_one_is_killed(workspace, tmp_path):
    write(workspace, plugin("house"))
    review = ("review", "--demo", "--preset", "quick-scan", "--trust", "--format", "json")
    alone = json.loads(run(*review).stdout)
    assert "house-rule" in {each["rule"] for each in alone["findings"]}
    with cluster(tmp_path / "cluster", 2) as (client, workers):
        review += ("--scheduler", client.scheduler.address)
        assert essence(json.loads(run(*review).stdout)) == essence(alone)
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
        assert min(done.values()) >= 1

        def is_at_a_page(dask_worker):
            return any("page" in str(task.key) for task in dask_worker.state.executing)

        with subprocess.Popen([COMMAND, *review], stdout=subprocess.PIPE) as running:
            while not all(client.run(is_at_a_page).values()):
                assert running.poll() is None
            kill(workers[0])
            assert essence(json.load(running.stdout)) == essence(alone)


@pytest.mark.slow
async def test_workers_sign_in_and_the_judging_stays_here(app, model, review, tmp_path):
    given = Given(cookies={"session": app.session()})
    alone = await review(f"{app.url}/orders", given=given)
    with cluster(tmp_path / "cluster", 1) as (client, _):
        given = given.model_copy(update={"scheduler": client.scheduler.address})
        there = await review(f"{app.url}/orders", given=given)
    assert there.complete
    assert (there.scores, rules(there.findings)) == (alone.scores, rules(alone.findings))
    assert there.scores


async def test_a_cluster_with_no_worker_or_no_scheduler_says_so(review, tmp_path):
    with cluster(tmp_path / "cluster", 0) as (client, _):
        given = Given(scheduler=client.scheduler.address)
        with pytest.raises(Problem, match="no worker for 3 s"):
            await review("localhost:1", given=given, timeout=3)
    with pytest.raises(Problem, match="No Dask scheduler answers"):
        await review("localhost:1", given=given, timeout=3)
