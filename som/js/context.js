// A mark's `contexte`, and the text in which that of a `cible` is sought. Each phrase depends on the document alone,
// not on what is in view, so whatever a look prints can be found again.
dw.context = (() => {
  const { closest, contains, element, fleeting, matches, parentOf } = dw.dom;
  const { content, plainName, statedName, subjectOf } = dw.names;
  const { HEADINGS, ancestor, census, isLayout, scopeOf, textAround, textOf } = dw.rows;
  const { ROWS } = dw.controls;
  const SEPARATOR = "·";
  const LANDMARKS = "nav, aside, header, footer, main, [role=navigation], [role=main], [role=dialog], dialog";
  const OPENERS = "summary, [aria-expanded=true]:not([aria-haspopup])";
  const [FEW_PIECES, MANY_PIECES] = [4, 8];
  const SHOWN = 79; // So much of a `contexte` is printed.

  /** @param {string[]} phrases */
  const joined = (...phrases) => phrases.filter(Boolean).join(` ${SEPARATOR} `);
  /** @param {{text: string}[]} found */
  const texts = (found) => found.map(({ text }) => text);

  /** @type {(el: Element) => string} What a control without a name is. */
  const hintOf = fleeting((/** @type {Element} */ el) => (dw.names.nameOf(el) ? "" : dw.hints.hintOf(el)));
  /** @type {(el: Element) => string} Twins have the same. A shape with a caption is no twin of a bare one. */
  const labelOf = fleeting(
    (/** @type {Element} */ el) =>
      plainName(subjectOf(el)) || `\n${el.localName} ${!dw.names.nameOf(el)} ${hintOf(el)}`,
  );
  /** @type {() => Map<string, Element[]>} */
  const twinsByLabel = fleeting(() => Map.groupBy(dw.controls.all(), labelOf));
  /** @type {(label: string) => Map<Element, number>} */
  const censusOf = fleeting((/** @type {string} */ label) => census(twinsByLabel().get(label) ?? []));
  /** @param {Element} el A selector may give an element that is no control. */
  const countsFor = (el) => (censusOf(labelOf(el)).has(el) ? censusOf(labelOf(el)) : census([el]));

  const headings = fleeting(() => new Map());
  /** @param {Element} el @returns {string} */
  const headingOf = (el) => dw.rows.headingOf(el, headings());

  // The question that a radio button answers.
  /** @param {Element} el @returns {string} */
  function questionOf(el) {
    if (dw.roles.role(dw.names.describedBy(el)) !== "radio") return "";
    const group = closest(el, (/** @type {Element} */ node) =>
      matches(node, "fieldset, [role=radiogroup], [role=group]"),
    );
    const legend = group?.querySelector(":scope > legend");
    return group ? statedName(group) || (legend ? content(legend) : "") : "";
  }

  /** The text of the row that the markup declares. It needs no search for twins. @param {Element} el @returns {string[]} */
  function inRow(el) {
    const row = closest(el, (/** @type {Element} */ node) => matches(node, ROWS));
    return row && row !== el && !isLayout(row) ? texts(textAround(el, [row])) : [];
  }

  /** @type {(el: Element) => {unit: Element, near: string[]}} The largest part that holds none of its twins. */
  const around = fleeting((/** @type {Element} */ el) => {
    const counts = countsFor(el);
    const scope = scopeOf(el, counts);
    const text = textOf(el, scope, counts);
    const near = scope[0] === "lone" && text.length > FEW_PIECES ? textOf(el, ["line", 0], counts).slice(0, 1) : text;
    return { unit: ancestor(el, scope[1]), near: texts(near) };
  });

  /** @param {Element} one @param {Element} other */
  const precedes = (one, other) => (one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING) > 0;

  // Where that is a whole part of the page: what the part is called.
  /** @param {Element} el @returns {string} */
  function placeOf(el) {
    const { unit, near } = around(el);
    if (near.length <= MANY_PIECES || matches(unit, ROWS)) return "";
    const title = [...unit.querySelectorAll(HEADINGS)].find(
      (heading) => !contains(heading, el) && precedes(heading, el),
    );
    const landmark = closest(el, (/** @type {Element} */ node) => matches(node, LANDMARKS));
    return title ? content(title) : headingOf(el) || (landmark ? statedName(landmark) || dw.names.role(landmark) : "");
  }

  // A panel of an accordion may differ from the next only in the button that has opened it.
  /** @type {(node: Element) => string} */
  const openerOf = fleeting((/** @type {Element} */ node) => {
    const parent = parentOf(node);
    const head = parent?.firstElementChild;
    if (!head || parent === document.body) return "";
    const opener =
      head === node || matches(head, ROWS) ? null : [head, ...head.children].find((el) => matches(el, OPENERS));
    return opener ? dw.names.nameOf(opener) : openerOf(parent);
  });

  /** @param {Element} el */
  function underHeading(el) {
    const [heading, text] = [headingOf(el), around(el).near.join(" ")];
    return text.startsWith(heading) ? text : joined(heading, text);
  }

  /** @type {((el: Element) => string)[]} The ways to say where a control is, the plainest first. */
  const WAYS = [
    (el) => inRow(el).join(" "),
    questionOf,
    placeOf,
    (el) => around(el).near.join(" "),
    underHeading,
    (el) => joined(openerOf(el), around(el).near.join(" ")),
  ];

  // For each of these controls, the first way that tells it from its twins among them.
  /** @param {number[]} keys @returns {string[]} */
  function tell(keys) {
    /** @type {Element[]} */
    const all = keys.map(element);
    /** @type {Map<Element, string>} */
    const told = new Map();
    for (const twins of Map.groupBy(all, labelOf).values()) {
      for (const way of WAYS) {
        if (twins.every((el) => told.has(el))) break;
        for (const [text, [el, ...others]] of Map.groupBy(twins, (twin) => way(twin).slice(0, SHOWN))) {
          if (text && !others.length && !told.has(el)) told.set(el, way(el));
        }
      }
    }
    const tagOf = (/** @type {Element} */ el) => (dw.names.nameOf(el) ? "" : el.localName);
    return all.map((el) => joined(hintOf(el), told.get(el) ?? underHeading(el)) || tagOf(el));
  }

  /** All that could be printed, in that order: a shortened `contexte` may span two phrases. @param {Element} el */
  function wholeOf(el) {
    const row = closest(el, (/** @type {Element} */ node) => matches(node, ROWS));
    const said = joined(hintOf(el), ...WAYS.map((way) => way(el)));
    return joined(said || el.localName, row && !isLayout(row) ? content(row) : "");
  }

  // For a recording, shortest first: the end of a row holds what changes, such as its status.
  /** @param {Element} el @returns {string[]} */
  function choicesOf(el) {
    const starts = [inRow(el), around(el).near].flatMap((found) =>
      found.slice(0, FEW_PIECES).map((_, n) => found.slice(0, n + 1).join(" ")),
    );
    const titles = [questionOf(el), headingOf(el), openerOf(el)];
    const places = ["", ...starts, ...titles, ...titles.flatMap((title) => starts.map((one) => joined(title, one)))];
    return [...new Set(places.map((place) => joined(hintOf(el), place)))].filter(Boolean);
  }

  return { SEPARATOR, choicesOf, questionOf, tell, wholeOf };
})();
