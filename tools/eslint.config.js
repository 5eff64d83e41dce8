import js from "@eslint/js";
import stylistic from "@stylistic/eslint-plugin";
import globals from "globals";

export default [
  js.configs.recommended,
  stylistic.configs.customize({ quotes: "double", semi: true, braceStyle: "1tbs", arrowParens: true, jsx: false }),
  { rules: { "eqeqeq": "error", "no-shadow": "error", "prefer-const": "error", "@stylistic/max-len": ["error", 120] } },
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  // Tests run in Node.js, and send functions to the page.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
