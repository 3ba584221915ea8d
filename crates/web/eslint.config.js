import js from "@eslint/js";
import globals from "globals";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    files: ["page/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...MARKUP.map((property) => ({ property, message: "Text must stay text: use dom.js." })),
      ],
    },
  },
  {
    files: ["browser/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
