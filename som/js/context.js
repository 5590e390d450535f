// A mark's `contexte`, and the texts in which that of a `cible` is sought.
dw.context = (() => {
  const SEPARATOR = "·";

  /** @param {number[]} keys @returns {string[]} */
  const tell = (keys) => dw.rows.contexts(keys);

  /** @param {Element} el @returns {string[]} */
  function textsOf(el) {
    const row = dw.dom.closest(el, (/** @type {Element} */ node) => dw.dom.matches(node, dw.controls.ROWS));
    return [...tell([dw.dom.hold(el)]), row ? dw.names.content(row) : ""];
  }

  /** @param {Element} el */
  const choicesOf = (el) => textsOf(el).filter(Boolean);

  return { SEPARATOR, choicesOf, tell, textsOf };
})();
