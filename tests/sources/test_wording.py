import pytest

from agentic_evals.changes.visual import component_among
from agentic_evals.model.traces import Trace
from agentic_evals.project.syntax.modules import Module
from agentic_evals.project.texts import Text
from agentic_evals.project.theme import Theme
from agentic_evals.sources.spots import Spot
from agentic_evals.sources.wording import reworded
from tests.support.data import sighting


def fix_of(name, source):
    tag = next(tag for tag in Module(Text(name, source)).tags if tag.name == "button")
    trace = Trace("button", {}, "", 0, 1, True, label="the button")
    said = reworded(sighting("button-name"), trace, Spot.of(tag, "component"), [tag], Theme())
    return said.place.fix


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("A.jsx", "<button>Like ({n})</button>", "Like (…)"),
        ("A.jsx", "<button>Page {n} of {all}</button>", "Page … of …"),
        ("A.jsx", '<button>{icon}{" "}Save {name}</button>', "Save"),
        ("A.jsx", "<button>Save &amp; close…</button>", "Save & close…"),
        ("A.vue", "<template><button>Like ({{ n }})</button></template>", "Like (…)"),
        ("A.svelte", "<button>Like ({n})</button>", "Like (…)"),
        ("A.svelte", "<button>Page {n} of {all}</button>", "Page … of …"),
    ],
)
def test_data_within_an_elements_words_is_an_ellipsis(name, source, words):
    assert f'the "{words}" button' in fix_of(name, source)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("app/about/page.jsx", "app/about/page.jsx"),
        ("src/routes/shop/+page.svelte", "src/routes/shop/+page.svelte"),
        ("src/Card/index.tsx", "src/Card/index.tsx"),
        ("src/pages/pager.tsx", "pager.tsx"),
    ],
)
def test_a_file_name_that_a_framework_repeats_comes_with_its_folders(name, shown):
    assert f" in {shown}:1 " in fix_of(name, "<button>Go</button>")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["ssr/%5Broot-of-the-server%5D__1gifgtt8wcu69._.js"], None),
        (["js/bundle.js", "src/Card.js"], "Card"),
        (["ui/button.tsx", "app/page.js"], "app/page"),
        (["ui/button.tsx", "src/App.tsx"], "button"),
    ],
)
def test_a_change_of_looks_is_never_named_for_a_bundle(files, expected):
    assert component_among(files, ["app/page.js"]) == expected
