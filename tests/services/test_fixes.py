from dataclasses import replace

import pytest

from agentic_evals.llm import models
from agentic_evals.model.plan import Options
from agentic_evals.services.fixes import Changed
from tests.support.project import commit_all, git, snapshot, write
from tests.support.server import page
from tests.support.shop import JUDGE, SHOP, vague_button

LINK = '<link rel="stylesheet" href="site.css">'
BUTTON = '<button id="close" class="x"></button>'
HEADING = '<h2 id="close" class="x" style="height: 20px"></h2>'


@pytest.fixture
def propose(workspace, start):
    async def propose(files, *evals, **options):
        write(workspace, files)
        commit_all(workspace)
        propose.wizard = wizard = start(".", evals=evals or ("axe",), **options)
        report = await wizard.run(lambda _: None)
        propose.fixes = fixes = replace(wizard.fixes, model=models.choose(Options()))
        own = snapshot(workspace)
        proposal = await fixes.propose([each.id for each in report.findings], lambda _: None)
        assert snapshot(workspace) == own
        return proposal

    return propose


def by_rule(proposal):
    return {each.rule: each for each in proposal.patches}


def editing(old, new, file="index.html"):
    edit = {"file": file, "line": 1, "old": old, "new": new}
    return lambda _: {"approach": "As I see fit.", "edits": [edit]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "standing", "reason"),
    [
        (editing("></h2>", ">Plants</h2>"), "verified", "now passes"),
        (editing(HEADING, ""), "rejected", "deletes an element"),
        (editing('class="x"', 'class="x" hidden'), "rejected", "deletes or hides"),
        (
            editing("></h2>", ' aria-busy="x">Plants</h2>'),
            "rejected",
            "breaks some",
        ),
        (editing('class="x"', 'class="y"'), "rejected", "does not fix 1 of 1"),
        (editing("Mine", "Theirs", "../outside.txt"), "rejected", "outside the project"),
        (editing("Mine", "Theirs", "link.txt"), "rejected", "outside the project"),
        (editing("[core]", "[core]\npager = x", ".git/config"), "rejected", "outside the project"),
        (editing("</main>", '<script src="//a.example/x"></script></main>'), "rejected", "host"),
    ],
)
async def test_a_models_patch_is_kept_only_if_it_mends_and_does_no_harm(
    propose, workspace, model, script, standing, reason
):
    outside = workspace.parent / "outside.txt"
    outside.write_text("Mine")
    (workspace / "link.txt").symlink_to(outside)
    model.scripts["patch"] = script
    body = f'{HEADING}<p style="color: #aaa">Faint</p>'
    proposal = await propose({"index.html": page(body)}, no_model=True)
    patch = by_rule(proposal)["empty-heading"]
    assert (patch.standing, reason in patch.reason) == (standing, True), patch.reason
    assert (patch in proposal.included) == (standing == "verified")
    assert by_rule(proposal)["color-contrast"] in proposal.included
    assert outside.read_text() == "Mine"


async def test_a_judged_findings_patch_is_verified_by_the_model(propose, model):
    model.scripts["judge"] = lambda call: call.verdict(vague_button(call))
    model.scripts["question"] = lambda call: {
        "reason": "I looked.",
        "answer": "fine" if "Pay now" in call.text else "fault",
    }
    model.scripts["patch"] = editing("Proceed", "Pay now")
    (patch,) = (await propose({"index.html": SHOP}, *JUDGE)).included
    assert (patch.by, "Pay now" in patch.diff) == ("openai/scripted", True)


@pytest.mark.slow
async def test_a_model_gives_only_the_words_and_we_write_the_patch(propose, model):
    model.scripts["words"] = lambda call: {
        "can_tell": "<button" in call.text and "<img" not in call.text,
        "wording": 'Say "x"',
    }
    patches = by_rule(await propose({"index.html": page(f'{BUTTON}{" " * 600}<img src="data:,">')}))
    assert patches["button-name"].notes, patches["button-name"].reason
    assert 'aria-label="Say &quot;x&quot;"' in patches["button-name"].diff
    assert (patches["button-name"].standing, patches["image-alt"].standing) == (
        "verified",
        "unpatched",
    )


@pytest.mark.slow
async def test_each_of_a_findings_elements_takes_its_own_words(propose):
    body = f'{BUTTON}\n<button id="open"></button>'
    patch = by_rule(await propose({"index.html": page(body)}))["button-name"]
    first, second = patch.needs
    propose.fixes.give_words({first: "Close", second: "Open"})
    [patch] = (await propose.fixes.propose([patch.finding_id], lambda _: None)).included
    assert [value.after for value in patch.values] == ['aria-label="Close"', 'aria-label="Open"']


@pytest.mark.slow
async def test_a_token_changes_only_if_its_other_uses_gain(propose):
    styles = """:root { --grey: #999; --link: #69f }
.a { color: var(--grey) } .b { background: var(--grey); color: #000 }
.c { color: var(--link) } .d { background: var(--link); height: 20px }"""
    body = '<p class="a">Faint</p><p class="b">Clear</p><p class="c">Blue</p><div class="d"></div>'
    proposal = await propose({"site.css": styles, "index.html": page(body, LINK)})
    assert {value.before.partition(" (")[0] for p in proposal.included for value in p.values} == {
        "color: var(--grey)",
        "--link: #69f",
    }
    assert [note for patch in proposal.included for note in patch.notes] == [
        "--grey stays as it is, since a change would harm other elements that use it."
    ]
    [also] = proposal.side_effects
    assert also.startswith("Background from #6699ff to ")
    pictures = [propose.fixes.store.folder / name for name in proposal.included[0].pictures]
    assert len({path.read_bytes() for path in pictures}) == 2


async def test_no_label_or_alternative_text_is_made_up(propose):
    proposal = await propose({"index.html": page(BUTTON + '<img src="data:,"><input>')})
    assert {(each.standing, each.diff) for each in proposal.patches} == {("unpatched", "")}


@pytest.mark.slow
async def test_a_colour_that_would_harm_another_page_is_rejected(propose):
    files = {
        "site.css": ".a { color: #aaa }\n.b { color: #e8a }\n.dark { background: #222 }\n",
        "index.html": page('<p class="a">Faint</p><p class="b">Pink</p>', LINK),
        "dark.html": page('<p class="a dark">Clear</p>', LINK),
    }
    patches = {each.title[-7:]: each for each in (await propose(files)).patches}
    assert patches["#aaaaaa"].standing == "rejected"
    assert "dark.html" in patches["#aaaaaa"].reason
    assert patches["#ee88aa"].standing == "verified"


@pytest.mark.slow
async def test_states_lines_outlines_and_widths_are_mended_in_both_twins(propose, workspace):
    styles = """.buy { border: 2px solid #2c8; background-color: #2c8; color: #fff; }
.buy:hover { background-color: #1a6; }
input { border: 1px solid #ddd; }
input::placeholder { color: #bbb; }
a:focus { outline: 0; }
.ring:focus { outline: none; box-shadow: 0 0 0 3px rgba(0, 0, 255, 0.2); }
.ring { display: inline-block; padding: 12px; }
.wide { width: 900px; }
"""
    body = """<p><button class="buy">Buy</button></p><p><a href="index.html">Home</a></p>
<label>Name <input placeholder="Jo"></label><p class="wide">Wide words</p>
<p><a class="ring" href="index.html">Again</a></p>"""
    minified = styles.replace("\n", "").replace(": ", ":").replace("0.2", ".2")
    files = {"site.css": styles, "site.min.css": minified}
    files["index.html"] = page(body, LINK.replace("site", "site.min"))
    evals = ("axe", "state-contrast", "control-contrast", "focus-indicator", "overflow")
    proposal = await propose(files, *evals)
    assert {p.rule: p.reason for p in proposal.patches if p not in proposal.included} == {}
    of_colours = {"color-contrast", "placeholder-contrast", "field-contrast", "focus-faint"}
    assert by_rule(proposal).keys() == of_colours | {"focus-invisible", "horizontal-overflow"}
    assert proposal.after.findings == 0
    assert all(each.files == ["site.css", "site.min.css"] for each in proposal.included)
    assert "A build would undo this" in proposal.included[0].notes[0]


@pytest.mark.slow
async def test_a_change_of_mind_or_of_the_files_is_checked_before_it_is_published(
    propose, workspace
):
    body = '<p style="color: #aaa">Faint</p>\n<button tabindex="3">Go</button>'
    proposal = await propose({"index.html": page(body)})
    fixes, colour, told = propose.fixes, by_rule(proposal)["color-contrast"], []
    assert await fixes.settle(proposal, proposal.checked, told.append) is proposal
    assert not told

    fewer = await fixes.settle(proposal, {colour.finding_id}, told.append)
    assert (fewer.checked, fewer.after.findings) == ({colour.finding_id}, 1)
    route = fixes.destination(fewer, "")
    list(fixes.send(fewer, route))
    assert 'tabindex="3"' in git(workspace, "show", f"{route.name}:index.html")

    write(workspace, {"index.html": page(body.replace("#aaa", "#000"))})
    with pytest.raises(Changed):
        await fixes.settle(fewer, fewer.checked, told.append)


@pytest.mark.slow
async def test_counts_that_leave_out_a_part_of_the_review_say_so(propose):
    files = {"index.html": page('<p style="color: #aaa">Faint</p>')}
    proposal = await propose(files, "axe", "vitals")
    assert proposal.notes == (
        "These counts may be lower than the review's: they leave out vitals.",
    )
