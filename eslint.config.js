import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "_build/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" },
  },
];
