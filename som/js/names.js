// What an element is called and what state it is in: ARIA role, accessible name, value.
dw.names = (() => {
  const { closest, eachText, matches, squeeze, styleOf } = dw.dom;
  const { aria, isEditor, role } = dw.roles;
  const { concealed, content, hintedName, holdsValue, isField, isInputButton, isSecret, statedName, takesNameFromContent } = dw.accname;
  // The driver cuts names much shorter, but only after masking secrets, which a cut here could split.
  const LONGEST = 2000;
  const MAX_OPTIONS = 50;
  const MOST_SHAPES = 30; // In the group of one node of a diagram.

  // A label stands in for its hidden input, and the view of a code editor for its conduit.
  const subjectOf = (el) => (el.localName === "label" && el.control) || dw.editors.conduitOf(el) || el;

  // A clickable row is not called after its buttons, and a picture often repeats the text beside it.
  function ownContent(el) {
    const text = content(el, { without: "button, [role=button][aria-label], label:has(input)" }) || content(el);
    return el.querySelector("img[alt], title") ? text.replace(/^(.{3,80}) \1$/, "$1") : text;
  }

  // The browser's name, else the visible text. What is no widget, such as a card, goes by its text before its tooltip.
  const name = dw.dom.fleeting((el) => {
    const takesText = isField(el) || isEditor(el);
    const widget = takesText || takesNameFromContent(el) || holdsValue(el);
    const text = (widget ? dw.accname.name(el) : statedName(el) || ownContent(el) || hintedName(el)) ||
      squeeze(el.getAttribute("data-placeholder")) || (takesText ? "" : content(el) || content(el, { decorative: true }));
    return text.slice(0, LONGEST);
  });

  // The name, for all the controls of a page: most hold one text and nothing else, and then no style need be asked.
  function plainName(el) {
    const bare = !el.firstElementChild && !dw.dom.shadowOf(el) && !isField(el) && !el.hasAttribute("contenteditable");
    return (bare && (statedName(el) || squeeze(el.textContent)).slice(0, LONGEST)) || name(el);
  }

  const isDisabled = (el) => subjectOf(el).matches(":disabled") || aria(el, "aria-disabled") === "true" ||
    (el.getRootNode() === document && !el.assignedSlot ? el.closest("[aria-disabled=true]") : closest(el, (node) => node.ariaDisabled === "true")) !== null;

  function ariaFlag(el, attribute) {
    return { true: true, false: false, mixed: "mixed" }[aria(el, attribute)];
  }

  function checked(el) {
    if (el.localName === "input" && /checkbox|radio/.test(el.type)) return el.indeterminate ? "mixed" : el.checked;
    return ariaFlag(el, "aria-checked") ?? ariaFlag(el, "aria-pressed");
  }

  function value(el) {
    if (isSecret(el) || dw.editors.isConduit(el)) return undefined;
    if (el.localName === "select") return [...el.selectedOptions].map((option) => squeeze(option.label)).join(", ");
    if (el.type === "file") return [...(el.files ?? [])].map((file) => file.name).join(", ");
    if (dw.choices.isDrawnList(el) && !(isField(el) && el.value) && !isEditor(el)) return dw.choices.shownIn(el).join(", ");
    if (el.role === "group" && dw.editors.sectionedOf(el)) return dw.editors.dateIn(el);
    if (isField(el)) return isInputButton(el) || checked(el) !== undefined ? undefined : el.value;
    if (isEditor(el)) return el.innerText.trim();
    return aria(el, "aria-valuetext") ?? aria(el, "aria-valuenow") ?? undefined;
  }

  function address(el) {
    if (!matches(el, ":any-link") || typeof el.href !== "string" || /^(javascript|data):/.test(el.href)) return undefined;
    return el.origin === location.origin && el.origin !== "null" ? el.pathname + el.search + el.hash : el.href;
  }

  // A drawn list box or slider often keeps its role and its name on an input that lies under it.
  function innerFieldOf(el) {
    const inner = role(el) === "generic" ? el.querySelectorAll("input, button, a") : [];
    return inner.length === 1 && (inner[0].role === "combobox" || inner[0].type === "range") ? inner[0] : null;
  }

  // The element whose role and states a mark shows.
  const describedBy = (surface) => (surface.firstElementChild && innerFieldOf(surface)) || subjectOf(surface);

  // A shape can hold no text, so its caption is drawn over it.
  function captionOf(el) {
    if (!(el instanceof SVGGeometryElement) || el.parentElement.childElementCount > MOST_SHAPES) return "";
    const around = el.getBoundingClientRect();
    const isOver = ({ left, top, right, bottom }) => left >= around.left && top >= around.top && right <= around.right && bottom <= around.bottom;
    const texts = [...el.parentElement.querySelectorAll("text")].filter((text) => isOver(text.getBoundingClientRect()));
    return texts.length === 1 ? squeeze(texts[0].textContent) : "";
  }

  // A mark's `texte`. An editor without a name goes by what it holds.
  function nameOf(surface, el = describedBy(surface)) {
    const native = dw.choices.nativeOf(el);
    if (native && statedName(native)) return statedName(native);
    const original = el !== surface && dw.editors.originalOf(surface);
    return name(el) || (original && name(original)) || (el !== surface ? name(surface) : isEditor(el) ? squeeze(value(el)?.slice(0, LONGEST)) : captionOf(el));
  }

  // Keys with nothing to say are undefined, which the protocol leaves out.
  function describe(surface) {
    const el = describedBy(surface);
    const inner = el !== subjectOf(surface);
    const options = el.localName === "select" ? [...el.options] : undefined;
    const [called, isList] = [nameOf(surface, el), dw.choices.isDrawnList(el)];
    const shown = (value(el) || (inner && !isList && !isSecret(el) && content(surface)) || "").slice(0, LONGEST) || undefined;
    return {
      tag: surface.tagName.toUpperCase(),
      role: role(el),
      name: called,
      type: el.localName === "input" ? el.type : undefined,
      value: isList && !isField(el) && shown === called ? undefined : shown,
      checked: checked(el),
      options: options?.slice(0, MAX_OPTIONS).map((option) => squeeze(option.label)),
      optionCount: options?.length > MAX_OPTIONS ? options.length : undefined,
      disabled: isDisabled(surface) || (!isField(el) && el.hasAttribute("role") && styleOf(el).cursor === "not-allowed") || undefined,
      readOnly: (isField(el) && el.readOnly) || ariaFlag(el, "aria-readonly") || undefined,
      expanded: el.localName === "summary" ? el.parentElement?.open : ariaFlag(el, "aria-expanded"),
      selected: ariaFlag(el, "aria-selected"),
      href: address(el),
    };
  }

  // For error messages.
  function brief(el) {
    let text = statedName(el);
    if (!text && !concealed.has(el)) eachText(el, (node) => (text += ` ${node.data}`).length > LONGEST);
    const id = el.getAttribute("id");
    const selector = el.localName + (id ? `#${id}` : [...el.classList].slice(0, 2).map((c) => `.${c}`).join(""));
    return { selector, role: role(el), name: squeeze(text) };
  }

  return {
    brief, checked, content, describe, describedBy, innerFieldOf, isDisabled, isEditor, isField, isSecret, name, nameOf,
    plainName, role, statedName, subjectOf, concealed,
  };
})();
