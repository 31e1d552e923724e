// For a project with no config of its own: mistakes only, and no matter of taste.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const TYPESCRIPT = ["**/*.{ts,tsx,mts,cts}"];

export default [
  js.configs.recommended,
  { ...typescript.configs.base, files: TYPESCRIPT },
  {
    files: ["**/*.{js,jsx,mjs,cjs}", ...TYPESCRIPT],
    languageOptions: {
      globals: {
        ...globals.browser,
        ...globals.node,
        ...globals.jest,
        ...globals.vitest,
        ...globals.jquery,
      },
      parserOptions: { ecmaFeatures: { jsx: true } },
    },
    linterOptions: { reportUnusedDisableDirectives: "off" },
    // Plain scripts share their names with the page and with one another.
    rules: {
      "no-undef": "warn",
      "no-unused-vars": "warn",
      "no-redeclare": ["error", { builtinGlobals: false }],
    },
  },
  {
    files: TYPESCRIPT,
    rules: {
      "no-undef": "off",
      "no-redeclare": "off",
      "no-unassigned-vars": "off",
      "no-unused-vars": "off",
      "@typescript-eslint/no-unused-vars": "warn",
    },
  },
];
