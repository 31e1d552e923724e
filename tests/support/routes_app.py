"""A React app of any number of routes, all of which every page loads, and edits that break it."""

from tests.support.component_apps import as_project
from tests.support.project import write

FAULTS = {
    "image-alt": '<img src="/logo.svg" width="24" height="24" />',
    "button-name": '<button className="size-8 border" />',
    "color-contrast": '<p className="text-gray-300">Only a draft</p>',
    "label": '<input className="h-8 border border-black" />',
}
SLOT = "{/* more */}"

_PAGE = """import {{ useReport }} from "../lib/useReport";
import {{ TITLES }} from "../lib/titles";
{imports}
export default function Page{n}() {{
  const report = useReport();
  return (
    <section>
      <h1 className="text-2xl">{{TITLES.report}} {n}</h1>
      <p>Total: {{report?.total}}</p>
      {body}
      {{/* more */}}
    </section>
  );
}}
"""
_APP = """import {{ Link, Route, Routes }} from "react-router";
{imports}

export function App() {{
  return (
    <>
      <nav className="flex flex-wrap gap-2">{links}</nav>
      <main className="p-4">
        <Routes>{routes}</Routes>
        <p className="text-gray-400">An old fault, on every page</p>
      </main>
    </>
  );
}}
"""
_FILES = {
    "package.json": {"name": "routes", "private": True, "type": "module"},
    "vite.config.js": """import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";

export default { cacheDir: ".vite", plugins: [react(), tailwindcss()] };
""",
    "index.html": """<!doctype html>
<html lang="en">
  <head>
    <meta name="viewport" content="width=device-width" />
    <link rel="icon" href="/logo.svg" />
    <title>Reports</title>
  </head>
  <body><div id="root"></div><script type="module" src="/src/main.jsx"></script></body>
</html>
""",
    "public/logo.svg": '<svg xmlns="http://www.w3.org/2000/svg"><circle r="9"/></svg>',
    "public/api/report.json": {"total": 42},
    "src/index.css": '@import "tailwindcss";\n',
    "src/main.jsx": """import { createRoot } from "react-dom/client";
import { BrowserRouter } from "react-router";
import { App } from "./App";
import "./index.css";

createRoot(document.getElementById("root")).render(<BrowserRouter><App /></BrowserRouter>);
""",
    "src/lib/titles.js": 'export const TITLES = { report: "Report" };\n',
    "src/lib/tones.js": 'export const NOTE = "text-gray-800";\n',
    "src/lib/useReport.js": """import { useEffect, useState } from "react";

export function useReport() {
  const [report, setReport] = useState();
  useEffect(() => void fetch("/api/report.json").then((r) => r.json()).then(setReport), []);
  return report;
}
""",
    "src/parts/Card.jsx": """import { NOTE } from "../lib/tones";

export const Card = ({ children }) => (
  <div className="rounded border p-2">
    <p className={NOTE}>{children}</p>
    {/* more */}
  </div>
);
""",
    "src/parts/Banner.jsx": """export function Banner() {
  return <>{/* more */}</>;
}
""",
    "src/parts/Details.jsx": """import { useState } from "react";

function Panel() {
  return <div><p>More about it</p>{/* more */}</div>;
}

export function Details() {
  const [isOpen, setOpen] = useState(false);
  return (
    <div>
      <button className="p-2" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        Details
      </button>
      {isOpen && <Panel />}
    </div>
  );
}
""",
}
_PARTS = {"Card": (3, 1, "<Card>A note</Card>"), "Banner": (4, 2, "<Banner />")}
_PARTS["Details"] = (5, 3, "<Details />")


def route(number):
    return f"/report-{chr(97 + number // 26)}{chr(97 + number % 26)}x" if number else "/"


def routes_using(part, size):
    every, first, _ = _PARTS[part]
    return {route(number) for number in range(first, size, every)}


def routes_app(workspace, size, **config):
    """Gives its URL."""
    files = dict(_FILES)
    for n in range(size):
        parts = [name for name in _PARTS if route(n) in routes_using(name, size)]
        imports = "".join(f'import {{ {name} }} from "../parts/{name}";\n' for name in parts)
        body = "".join(_PARTS[name][2] for name in parts)
        files[f"src/pages/Page{n}.jsx"] = _PAGE.format(n=n, imports=imports, body=body)
    files["src/App.jsx"] = _APP.format(
        imports="\n".join(f'import Page{n} from "./pages/Page{n}";' for n in range(size)),
        links="".join(
            f'<Link className="p-1" to="{route(n)}">Report {n}</Link>' for n in range(size)
        ),
        routes="".join(f'<Route path="{route(n)}" element={{<Page{n} />}} />' for n in range(size)),
    )
    write(workspace, files)
    return as_project(workspace, crawl={"enabled": True}, **config)


def replace_in(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def break_at_random(workspace, size, dice):
    """One edit that brings in a fault. Gives the file's name."""
    fault = dice.choice(list(FAULTS.values()))
    name, old, new = dice.choice(
        [
            (f"src/pages/Page{dice.randrange(size)}.jsx", SLOT, fault + SLOT),
            (f"src/parts/{dice.choice(list(_PARTS))}.jsx", SLOT, fault + SLOT),
            ("src/parts/Banner.jsx", SLOT, fault + SLOT),
            ("src/lib/tones.js", '";', ' opacity-30";'),
            ("src/lib/useReport.js", "return report", 'document.title = "";\n  return report'),
            (
                f"src/pages/Page{dice.randrange(size)}.jsx",
                "export default",
                'document.documentElement.lang = "";\nexport default',
            ),
        ]
    )
    replace_in(workspace / name, old, new)
    return name


def violations(report, only=None):
    """Of a JSON report. `only` is a standing, such as new."""
    return {
        (place["rule"], place["url"], place["state"], place["snippet"])
        for finding in report["findings"]
        for place in finding["places"]
        if finding["verdict"] == "violation" and only in (None, place["baseline"])
    }
