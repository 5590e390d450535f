/**
 * How the content of an element is read for a name.
 * @typedef {object} NameWalk
 * @property {Element} [named] The element whose name is sought: a field adds nothing to its own label.
 * @property {boolean} [referred] Under an `aria-labelledby`, where no second one is followed.
 * @property {boolean} [hidden] Hidden content counts.
 * @property {boolean} [visual] What is seen counts, whatever its role, but no field does.
 * @property {boolean} [decorative] What is `aria-hidden` counts.
 * @property {string} [without] A selector of what to leave out.
 */

// The accessible name, as Chromium computes it: https://www.w3.org/TR/accname-1.2/
dw.accname = (() => {
  const { childrenOf, isRendered, labelsOf, matches, squeeze, styleOf } = dw.dom;
  const { aria, isEditor, isPresentational, role } = dw.roles;
  /** @param {string} words */
  const oneOf = (words) => new RegExp(`^(${words.trim().split(/\s+/).join("|")})$`);

  const LONGEST_CONTENT = 8000;
  const NAMED_BY_CONTENT = oneOf(`
    button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio
    rowheader switch tab term tooltip treeitem doc-backlink doc-biblioref doc-glossref doc-noteref`);
  // What these hold is no part of the name of what they lie in: a branch is not called after its leaves.
  const CONTAINERS = oneOf(`
    alert alertdialog application article banner blockquote comment complementary contentinfo dialog document feed
    figure form graphics-document graphics-symbol grid group img log main marquee menu menubar navigation note
    radiogroup row rowgroup search sectionfooter sectionheader separator status suggestion table tablist tabpanel timer
    toolbar tree treegrid`);
  const RANGES = oneOf("meter progressbar scrollbar slider spinbutton");
  const HOLDS_VALUE = oneOf("combobox listbox meter progressbar scrollbar searchbox slider spinbutton textbox");
  const TABLE_TAGS = oneOf("table thead tbody tfoot tr");
  const CAPTIONS = new Map(Object.entries({ fieldset: "legend", table: "caption" }));
  const BUTTON_LABELS = new Map(Object.entries({ submit: "Submit", reset: "Reset", button: "", image: "" }));

  // Fields that were given a secret.
  const concealed = new WeakSet();

  /** @param {Element} el */
  const isField = (el) => el.localName === "input" || el.localName === "select" || el.localName === "textarea";
  /** @param {Element} el */
  const isInputButton = (el) => el instanceof HTMLInputElement && BUTTON_LABELS.has(el.type);
  /** @param {Element} el */
  const holdsValue = (el) => HOLDS_VALUE.test(role(el));
  /** @param {Element} el */
  const isMuted = (el) => aria(el, "aria-hidden") === "true";

  /** @param {Element} el */
  function isSecret(el) {
    if (concealed.has(el)) return true;
    if (!(el instanceof HTMLInputElement)) return false;
    const dotted = /disc|circle|square/.test(styleOf(el).getPropertyValue("-webkit-text-security"));
    // A list says "new-password" only to keep the browser's own suggestions away.
    return el.type === "password" || (/-password/.test(el.autocomplete) && el.role !== "combobox") || dotted;
  }

  /** @param {Element} el */
  function isHidden(el) {
    const drawn = el.checkVisibility({ visibilityProperty: true }) || styleOf(el).display === "contents";
    return !drawn || el.closest("[aria-hidden=true]") !== null;
  }

  // The text of `::before` or `::after`, or its alternative.
  /** @param {Element} el @param {string} pseudo */
  function generated(el, pseudo) {
    const style = getComputedStyle(el, pseudo);
    if (!style.content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
    const { drawn, alternative } = dw.content.parse(style.content);
    const strings = (alternative ?? drawn).filter((/** @type {string} */ token) => token.startsWith('"'));
    const text = strings.map(dw.content.textOf).join("");
    return text && (alternative || style.display !== "inline") ? ` ${text} ` : text;
  }

  // What HTML or SVG itself calls an element, its labels aside.
  /** @param {Element} el @param {NameWalk} walk */
  function nativeName(el, walk) {
    const tag = el.localName;
    if (el instanceof HTMLInputElement && isInputButton(el))
      return el.alt || (el.getAttribute("value") ?? BUTTON_LABELS.get(el.type));
    if (tag === "img" || tag === "area") return isPresentational(el) ? "" : el.getAttribute("alt");
    if (tag === "option" || tag === "optgroup") return el.getAttribute("label");
    if (el instanceof SVGElement) return el.querySelector(":scope > title")?.textContent;
    const caption = CAPTIONS.has(tag) && el.querySelector(`:scope > ${CAPTIONS.get(tag)}`);
    return caption ? contentOf(caption, walk) : "";
  }

  // The text of the elements that `aria-labelledby` points to. If one is hidden, all that it holds counts.
  /** @param {Element} el @param {NameWalk} walk @returns {string} */
  function referredName(el, walk) {
    if (walk.referred || !el.hasAttribute("aria-labelledby")) return "";
    const ids = el.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
    const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
    const sources = el.ariaLabelledByElements ?? ids.map((id) => root.getElementById?.(id));
    const texts = sources
      .filter((source) => source != null)
      .map((source) => partOf(source, { named: walk.named, referred: true, hidden: isHidden(source) }, true));
    return squeeze(texts.join(" "));
  }

  // A field in the label of another control adds its value: "Repeat every [3] days".
  /** @param {Element} el @param {NameWalk} walk @returns {string} */
  function embeddedValue(el, walk) {
    if (isSecret(el)) return "";
    if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(" ");
    if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
    if (RANGES.test(role(el))) return aria(el, "aria-valuetext") ?? aria(el, "aria-valuenow") ?? "";
    if (role(el) !== "listbox") return contentOf(el, walk);
    return [...el.querySelectorAll("[aria-selected=true]")].map((option) => contentOf(option, walk)).join(" ");
  }

  // What an element adds to the name of another. `direct`: it was pointed to, rather than met on the way.
  /** @param {Element} el @param {NameWalk} walk @param {boolean} direct @param {CSSStyleDeclaration} style @returns {string} */
  function partOf(el, walk, direct, style = styleOf(el)) {
    if (concealed.has(el)) return "";
    const kind = walk.visual ? "generic" : role(el);
    const value = el !== walk.named && HOLDS_VALUE.test(kind) && squeeze(embeddedValue(el, walk));
    const own = value || referredName(el, walk) || squeeze(aria(el, "aria-label")) || squeeze(nativeName(el, walk));
    if (own) return ` ${own} `;
    // A table is most often a layout, inside a control.
    const closed = !direct && !walk.referred && CONTAINERS.test(kind) && !TABLE_TAGS.test(el.localName);
    const text = closed || isField(el) || HOLDS_VALUE.test(kind) ? "" : contentOf(el, walk, style);
    const titled = el.hasAttribute("title") && (direct || walk.visual || kind !== "generic");
    return titled && !text.trim() ? ` ${el.getAttribute("title")} ` : text;
  }

  /** @param {Element} el @param {CSSStyleDeclaration} style @param {NameWalk} walk */
  function isLeftOut(el, style, walk) {
    if (el === walk.named || (walk.without && matches(el, walk.without))) return true;
    if (isField(el) && walk.visual) return true;
    if (walk.hidden) return !isRendered(el, style, "block");
    return !isRendered(el, style) || (!walk.decorative && isMuted(el));
  }

  /** @param {Element} el @param {NameWalk} walk @param {CSSStyleDeclaration} style @returns {string} */
  function contentOf(el, walk, style = styleOf(el)) {
    const shown = walk.hidden || style.visibility === "visible";
    let text = shown ? generated(el, "::before") : "";
    for (const child of childrenOf(el)) {
      if (text.length > LONGEST_CONTENT) break;
      if (child.nodeType === Node.TEXT_NODE && shown) text += dw.typography.spelled(child);
      if (child.nodeType !== Node.ELEMENT_NODE) continue;
      const own = styleOf(child);
      if (isLeftOut(child, own, walk)) continue;
      const unseen = !walk.hidden && own.visibility !== "visible";
      const part = unseen ? contentOf(child, walk, own) : partOf(child, walk, false, own);
      const inline = child.localName !== "br" && (own.display === "inline" || child.localName === "slot");
      text += inline ? part : ` ${part} `;
    }
    return shown ? text + generated(el, "::after") : text;
  }

  // A hidden label counts only where there is no other, though the browser then gives no name at all.
  /** @param {Element} el */
  function labelText(el) {
    /** @type {Element[]} */
    const labels = labelsOf(el);
    const shown = labels.length > 1 ? labels.filter((label) => !isHidden(label)) : labels;
    return squeeze((shown.length ? shown : labels).map((label) => partOf(label, { named: el }, true)).join(" "));
  }

  // The name that the author gave, as against the one that the content gives.
  /** @param {Element} el @returns {string} */
  function statedName(el) {
    const walk = { named: el };
    return referredName(el, walk) || squeeze(aria(el, "aria-label")) || labelText(el) || squeeze(nativeName(el, walk));
  }

  // The last resorts: a tooltip, then a placeholder.
  /** @param {Element} el */
  function hintedName(el) {
    const hints = ["title", "placeholder", "aria-placeholder"].map((attribute) => squeeze(el.getAttribute(attribute)));
    return hints.find(Boolean) ?? "";
  }

  // The text that an element shows, with its pictures' alternatives and without its fields.
  /** @param {Element} el @param {NameWalk} walk @returns {string} */
  const content = (el, walk = {}) => squeeze(contentOf(el, { ...walk, visual: true }));

  /** @param {Element} el */
  const takesNameFromContent = (el) => NAMED_BY_CONTENT.test(role(el)) && !isField(el) && !isEditor(el);

  /** @param {Element} el @returns {string} */
  const name = (el) =>
    statedName(el) || (takesNameFromContent(el) && squeeze(contentOf(el, { named: el }))) || hintedName(el);

  return {
    concealed,
    content,
    hintedName,
    holdsValue,
    isField,
    isInputButton,
    isSecret,
    name,
    statedName,
    takesNameFromContent,
  };
})();
