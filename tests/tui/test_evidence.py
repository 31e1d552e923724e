"""What Deliberate shows of a finding: its code, its group and its whole title."""

import pytest

from agentic_evals.model.findings import Source
from agentic_evals.model.patches import Patch, Proposal, Splice
from tests.support.data import at_deliberate, sighting
from tests.support.project import write

CARD = """export function Card() {
  return (
    <div>
      <p className="w-[720px]">[/orders] \x1b[31m</p>
    </div>
  );
}
"""


def at(seen, file="src/Card.tsx", line=4, component="Card", column=7, **more):
    source = Source(
        file=file, line=line, column=column, how="class", is_guess=False, component=component
    )
    return seen.with_place(source=source, **more)


def rows(user):
    """Of the list."""
    return [line[1:50].strip(" ─") for line in user.screen.splitlines()[4:] if line[1:50].strip()]


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_the_code_is_in_sight_as_text_with_its_line_marked(tui, workspace, size):
    write(workspace, {"src/Card.tsx": CARD})
    at_deliberate(at(sighting()))
    async with tui(size=size) as user:
        await user.press("r", "enter")
        await user.sees(r'<p className="w-[720px]">[/orders] \x1b[31m</p>')
        assert ">4│" in user.screen
        assert " 3│" in user.screen
        assert "has changed" not in user.screen


async def test_a_minified_line_is_shown_around_its_column(tui, workspace):
    write(workspace, {"app.css": "a{top:0}" * 900 + ".faint{color:#aaa}" + "b{top:0}" * 900})
    at_deliberate(at(sighting(), "app.css", 1, column=7201))
    async with tui(size=(160, 45)) as user:
        await user.press("r")
        await user.sees(".faint{color:#aaa}")
        assert "Mend #a." in user.screen


@pytest.mark.parametrize("file", ["../outside.txt", ".env", "gone.tsx"])
async def test_only_the_projects_own_source_is_read(tui, workspace, file):
    write(workspace, {"../outside.txt": "private", ".env": "private"})
    at_deliberate(at(sighting(), file, 1))
    async with tui() as user:
        await user.press("r")
        assert f"{file}:1" in user.screen
        assert "private" not in user.screen


@pytest.mark.parametrize("old", ["w-[720px]", ""])
async def test_a_patch_is_shown_for_as_long_as_it_applies(tui, workspace, old):
    write(workspace, {"src/Card.tsx": CARD})
    wizard = at_deliberate(at(sighting()), sighting("other", severity="minor"))
    finding, start = next(f for f in wizard.report.findings if f.origins), CARD.index("w-[")
    patch = Patch(
        finding_id=finding.id,
        title=finding.title,
        rule=finding.rule,
        standing="verified",
        splices=(Splice(file="src/Card.tsx", start=start, old=old, new="w-full"),),
        diff="--- src/Card.tsx\n-w-[720px]\n+w-full",
    )
    wizard.fixes.store.save_proposal(Proposal(state="", patches=(patch,)))
    async with tui(size=(160, 45)) as user:
        await user.press("r")
        assert "Patch  verified" in user.screen
        assert "+w-full" in user.screen
        write(workspace, {"src/Card.tsx": CARD.replace("720", "700")})
        await user.press("j", "k")
        assert "w-[700px]" in user.screen
        assert "has changed since the review" in user.screen
        assert "+w-full" not in user.screen


async def test_findings_are_grouped_and_a_group_is_decided_at_once(tui):
    at_deliberate(
        at(sighting("a"), wcag=("1.1.1",)),
        at(
            sighting("b", route="/cart", severity="serious"),
            "src/Cart.vue",
            component="",
            wcag=("1.1.1",),
        ),
        at(sighting("c", severity="minor"), line=9),
        sighting("d", severity="minor"),
        sighting("d", route="/cart", severity="minor"),
        at(sighting("e", verdict="unsure"), line=20),
    )
    async with tui() as user:
        await user.press("r", "c")
        assert {"/ (2)", "/cart (1)", "On several pages (1)"} <= set(rows(user))
        await user.press("c")
        assert {"Card (2)", "Cart (1)", "Needs your eyes · Card (1)"} <= set(rows(user))
        await user.press("asterisk", "asterisk")
        assert "0 marked" in user.screen
        await user.press("asterisk", "a")
        kept = user.app.wizard.decisions.triage.with_status("kept")
        assert sorted(finding.rule for finding in kept) == ["a", "c"]
        await user.press("c")
        assert {"WCAG 1.1.1 Non-text Content (2)", "No WCAG criterion (2)"} <= set(rows(user))


async def test_a_long_title_is_wrapped_and_still_one_row(tui):
    title = "The bell button in the toolbar of the layout has no name for a screen reader"
    at_deliberate(sighting("a", title=title), sighting("b", severity="minor"))
    async with tui() as user:
        await user.press("r")
        assert rows(user)[2] == "layout has no name for a screen reader"
        await user.press("j")
        assert "Title of b" in next(row for row in rows(user) if "▶" in row)
        await user.pilot.click("FindingList", offset=(20, 2))
        await user.sees("1 of 2")


async def test_without_a_display_show_me_says_so(tui, monkeypatch):
    monkeypatch.setattr("agentic_evals.services.show_me.has_screen", lambda: False)
    at_deliberate(sighting())
    async with tui() as user:
        await user.press("r", "b")
        assert "There is no display here" in user.screen
        await user.press("v")
        assert "There is no screenshot of this" in user.screen
