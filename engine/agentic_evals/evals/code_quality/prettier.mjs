// Prettier's command says only which files differ, so its API is asked where.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [packageFolder, project, config, verb, ...files] = process.argv.slice(2);
const prettier = createRequire(import.meta.url)(packageFolder);

async function isIgnored(file) {
  for (const ignorePath of [".prettierignore", join(project, ".prettierignore")]) {
    if ((await prettier.getFileInfo(file, { ignorePath, resolveConfig: false })).ignored)
      return true;
  }
  return false;
}

// Naming an empty config keeps Prettier from looking for one above the project, which nobody has trusted.
const EMPTY = fileURLToPath(new URL("prettier-empty.json", import.meta.url));
const withoutConfig = async (file) => ({
  endOfLine: "auto",
  ...(await prettier.resolveConfig(file, { editorconfig: true, config: EMPTY })),
});

async function check(file) {
  const options =
    config === "own"
      ? await prettier.resolveConfig(file, { editorconfig: true })
      : await withoutConfig(file);
  const text = readFileSync(file, "utf8");
  let formatted;
  try {
    formatted = await prettier.format(text, { ...options, filepath: file });
  } catch (error) {
    if (/No parser could be inferred/.test(error.message)) return null;
    if (!error.loc?.start) throw error;
    return { file, ...error.loc.start, error: error.message.split("\n")[0] };
  }
  if (formatted === text) return { file };
  if (verb === "write") writeFileSync(file, formatted);
  const [now, wanted] = [text, formatted].map((each) => each.split("\n"));
  const index = now.findIndex((line, number) => line !== wanted[number]);
  if (index < 0) return { file, line: now.length, wanted: "a line break at the end" };
  const isOnlyEnding = now[index].replace(/\r$/, "") === wanted[index]?.replace(/\r$/, "");
  return {
    file,
    line: index + 1,
    wanted: isOnlyEnding ? "other line endings" : wanted[index] || "nothing on this line",
  };
}

try {
  const results = [];
  for (const file of files) {
    if (!(await isIgnored(file))) results.push(await check(file));
  }
  console.log("\n" + JSON.stringify(results.filter(Boolean)));
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
