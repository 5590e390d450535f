// What a row does not say of itself: the card, form or tab that its list belongs to, and the row that opened a menu.
dw.setting = (() => {
  const { contains, fleeting, matches, parentOf, styleOf } = dw.dom;
  const { firstText, read } = dw.pieces;
  const { DIALOGS, LIVE, NAVIGATION, ROWS, SECTIONS, inside } = dw.outline;
  const { lineage, nearest } = dw.records;

  /** @param {Element} source @param {string} text @returns {RecordPiece} */
  const heading = (source, text) => ({ kind: "heading", slot: "", text, source });

  // A part of the page that a reader takes for one thing. The page itself is none.
  /** @param {Element} node */
  function isBox(node) {
    if (matches(node, `form, ${DIALOGS}`)) return true;
    if (matches(node, "html, body, main, [role=main]") || inside(node).some(({ rank }) => rank === 1)) return false;
    const { borderLeftWidth, borderTopWidth, boxShadow } = styleOf(node);
    return matches(node, SECTIONS) || boxShadow !== "none" || (borderLeftWidth !== "0px" && borderTopWidth !== "0px");
  }

  /** The text before a list, in the nearest box that has any: "Ticket 501, from Ada". @param {Element} list */
  function introOf(list) {
    const skips = (/** @type {Element} */ el) => matches(el, `${ROWS}, ${LIVE}, ${DIALOGS}, ${NAVIGATION}, button`);
    /** @type {Node[]} */
    const before = [];
    for (const node of lineage(list).slice(0, -1)) {
      for (let other = node.previousSibling; other; other = other.previousSibling) before.push(other);
      const said = isBox(parentOf(node)) ? read(before.splice(0).reverse(), skips) : [];
      const texts = said.filter((/** @type {RecordPiece} */ { kind }) => kind === "text");
      if (texts.length) return texts;
    }
    return [];
  }

  /** What the form around a list sends whichever of its rows is used. @param {Element} list @returns {RecordPiece[]} */
  function sentWith(list) {
    const hidden = [...(nearest(list, "form")?.querySelectorAll("[type=hidden]") ?? [])];
    return read(
      hidden.filter((input) => input.parentElement === list || !contains(list, input)),
      () => false,
    );
  }

  /** @type {() => {tab: Element, over: Element}[]} Each selected tab, and the element that holds its panel too. */
  const selectedTabs = fleeting(() =>
    [...document.querySelectorAll("[role=tablist] [role=tab][aria-selected=true]")].flatMap((tab) => {
      const bar = /** @type {Element} */ (tab.closest("[role=tablist]"));
      const over = lineage(bar).find(
        (/** @type {Element} */ node) => node.textContent.trim() !== bar.textContent.trim(),
      );
      return over ? [{ tab, over }] : [];
    }),
  );
  /** @param {Element} list */
  const tabsOver = (list) =>
    selectedTabs()
      .filter(({ tab, over }) => contains(over, list) && !contains(list, tab))
      .map(({ tab }) => heading(tab, firstText(tab)?.data.trim() ?? ""));

  /** @type {(list: Element) => RecordPiece[]} `list` holds the rows, or is a frame. */
  const of = fleeting((/** @type {Element} */ list) => [...sentWith(list), ...tabsOver(list), ...introOf(list)]);

  /** @type {(menu: Element) => RecordPiece[]} */
  const openerRows = fleeting((/** @type {Element} */ menu) =>
    [...document.querySelectorAll("[aria-haspopup][aria-expanded=true]")].flatMap((opener) => {
      const [, depth] = dw.records.scopeOf(opener).find((/** @type {RecordScope[0]} */ [kind]) => kind === "row") ?? [];
      const row = depth === undefined ? nearest(opener, ROWS) : lineage(opener)[depth];
      if (!row || contains(row, menu) || nearest(opener, "[role=menu], [role=menubar]")) return [];
      const texts = read([row], (el) => matches(el, LIVE)).filter(({ kind }) => kind === "text");
      return texts.map(({ source, text }) => heading(source, text));
    }),
  );
  /** One menu at the end of the document may serve every row. @param {Element} el */
  function openedFrom(el) {
    const menu = nearest(el, "[role=menu]");
    return menu ? openerRows(menu) : [];
  }

  return { of, openedFrom };
})();
