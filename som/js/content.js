// The value of the CSS property `content`: its strings, its counters, and the alternative text after a slash.
dw.content = (() => {
  const TOKENS = /[\w-]+\((?:"(?:\\.|[^"\\])*"|[^)])*\)|"(?:\\.|[^"\\])*"|[\w-]+|\//g;
  const PRIVATE_USE = /[\ue000-\uf8ff]|[\u{f0000}-\u{10ffff}]/gu;

  /** `"★" / "Starred"` draws one token, and has another as its alternative. @param {string} value */
  function parse(value) {
    /** @type {string[]} */
    const tokens = value.match(TOKENS) ?? [];
    const slash = tokens.indexOf("/");
    return slash < 0 ? { drawn: tokens } : { drawn: tokens.slice(0, slash), alternative: tokens.slice(slash + 1) };
  }

  /** The text of a string token. The glyphs of an icon font are no text. @param {string} token */
  function textOf(token) {
    const text = token.slice(1, -1).replace(/\\[0-9a-f]+ ?|\\(.)/g, (_, plain) => plain ?? " ");
    return text.replace(PRIVATE_USE, "");
  }

  return { parse, textOf };
})();
