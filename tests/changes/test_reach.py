"""Which pages a changed file reaches, given what each page was seen to use."""

import pytest

from agentic_evals.changes.changed_files import ChangedFile
from agentic_evals.changes.reach import pages_reached
from agentic_evals.model.plan import Page
from agentic_evals.model.stories import Story
from agentic_evals.model.usage import Usage
from tests.support.project import write

ALL = {"home", "shop"}
SHOP = """import { Price } from "@/parts/Price";
import styles from "./Shop.module.css";
export default function Shop() { return <Price className={styles.big} />; }
"""
FILES = {
    "src/main.tsx": 'import { App } from "./App"; import "./index.css"; render(<App />);',
    "src/App.tsx": 'import Home from "./Home"; import Shop from "./Shop"; export function App() {}',
    "src/Home.tsx": "export default function Home() { return <p>Hello</p>; }",
    "src/Shop.tsx": SHOP,
    "src/Shop.module.css": ".big { color: black }",
    "src/parts/Price.tsx": 'import { UNIT } from "../units"; export const Price = () => UNIT;',
    "src/units.ts": 'export const UNIT = "kg";',
    "src/Stock.vue": "<template><p>In stock</p></template><style scoped>p { color: red }</style>",
    "src/index.css": "body { color: black }",
    "src/types.ts": "export type Id = string;",
    "src/theme.ts": 'document.body.className = "pale";',
    "public/fern.png": "",
    "server/api.ts": "listen();",
}
MODULES = {f"/{name}" for name in FILES if name.startswith("src/")}
MODULES -= {"/src/types.ts", "/src/theme.ts"}
RUNS = {
    "home": {"/src/App.tsx", "/src/Home.tsx"},
    "shop": {"/src/App.tsx", "/src/Shop.tsx", "/src/parts/Price.tsx", "/src/Stock.vue"},
}


@pytest.fixture
def reach(workspace):
    def reach(changes, is_server_rendered=False, also=None):
        files = FILES | (also or {})
        now = files | changes
        write(workspace, {name: text for name, text in now.items() if text is not None})
        usages = {
            Page(url=name, site="app", route=f"/{name}", address=f"http://localhost/{name}"): Usage(
                loaded=MODULES | ({"/fern.png"} if name == "shop" else set()),
                idle=MODULES - ran,
                is_server_rendered=is_server_rendered,
            )
            for name, ran in RUNS.items()
        }
        changed = [ChangedFile(name, files.get(name), text) for name, text in changes.items()]
        pages, why_all = pages_reached(changed, usages, workspace)
        return {page.url for page in pages}, why_all

    return reach


def edited(name, old, new):
    assert old in FILES[name]
    return {name: FILES[name].replace(old, new)}


@pytest.mark.parametrize(
    ("changes", "pages"),
    [
        (edited("src/Home.tsx", "Hello", "Hi"), {"home"}),
        (edited("src/Home.tsx", "export", "const rows = [1];\nexport"), {"home"}),
        (edited("src/Home.tsx", "export", 'import { UNIT } from "./units"; export'), {"home"}),
        (edited("src/parts/Price.tsx", "=> UNIT", "=> null"), {"shop"}),
        (edited("src/units.ts", "kg", "lb"), {"shop"}),
        (edited("src/Shop.module.css", "black", "grey"), {"shop"}),
        (edited("src/Stock.vue", "red", "pink"), {"shop"}),
        (edited("src/Stock.vue", " scoped", ""), ALL),
        (edited("src/App.tsx", "{}", "{ return 1 }"), ALL),
        (edited("src/Home.tsx", "export", "document.title = '';\nexport"), ALL),
        (edited("src/Home.tsx", "export", 'import "./theme"; export'), ALL),
        (edited("src/Home.tsx", "export", 'import { a } from "./theme"; export'), ALL),
        (edited("src/parts/Price.tsx", "const Price", "const Cost"), ALL),
        ({"public/fern.png": "other"}, {"shop"}),
        ({"public/new.png": ""}, set()),
        (edited("src/types.ts", "string", "number"), set()),
        ({"README.md": "", "src/Home.test.tsx": "test();"}, set()),
        (
            edited("src/Home.tsx", "export", 'import { New } from "./New"; export')
            | {"src/New.tsx": "export const New = () => <p />;"},
            {"home"},
        ),
    ],
)
def test_a_change_reaches_the_pages_that_can_show_it(reach, changes, pages):
    assert reach(changes) == (pages, "")


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        (edited("src/index.css", "black", "grey"), "src/index.css is a shared style"),
        (edited("src/Shop.module.css", ".big", "h1"), "is a shared style"),
        (edited("src/Shop.module.css", ".big", "a:not(.big)"), "is a shared style"),
        (edited("src/Shop.module.css", ".big", "// Headings.\nh1"), "is a shared style"),
        (edited("src/Shop.module.css", ".big", '@import "./a.css"; .big'), "is a shared style"),
        (
            edited("src/Home.tsx", "export", 'import s from "./Home.module.css"; export')
            | {"src/Home.module.css": "h1 { color: #eee }"},
            "may be a shared style",
        ),
        ({"src/parts/Price/index.tsx": 'import "./a.css";'}, "not known which pages"),
        ({"package-lock.json": ""}, "dependencies"),
        (edited("server/api.ts", "listen", "close"), "not known which pages use server/api.ts"),
        ({"src/routes/new.tsx": "export default () => <p />;"}, "not known which pages"),
    ],
)
def test_what_may_reach_any_page_reviews_all_and_says_why(reach, changes, why):
    pages, said = reach(changes)
    assert pages == ALL
    assert why in said


def test_a_module_that_the_server_uses_too_reaches_every_page(reach):
    api = {"server/api.ts": 'import { UNIT } from "../src/units";'}
    assert reach(edited("src/units.ts", "kg", "lb"), also=api) == (
        ALL,
        "src/units.ts is also used by server/api.ts, which may run on the server",
    )


def test_an_unloaded_component_matters_only_where_pages_are_rendered_on_the_server(reach):
    other = {"src/Receipt.tsx": 'import { Price } from "./parts/Price";'}
    change = edited("src/parts/Price.tsx", "=> UNIT", "=> null")
    assert reach(change, also=other)[0] == {"shop"}
    assert reach(change, also=other, is_server_rendered=True)[0] == ALL


def test_a_value_that_is_passed_on_at_load_reaches_whoever_gets_it(reach):
    app = {"src/App.tsx": 'import { UNIT } from "./units"; export const routes = [UNIT];'}
    assert reach(edited("src/units.ts", "kg", "lb"), also=app)[0] == ALL


def test_a_value_of_another_package_reaches_every_page_that_loads_it(workspace):
    path = f"/@fs{workspace.parent.as_posix()}/kit/sizes.ts"
    usages = {
        Page(url=name, site="app", route=name, address=name): Usage(loaded={path}, idle={path})
        for name in ALL
    }
    change = ChangedFile("../kit/sizes.ts", "export const S = 1;", "export const S = 2;")
    assert pages_reached([change], usages, workspace) == (set(usages), "")


def test_a_value_is_followed_through_a_barrel_without_semicolons(reach):
    home = {"src/Home.tsx": 'export type Id = number\nimport { UNIT } from "./units"\n'}
    assert reach(edited("src/units.ts", "kg", "lb"), also=home)[0] == ALL


def test_a_changed_story_reaches_a_built_storybook(workspace):
    story = Page(url="a", site="app", route="/", address="/", story=Story(title="Button"))
    change = ChangedFile("src/Button.stories.tsx", "export const A = 1;", "export const A = 2;")
    assert pages_reached([change], {story: Usage()}, workspace).pages == {story}
