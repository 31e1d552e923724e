// Usage: npm run build -- OUTPUT_FOLDER
// Writes a bundle per library, LIB-WIDGET.html, and its broken twins LIB-WIDGET.FAULT.html.
import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import * as faults from "./faults.mjs";

// Each widget lists the faults that really break it. Native controls survive all three.
const ALL = ["keys", "aria", "stale"];
const BUTTON = ["aria", "stale"]; // Real buttons, which need no key handler.
const NATIVE = [];

const LIBRARIES = {
  radix: {
    name: "Radix",
    source: "radix.jsx",
    widgets: {
      select: ALL,
      menu: ALL,
      menubar: ALL,
      tabs: ALL,
      radio: ALL,
      slider: ALL,
      switch: BUTTON,
      checkbox: BUTTON,
      toggle: BUTTON,
      toolbar: ALL,
      accordion: BUTTON,
    },
  },
  reactaria: {
    name: "React Aria",
    source: "reactaria.jsx",
    widgets: {
      combobox: ALL,
      select: ALL,
      listbox: ALL,
      menu: ALL,
      tabs: ALL,
      radio: NATIVE,
      slider: NATIVE,
      switch: NATIVE,
      checkbox: NATIVE,
      toggle: BUTTON,
      tree: ALL,
      grid: ALL,
      toolbar: ALL,
      accordion: BUTTON,
    },
  },
  mui: {
    name: "MUI",
    source: "mui.jsx",
    widgets: {
      combobox: ALL,
      select: ALL,
      menu: ALL,
      tabs: ALL,
      radio: NATIVE,
      slider: NATIVE,
      switch: NATIVE,
      checkbox: NATIVE,
      toggle: ALL,
      tree: ALL,
      accordion: BUTTON,
    },
  },
  bootstrap: {
    name: "Bootstrap",
    source: "bootstrap.js",
    widgets: {
      select: NATIVE,
      menu: ALL,
      tabs: ALL,
      radio: NATIVE,
      slider: NATIVE,
      switch: NATIVE,
      checkbox: NATIVE,
      toggle: BUTTON,
      carousel: ["aria"],
      accordion: BUTTON,
    },
  },
};

function page(library, widget, fault) {
  const title = `${LIBRARIES[library].name} ${widget}`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="${library}.css">
</head>
<body>
<main>
<h1 id="top">${title}</h1>
<p><a href="#end">Go to the end of the page</a></p>
<div id="root" data-widget="${widget}"></div>
<p id="end"><a href="#top">Back to the top</a></p>
</main>
${fault ? `<script>(${faults[fault]})("${library}.js");</script>` : ""}
<script src="${library}.js"></script>
</body>
</html>
`;
}

if (process.argv.length !== 3) {
  console.error("Usage: npm run build -- OUTPUT_FOLDER");
  process.exit(2);
}
const outdir = resolve(process.argv[2]);

await build({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: Object.values(LIBRARIES).map(({ source }) => `./${source}`),
  outdir,
  bundle: true,
  minify: true,
  jsx: "automatic",
  define: { "process.env.NODE_ENV": '"production"' },
});

for (const [library, { widgets }] of Object.entries(LIBRARIES)) {
  for (const [widget, twins] of Object.entries(widgets)) {
    const stem = join(outdir, `${library}-${widget}`);
    await writeFile(`${stem}.html`, page(library, widget));
    for (const fault of twins)
      await writeFile(`${stem}.${fault}.html`, page(library, widget, fault));
  }
}
