import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/", "commands/explorer/page/vendor/"] },
  js.configs.recommended,
  { files: ["commands/explorer/page/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // A program's text must never be parsed as markup.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
];
