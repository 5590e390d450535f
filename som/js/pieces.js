// A part of the page as a list of pieces: one for each run of visible text, each field and each key.
/**
 * @typedef {object} RecordPiece
 * @property {"text" | "heading" | "field" | "tick" | "selected" | "key"} kind
 * @property {string} slot The name of the field or key. A label has that of its field.
 * @property {string} text
 * @property {Element} source
 */
dw.pieces = (() => {
  const { childrenOf, fleeting, isRendered, isWordy, matches, squeeze, styleOf } = dw.dom;
  const { checked, concealed, isEditor, isField, isSecret, name } = dw.names;
  const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading], legend, caption";

  /** @param {Node | null} node */
  const isText = (node) => node instanceof Text && /\S/.test(node.data);
  /** @type {(field: Element) => string} */
  const slotOf = fleeting((/** @type {Element} */ field) => name(field) || field.localName);

  /** @param {Element} el @returns {string} */
  function shownIn(el) {
    if (isSecret(el)) return "";
    if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(", ");
    if (el instanceof HTMLInputElement && el.files) return [...el.files].map((file) => file.name).join(", ");
    // biome-ignore lint/performance/useDomNodeTextContent: Only what is shown counts.
    return "value" in el ? String(el.value) : /** @type {HTMLElement} */ (el).innerText;
  }

  // A field may show "1,200.00" as "1200" while it has the focus. It counts as it was, until it is typed in.
  /** @type {{field: EventTarget, value: string} | null} */
  let focused = null;
  for (const type of ["focus", "blur", "input"]) {
    const note = (/** @type {Event} */ event) => {
      const [field] = event.composedPath();
      focused = type === "focus" && field instanceof HTMLInputElement ? { field, value: shownIn(field) } : null;
    };
    addEventListener(type, note, true);
  }
  /** @param {Element} el */
  function fieldValue(el) {
    const digits = (/** @type {string} */ text) => Number(text.replace(/[^\d.]/g, ""));
    const value = shownIn(el);
    return squeeze(
      focused?.field === el && digits(value) && digits(value) === digits(focused.value) ? focused.value : value,
    );
  }

  /** @param {Node[]} nodes @param {(el: Element) => boolean} skips @returns {RecordPiece[]} */
  function read(nodes, skips) {
    /** @type {RecordPiece[]} */
    const found = [];
    /** @type {RecordPiece | null} */
    let run = null;
    const addKeys = (/** @type {Element} */ source) => {
      for (const [slot, text] of dw.keys.of(source)) found.push({ kind: "key", slot, text, source });
    };
    /** @param {string} text @param {Omit<RecordPiece, "text">} style */
    const addText = (text, style) => {
      if (run) run.text += text;
      else if (/\S/.test(text)) {
        run = { ...style, text };
        found.push(run);
      }
    };
    /** @param {Node} node @param {Omit<RecordPiece, "text">} around @param {boolean} visible */
    const add = (node, around, visible) => {
      if (node instanceof Text) return visible && addText(node.data, around);
      if (!(node instanceof Element) || skips(node)) return;
      const style = styleOf(node);
      if (!isRendered(node, style)) {
        return [node, ...node.querySelectorAll("input")].filter((el) => matches(el, "[type=hidden]")).forEach(addKeys);
      }
      // "Order <b>17</b>" is one piece; "<b>Ada</b> <i>17</i>" and "Total: <b>17</b>" are two.
      const inline = style.display === "inline" && node.localName !== "br";
      if (!inline || !isText(node.previousSibling) || /:\s*$/.test(run?.text ?? "")) run = null;
      addKeys(node);
      const state = isField(node) || node.hasAttribute("aria-checked") ? checked(node) : undefined;
      if (state !== undefined) found.push({ kind: "tick", slot: slotOf(node), text: `${state}`, source: node });
      if (node.ariaSelected === "true")
        found.push({ kind: "selected", slot: node.role ?? "", text: firstText(node)?.data ?? "", source: node });
      /** @type {Omit<RecordPiece, "text">} */
      const own = { ...around, source: node };
      if (matches(node, HEADINGS)) own.kind = "heading";
      if (node instanceof HTMLLabelElement && node.control) own.slot = slotOf(node.control);
      if (matches(node, "input:is([type=submit], [type=button], [type=reset])")) addText(shownIn(node), own);
      else if (isField(node) || concealed.has(node) || (node.hasAttribute("contenteditable") && isEditor(node))) {
        if (state === undefined)
          found.push({ kind: "field", slot: slotOf(node), text: fieldValue(node), source: node });
      } else if (node instanceof HTMLImageElement) addText(node.alt, own);
      else if (node.role === "img" && node.ariaLabel && !node.closest("button, a")) addText(node.ariaLabel, own);
      else if (node.localName === "time") addText(dw.times.MASK, own);
      else for (const child of childrenOf(node)) add(child, own, style.visibility === "visible");
      if (!inline || !isText(node.nextSibling)) run = null;
    };
    for (const node of nodes) add(node, { kind: "text", slot: "", source: node.parentElement ?? document.body }, true);
    for (const piece of found) piece.text = squeeze(piece.text);
    // Arrows and bullets say nothing of a record, but an emoji may.
    const says = (/** @type {string} */ text) => isWordy(text) || /[⏲\ud83c-\ud83e]/.test(text);
    return found.filter(({ kind, text }) => (kind !== "text" && kind !== "heading") || says(text));
  }

  // The first text in an element, found without asking for any style.
  /** @type {(node: Node) => Text | undefined} */
  const firstText = fleeting((/** @type {Node} */ node) => {
    if (node instanceof Text) return isWordy(node.data) ? node : undefined;
    if (!(node instanceof Element) || matches(node, "script, style, time, select, textarea, [hidden]"))
      return undefined;
    for (const child of childrenOf(node)) if (firstText(child)) return firstText(child);
    return undefined;
  });

  return { HEADINGS, fieldValue, firstText, read, slotOf };
})();
