// Rows taken together: those of one list, and the main list of a page.
dw.listings = (() => {
  const { eachChild, matches, parentOf, squeeze } = dw.dom;
  const { firstText, lineage, nearest } = dw.pieces;
  const { ROWS } = dw.outline;
  const { NEIGHBOURS, SITE, columnHeads, isAlike, isDrawn, isPane, neighboursOf, scopeOf } = dw.rows;
  const CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader]";
  const BAR_HEIGHT = 60;

  /** @param {Element} row */
  const isHeader = (row) => columnHeads(row).some((head) => head.parentElement === row);

  /** The rows of its list, less the one that heads the columns. @param {Element} row @returns {Element[]} */
  function like(row) {
    const table = row instanceof HTMLTableRowElement ? row.closest("table") : null;
    const all = table ? [...table.tBodies].flatMap((body) => [...body.rows]) : (row.parentNode?.children ?? [row]);
    return [...all].filter((other) => isAlike(row, other) && isDrawn(other) && !isHeader(other));
  }

  /** What the markup calls a row, or one of several boxes of the same class and shape. @param {Element} node */
  function isListed(node) {
    if (matches(node, `${CELLS}, tbody, thead, option`) || node instanceof SVGElement) return false;
    if (matches(node, ROWS)) return true;
    const shapeOf = (/** @type {Element} */ el) => `${el.classList[0]} ${el.firstElementChild?.localName}`;
    const same = neighboursOf(node).filter((other) => isAlike(node, other) && shapeOf(other) === shapeOf(node));
    return node.childElementCount > 0 && same.some((other) => Boolean(firstText(other))) && !isPane(node);
  }

  /** Tabs, filters or page numbers: low boxes side by side. @param {Element[]} rows */
  function isBar(rows) {
    if (rows.length < 2) return false;
    const [first, last] = [rows[0], rows[rows.length - 1]].map((row) => row.getBoundingClientRect());
    return first.height > 0 && last.top < first.bottom - 2 && first.top < last.bottom - 2 && first.height < BAR_HEIGHT;
  }

  /** Of the lists in `root`, the one that holds the most. Navigation and bars are no lists. @param {Element} root @returns {Element[]} */
  function mainList(root = document.documentElement) {
    let [best, most] = [/** @type {Element[]} */ ([]), 0];
    const taken = new Set();
    const walk = (/** @type {Element} */ node) => {
      if (matches(node, `${SITE}, footer, head, select, svg`) || !isDrawn(node)) return;
      if (!taken.has(node) && node !== root && isListed(node)) {
        const rows = like(node).filter((row) => firstText(row));
        for (const row of rows) taken.add(row);
        // A pane of the layout holds more text than any row, so each counts only up to the size of a long row.
        const text = rows.reduce((sum, row) => sum + Math.min(200, squeeze(row.textContent).length + 20), 0);
        const weight = text * (columnHeads(node).length ? 10 : matches(node, ROWS) ? 2 : 1);
        const isSeries = rows.length > 1 || matches(node, ROWS);
        if (weight > most && isSeries && !isBar(rows)) [best, most] = [rows, weight];
      }
      if (!taken.has(node) || best.length < NEIGHBOURS) eachChild(node, node.localName, walk);
    };
    walk(root);
    return best;
  }

  /** The rows of the list that an element lies in, or else holds. @param {Element} el @returns {Element[]} */
  function listAround(el) {
    const [, depth] = scopeOf(el).find(([kind]) => kind === "row") ?? [];
    const row = depth === undefined ? (nearest(el, ROWS) ?? lineage(el).find(isListed)) : lineage(el)[depth];
    const held = row === el || dw.controls.isControl(el) ? [] : mainList(el);
    return held.length > 1 || !row || !parentOf(row) ? held : like(row);
  }

  return { isListed, like, listAround, mainList };
})();
