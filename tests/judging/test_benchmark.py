import pytest

from tests.benchmarks.judges import benchmark


@pytest.mark.slow
async def test_the_benchmark_counts_true_false_and_withdrawn_findings(model, tmp_path):
    def judge(call):
        if call.rubric != "Content and copy":
            return None
        heading = {"ref": call.ref('h1 "Checkout"'), "title": "Needless"}
        if '"Order reference"' not in call.text:
            return call.verdict(heading)
        label = {"ref": call.ref('label "Order reference"'), "title": "Wrong label"}
        return call.verdict(label, heading, {"ref": "e999", "title": "Invented"})

    model.scripts["judge"] = judge
    *_, before, after = await benchmark(["checkout.html"], tmp_path)
    assert before == "With what was withdrawn: precision 25% (1 of 4), recall 25% (1 of 4)"
    assert after == "As reported: precision 33% (1 of 3), recall 25% (1 of 4); 1 on the twin"
