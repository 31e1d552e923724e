// For a project with no config of its own: mistakes only, and no matter of taste.
import scss from "postcss-scss";

const TAILWIND = [
  "tailwind",
  "apply",
  "theme",
  "source",
  "utility",
  "variant",
  "custom-variant",
  "config",
  "plugin",
  "reference",
  "screen",
];

export default {
  extends: ["stylelint-config-recommended"],
  rules: {
    "at-rule-no-deprecated": [true, { ignoreAtRules: TAILWIND }],
    "at-rule-no-unknown": [true, { ignoreAtRules: TAILWIND }],
    "at-rule-prelude-no-invalid": [true, { ignoreAtRules: [...TAILWIND, "import", "layer"] }],
    "declaration-property-value-no-unknown": [
      true,
      { ignoreProperties: { "/.+/": "/(theme|screen|--[a-z]+)\\(/" } },
    ],
    "media-query-no-invalid": [true, { ignoreFunctions: ["theme", "screen"] }],
    "nesting-selector-no-missing-scoping-root": [true, { ignoreAtRules: TAILWIND }],
    "no-invalid-position-at-import-rule": [true, { ignoreAtRules: TAILWIND }],
    "no-invalid-position-declaration": [true, { ignoreAtRules: TAILWIND }],
    "no-descending-specificity": null,
    "no-duplicate-selectors": [true, { severity: "warning" }],
    "no-empty-source": null,
    "property-no-deprecated": [true, { severity: "warning" }],
    "selector-pseudo-class-no-unknown": [
      true,
      { ignorePseudoClasses: ["global", "local", "deep", "export"] },
    ],
  },
  overrides: [
    {
      files: ["/**/*.scss", "**/*.scss"],
      customSyntax: scss,
      rules: {
        "annotation-no-unknown": null,
        "at-rule-no-unknown": null,
        "at-rule-prelude-no-invalid": null,
        "comment-no-empty": null,
        "declaration-property-value-no-unknown": null,
        "media-query-no-invalid": null,
        "nesting-selector-no-missing-scoping-root": null,
        "no-invalid-position-at-import-rule": null,
        "no-invalid-position-declaration": null,
      },
    },
  ],
};
