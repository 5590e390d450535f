// What else a reader may call a control. These count only where no control has the words as its whole name.
dw.aliases = (() => {
  const { matches } = dw.dom;
  const { describedBy, isEditor } = dw.names;
  const { lineage, read } = dw.pieces;
  const { isWhole, normal } = dw.phrases;
  const TYPED_IN = `:is(${dw.rows.ENTRIES}):not([type=radio], [type=image], [type=reset])`;
  const SIGNS_AT_ENDS = /^[^\p{L}\p{N}]+ (?=\p{L})|[\s*:]+$|(?<=\p{L}) [^\p{L}\p{N}]+$/gu;
  const FIRST_TEXTS = 8;

  /** The runs of whole texts that a clickable row begins with, also after a badge. "Order" is not "Order 17". @param {Element} el */
  function beginningsOf(el) {
    /** @type {RecordPiece[]} */
    const texts = read([el], () => false, { most: FIRST_TEXTS });
    const runsOf = (/** @type {RecordPiece[]} */ some) => some.map((_, n) => dw.context.spelled(some.slice(0, n + 1)));
    return [...runsOf(texts), ...(dw.titles.hasBadge(texts) ? runsOf(texts.slice(1)) : [])].map(normal);
  }

  /** "Add Tag" for "+ Add Tag", "Name" for "Name *", "Issues" for "Issues 12". @param {Element} el @param {string} name */
  function shortFormsOf(el, name) {
    const role = dw.roles.role(describedBy(el));
    const isRow = /^(generic|row|listitem|treeitem|option)$/.test(role);
    const uncounted = /^(link|tab)$/.test(role) && / \d+$/.test(name) ? name.replace(/ \d+$/, "") : null;
    const beginnings = isRow || uncounted ? beginningsOf(el) : [];
    return [name, ...beginnings.filter((text) => isRow || text === uncounted)];
  }

  /** The text before a field that has no label, in an element which holds no other field. @param {Element} el */
  function captionOf(el) {
    const field = describedBy(el);
    const takesEntries = matches(field, TYPED_IN) || isEditor(field) || dw.choices.isDrawnList(field);
    if (!takesEntries || dw.names.statedName(field)) return [];
    for (const holder of lineage(el).slice(1, -2)) {
      /** @type {RecordPiece[]} */
      const pieces = read([holder], (/** @type {Element} */ node) => node === el, { most: FIRST_TEXTS });
      if (pieces.length >= FIRST_TEXTS || pieces.some(({ kind }) => kind === "field")) break;
      // Text that stands directly in the holder has no element of its own to compare with.
      const first = dw.pieces.firstText(holder);
      const isBefore = first && first.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING;
      if (isBefore && pieces.length) return dw.controls.isControl(pieces[0].source) ? [] : [normal(pieces[0].text)];
    }
    return [];
  }

  /** What the view prints in place of a name, or beside one that says too little. @param {Element} el @param {string} name */
  function standInsOf(el, name) {
    const hint = dw.context.hintOf(el);
    return [hint && `@${hint}`, name ? "" : dw.roles.role(describedBy(el))].filter(Boolean);
  }

  /** @param {Element} el @param {string} name Its own. @param {string} wanted */
  function fits(el, name, wanted) {
    // A row's texts take long to read, and there may be thousands of rows.
    const mayBeShort = name.includes(wanted.split("…")[0]);
    const texts = [...(mayBeShort ? shortFormsOf(el, name) : []), ...captionOf(el)];
    const all = [...texts, ...texts.map((text) => text.replace(SIGNS_AT_ENDS, "")), ...standInsOf(el, name)];
    return wanted !== "" && all.some((text) => isWhole(text, wanted));
  }

  return { fits };
})();
