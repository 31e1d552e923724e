import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["**/browser/js/*.js", "**/reports/html/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  {
    // These run in our isolated world. Those that end in -page run among the page's own scripts.
    files: ["**/browser/js/*.js"],
    ignores: ["**/*-page.js"],
    languageOptions: { globals: { ae: "readonly", axe: "readonly" } },
  },
  {
    files: ["**/listeners-page.js"],
    languageOptions: { globals: { getEventListeners: "readonly" } },
  },
  { files: ["**/*.mjs", "**/*.config.js"], languageOptions: { globals: globals.node } },
];
