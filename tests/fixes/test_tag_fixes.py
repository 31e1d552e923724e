"""What each fix writes in each dialect. The slow tests prove such patches in a browser."""

from dataclasses import replace

import pytest

from agentic_evals.fixes.drafting import CannotFix, Case, Draft, NeedsWords
from agentic_evals.fixes.patches import FIXERS
from agentic_evals.model.call_sites import CallSite
from agentic_evals.model.patches import spliced
from agentic_evals.model.plan import Page
from agentic_evals.model.traces import Holder, PageFiles, Trace
from agentic_evals.project.syntax.modules import module_of
from agentic_evals.project.texts import Texts
from agentic_evals.sources.finder import Finder
from tests.support.data import sighting
from tests.support.project import write


@pytest.fixture
def fixed(workspace):
    def fixed(rule, name, source, tag, words=None, related=None, **place):
        write(workspace, {f"src/{name}": source})
        texts = Texts(workspace)
        text = texts.get(f"src/{name}")

        def trace(wanted):
            start = next(own.start for own in module_of(text).tags if own.name == wanted)
            site = CallSite(wanted, text.name, *text.position(start))
            return Trace(wanted, {}, "", 0, 1, True, lineage=(Holder((), (site,)),))

        page = Page.model_construct(folder=None, flow=None)
        own = replace(trace(tag), related=related and trace(related))
        case = Case(replace(sighting().place, **place), own, Finder(texts, page, PageFiles()))
        FIXERS[rule](case, draft := Draft(words))
        return spliced(text.content, draft.splices)

    return fixed


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        (
            "Form.jsx",
            '<form><input name="to" />{error && <p>No</p>}</form>',
            '<form><input name="to" aria-describedby={error ? "form-to-error" : undefined} '
            'aria-invalid={!!error} />{error && <p id="form-to-error">No</p>}</form>',
        ),
        (
            "Form.vue",
            '<template><input name="to"><p v-if="a || b">No</p></template>',
            '<template><input name="to" '
            """:aria-describedby="(a || b) ? 'form-to-error' : undefined" """
            ':aria-invalid="!!(a || b)"><p v-if="a || b" id="form-to-error">No</p></template>',
        ),
        (
            "Form.svelte",
            '<input name="to" />{#if error}<p>No</p>{/if}',
            '<input name="to" aria-describedby={error ? "form-to-error" : undefined} '
            'aria-invalid={!!error} />{#if error}<p id="form-to-error">No</p>{/if}',
        ),
    ],
)
def test_an_error_is_tied_only_while_it_shows(fixed, name, source, expected):
    tied = fixed("message-not-tied", name, source, "p", related="input", detail="This error is.")
    assert tied == expected


@pytest.mark.parametrize(
    ("name", "before", "message", "after"),
    [
        ("A.jsx", "<main>", ["{saved && <p>Saved</p>}"], "</main>"),
        ("A.vue", "<template><main>", ['<p v-if="saved">Saved</p>'], "</main></template>"),
        ("A.svelte", "<main>", ["{#if saved}", "\t<p>Saved</p>", "{/if}"], "</main>"),
    ],
)
def test_a_status_gets_a_region_that_is_there_first(fixed, name, before, message, after):
    def laid_out(lines):
        return "\r\n".join([before, *(f"\t{line}" for line in lines), after])

    wrapped = ['<div role="status">', *(f"\t{line}" for line in message), "</div>"]
    assert fixed("status-not-announced", name, laid_out(message), "p") == laid_out(wrapped)


def test_words_stay_words_and_follow_the_tags_layout(fixed):
    source = "<button\n  type='button'\n  onclick={() => a > b}\n></button>"
    assert fixed("button-name", "A.svelte", source, "button", '{x} "<b>"') == source.replace(
        "b}", "b}\n  aria-label='&#123;x&#125; &quot;&lt;b&gt;&quot;'"
    )


def test_a_label_beside_a_field_is_tied_to_it_and_a_sentence_is_not(fixed):
    source = "<div><label>Sort by</label><select /></div>"
    assert fixed("select-name", "List.jsx", source, "select") == (
        '<div><label htmlFor="list-sort-by">Sort by</label><select id="list-sort-by" /></div>'
    )
    with pytest.raises(NeedsWords):
        fixed("select-name", "List.jsx", "<div><p>Nothing is due.</p><select /></div>", "select")


def test_a_field_in_a_list_gets_no_fixed_id(fixed):
    source = "<ul>{rows.map(() => <li><label>Count</label><input /></li>)}</ul>"
    with pytest.raises(CannotFix, match="several times"):
        fixed("label", "List.jsx", source, "input")


def test_what_holds_a_link_is_not_made_a_button(fixed):
    with pytest.raises(CannotFix, match="Put a button in it"):
        fixed("pointer-only", "A.jsx", '<div onClick={go}><a href="/">Go</a></div>', "div")
