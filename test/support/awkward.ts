import fc from "fast-check";

const PIECES = [
  ..."\"'`\\$%|<>&#@*_[](){}~!:;, \t\n\r\0\u001b\u2028\u2029\uFEFFé日🎉",
  ...[
    "*/",
    "/*",
    "//",
    "${x}",
    "</script>",
    "&amp;",
    "%0A",
    "::error::",
    "](x)",
    "https://x.test",
    "www.x.test",
    "a@b.test",
  ],
  ...[
    "@internal",
    "@ts-expect-error",
    "__proto__",
    "constructor",
    "toString",
    "default",
    "$id",
    "$ref",
    "schema0",
    "data",
    "1",
  ],
  'require("ajv/dist/runtime/equal").default',
];

/** Text made of what ends strings, comments, tags and cells, or means something to our own code. */
export const awkwardText = fc.array(fc.constantFrom(...PIECES), { maxLength: 5 }).map((pieces) => pieces.join(""));
