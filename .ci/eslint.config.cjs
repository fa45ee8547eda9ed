// Found through NODE_PATH, since the tools live outside the checkout.
const js = require("@eslint/js");

// The type checker knows the browser's names, and reports any others.
module.exports = [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } }];
