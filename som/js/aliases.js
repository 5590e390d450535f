// What else a reader may call a control. These count only where no control has the words as its whole name.
dw.aliases = (() => {
  const { matches } = dw.dom;
  const { describedBy, isEditor } = dw.names;
  const { firstText, lineage, read } = dw.pieces;
  const { isWhole, normal } = dw.phrases;
  const CHECKABLE = "input:is([type=checkbox], [type=radio])";
  const TYPED_IN = `:is(${dw.rows.ENTRIES}):not([type=image], [type=reset])`;
  const CLOSING_MARKS = /[\s*:]+$/;
  const FIRST_TEXTS = 8;

  /** @param {Element} el @returns {RecordPiece[]} */
  const firstPiecesOf = (el) => read([el], () => false, { most: FIRST_TEXTS });

  /** The runs of whole texts that a clickable row begins with, also after a badge. "Order" is not "Order 17". @param {Element} el */
  function beginningsOf(el) {
    const texts = firstPiecesOf(el);
    const runsOf = (/** @type {RecordPiece[]} */ some) => some.map((_, n) => dw.context.spelled(some.slice(0, n + 1)));
    return [...runsOf(texts), ...(dw.titles.hasBadge(texts) ? runsOf(texts.slice(1)) : [])].map(normal);
  }

  /** "Name" for "Name *", "Issues" for the link "Issues 12", "Ada" for her row. @param {Element} el @param {string} name */
  function shortFormsOf(el, name) {
    const role = dw.roles.role(describedBy(el));
    const isRow = /^(generic|row|listitem|treeitem|option)$/.test(role);
    const uncounted = /^(link|tab)$/.test(role) && / \d+$/.test(name) ? name.replace(/ \d+$/, "") : null;
    const beginnings = isRow || uncounted ? beginningsOf(el) : [];
    return [name.replace(CLOSING_MARKS, ""), ...beginnings.filter((text) => isRow || text === uncounted)];
  }

  /** @param {Element} field @param {Element} holder @param {RecordPiece[]} pieces Those of the holder. */
  function isCaptioned(field, holder, pieces) {
    if (dw.controls.isControl(pieces[0].source) || pieces[0].kind === "field") return false;
    // The words of a checkbox or a radio button may stand on either side of it.
    if (matches(field, CHECKABLE)) return pieces.length === 1 && dw.rows.controlsIn(holder).length === 1;
    return pieces[1]?.source === field && pieces.filter(({ kind }) => kind === "field").length === 1;
  }

  /**
   * The caption of a field that has no label: the one text before it, in an element which holds no other field.
   * In "Email ada@x.org Phone [field]", none of the three is sure to be it.
   * @param {Element} el @param {string} start How the wanted words begin.
   */
  function captionsOf(el, start) {
    const field = describedBy(el);
    if (!matches(field, `${TYPED_IN}, ${CHECKABLE}`) && !isEditor(field)) return [];
    for (const holder of lineage(el).slice(1, -2)) {
      // Reading takes styles, and there may be thousands of fields.
      const first = normal(firstText(holder)?.data ?? "");
      if (!first || !(first.startsWith(start) || start.startsWith(first))) continue;
      const pieces = firstPiecesOf(holder);
      if (pieces.length >= FIRST_TEXTS || dw.names.statedName(field)) break;
      if (pieces.length && isCaptioned(field, holder, pieces))
        return [pieces[0].text, pieces[0].text.replace(CLOSING_MARKS, "")].map(normal);
    }
    return [];
  }

  /** @param {Element} el @param {string} name Its own. @param {string} wanted */
  function fits(el, name, wanted) {
    const [start] = wanted.split("…");
    const aliases = [
      ...(name.includes(start) ? shortFormsOf(el, name) : []),
      ...captionsOf(el, start),
      // What the view prints in place of a name.
      wanted.startsWith("@") && dw.context.hintOf(el) ? `@${dw.context.hintOf(el)}` : "",
      name ? "" : dw.roles.role(describedBy(el)),
    ];
    return aliases.some((alias) => alias && isWhole(alias, wanted));
  }

  return { fits };
})();
