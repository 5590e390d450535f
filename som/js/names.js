// What an element is called and what state it is in: ARIA role, accessible name, value.
dw.names = (() => {
  const { childrenOf, closest, eachText, isRendered, labelsOf, matches, parentOf, squeeze, styleOf } = dw.dom;
  // The driver cuts names much shorter, but only after masking secrets, which a cut here could split.
  const LONGEST = 2000;
  const MAX_OPTIONS = 50;
  const TAG_ROLES = {
    article: "article", aside: "complementary", blockquote: "blockquote", button: "button", caption: "caption",
    dd: "definition", details: "group", dialog: "dialog", dt: "term", fieldset: "group", figure: "figure",
    footer: "contentinfo", form: "form", h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading",
    h6: "heading", header: "banner", hr: "separator", iframe: "iframe", frame: "iframe", img: "img", li: "listitem",
    main: "main", menu: "list", meter: "meter", nav: "navigation", ol: "list", option: "option", output: "status",
    p: "paragraph", progress: "progressbar", search: "search", summary: "button", table: "table", td: "cell",
    textarea: "textbox", th: "columnheader", tr: "row", ul: "list",
  };
  const INPUT_ROLES = {
    button: "button", checkbox: "checkbox", color: "button", file: "button", image: "button", number: "spinbutton",
    radio: "radio", range: "slider", reset: "button", search: "searchbox", submit: "button",
  };
  const BUTTON_LABELS = { submit: "Submit", reset: "Reset", button: "", image: "" };
  const concealed = new WeakSet();

  const isField = (el) => el.localName === "input" || el.localName === "select" || el.localName === "textarea";
  const isEditor = (el) => el.isContentEditable === true && el.localName !== "html" && (el.localName === "body" || !parentOf(el)?.isContentEditable);
  const isSecret = (el) => concealed.has(el) ||
    (el.localName === "input" && (el.type === "password" || /-password/.test(el.autocomplete) || /disc|circle|square/.test(styleOf(el).webkitTextSecurity)));
  // A label stands in for its hidden input.
  const subjectOf = (el) => (el.localName === "label" && el.control) || el;

  function role(el) {
    const stated = el.getAttribute("role")?.trim().split(/\s+/)[0];
    if (stated && stated !== "presentation" && stated !== "none") return stated;
    const tag = el.localName;
    if (tag === "a" || tag === "area") return matches(el, "[*|href]") ? "link" : "generic";
    if (tag === "input") return INPUT_ROLES[el.type] ?? (el.list ? "combobox" : "textbox");
    if (tag === "select") return el.multiple || el.size > 1 ? "listbox" : "combobox";
    if (stated && tag !== "button") return "generic";
    return isEditor(el) ? "textbox" : TAG_ROLES[tag] ?? "generic";
  }

  function generated(el, pseudo) {
    const strings = getComputedStyle(el, pseudo).content.match(/^"(.*)"$/)?.[1];
    return strings ? strings.replace(/.*" \/ "/, "").replace(/\\[0-9a-f]+ ?|\p{Co}/gu, "") : "";
  }

  function ownLabel(el) {
    const text = squeeze(el.getAttribute("aria-label"));
    if (text) return text;
    if (el.localName === "input") return el.type in BUTTON_LABELS ? el.alt || el.value || BUTTON_LABELS[el.type] : "";
    return el.getAttribute("alt") ?? (el instanceof SVGElement ? el.querySelector(":scope > title")?.textContent : "");
  }

  function content(el, { decorative = false, hidden = false, without = null } = {}) {
    let [text, pictured] = ["", false];
    const add = (node, style) => {
      text += generated(node, "::before");
      for (const child of childrenOf(node)) {
        if (text.length > 4 * LONGEST) return;
        if (child.nodeType === Node.TEXT_NODE && (hidden || style.visibility === "visible")) text += child.data;
        if (child.nodeType !== Node.ELEMENT_NODE || isField(child) || concealed.has(child) || (without && matches(child, without))) continue;
        const own = styleOf(child);
        if (!isRendered(child, own) || (!decorative && child.getAttribute("aria-hidden") === "true")) continue;
        const label = ownLabel(child);
        const gap = label || child.localName === "br" || !/^(inline|contents)$/.test(own.display) ? " " : "";
        const before = (text += gap).length;
        pictured ||= Boolean(label);
        if (label) text += label;
        else add(child, own);
        if (text.length === before && child.hasAttribute("title")) text += ` ${child.getAttribute("title")} `;
        text += gap;
      }
      text += generated(node, "::after");
    };
    add(el, styleOf(el));
    // A picture often repeats the text beside it.
    return pictured ? squeeze(text).replace(/^(.{3,80}) \1$/, "$1") : squeeze(text);
  }

  // The name that the author gave, as against the one that the content gives.
  function statedName(el) {
    const sources = el.getAttribute("aria-labelledby")?.split(/\s+/).map((id) => el.getRootNode().getElementById?.(id)).filter(Boolean);
    const labelled = sources && squeeze(sources.map((source) => ownLabel(source) || content(source, { hidden: true })).join(" "));
    return labelled || squeeze(el.getAttribute("aria-label")) ||
      squeeze(labelsOf(el).map((label) => content(label)).join(" ")) || squeeze(ownLabel(el));
  }

  // A branch is not called after its leaves, nor a clickable row after its buttons.
  function ownContent(el) {
    const kind = el.firstElementChild || dw.dom.shadowOf(el) ? role(el) : "";
    const without = kind === "treeitem" ? "[role=group]" : /^(generic|row|listitem|cell)$/.test(kind) && "button, [role=button][aria-label], label:has(input)";
    return (without && content(el, { without })) || content(el);
  }

  function name(el) {
    const takesText = isField(el) || isEditor(el);
    const hint = (attribute) => squeeze(el.getAttribute(attribute));
    const text = statedName(el) || (takesText ? "" : ownContent(el)) || hint("title") || hint("placeholder") ||
      hint("aria-placeholder") || hint("data-placeholder") || (takesText ? "" : content(el, { decorative: true }));
    return text.slice(0, LONGEST);
  }

  // The name, for all the controls of a page: most hold one text and nothing else, and then no style need be asked.
  function plainName(el) {
    const bare = !el.firstElementChild && !dw.dom.shadowOf(el) && !isField(el) && !el.hasAttribute("contenteditable");
    return (bare && (statedName(el) || squeeze(el.textContent)).slice(0, LONGEST)) || name(el);
  }

  const isDisabled = (el) => subjectOf(el).matches(":disabled") ||
    (el.getRootNode() === document && !el.assignedSlot ? el.closest("[aria-disabled=true]") : closest(el, (node) => node.ariaDisabled === "true")) !== null;

  function ariaFlag(el, attribute) {
    return { true: true, false: false, mixed: "mixed" }[el.getAttribute(attribute)];
  }

  function checked(el) {
    if (el.localName === "input" && /checkbox|radio/.test(el.type)) return el.indeterminate ? "mixed" : el.checked;
    return ariaFlag(el, "aria-checked") ?? ariaFlag(el, "aria-pressed");
  }

  function value(el) {
    if (isSecret(el)) return undefined;
    if (el.localName === "select") return [...el.selectedOptions].map((option) => squeeze(option.label)).join(", ");
    if (el.type === "file") return [...(el.files ?? [])].map((file) => file.name).join(", ");
    if (isField(el)) return el.type in BUTTON_LABELS || checked(el) !== undefined ? undefined : el.value;
    if (isEditor(el)) return el.innerText.trim();
    return el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow") ?? undefined;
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

  // Keys with nothing to say are undefined, which the protocol leaves out.
  function describe(surface) {
    const inner = surface.firstElementChild && innerFieldOf(surface);
    const el = inner || subjectOf(surface);
    const options = el.localName === "select" ? [...el.options] : undefined;
    const shown = (value(el) || (inner && !isSecret(el) && content(surface)) || "").slice(0, LONGEST) || undefined;
    return {
      tag: surface.tagName.toUpperCase(),
      role: role(el),
      name: name(el) || (el !== surface ? name(surface) : isEditor(el) ? squeeze(shown) : ""),
      type: el.localName === "input" ? el.type : undefined,
      value: shown,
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

  // For an unnamed control: the words that its author left in classes, ids and image names.
  function hint(el) {
    const NOISE = /^(el|is|ant|ui|js|lm|jp|mod|btn|button|icons?|ico|fa[srlb]?|bi|mdi|svg|img|image|glyphicon|material|active|hover|focus|sm|lg|xs|png|gif|jpe?g|webp)$/i;
    const words = (text) => (text ?? "").split(/[^\p{L}\p{N}]+/u).filter((word) => /^\p{L}{2,}$/u.test(word) && !NOISE.test(word));
    const nodes = [el, ...el.querySelectorAll("img, svg, use, i, span")].slice(0, 5).reverse();
    for (const node of nodes) {
      const file = (node.getAttribute("src") ?? (node.localName === "use" ? node.href.baseVal : "")).replace(/^data:.*|\?.*/, "");
      const sources = [file.split("/").pop(), ...["data-icon", "data-testid", "data-action", "name", "class", "id"].map((a) => node.getAttribute(a))];
      const found = sources.map(words).find((list) => list.length);
      if (found) return [...new Set(found)].slice(0, 4).join(" ");
    }
    return "";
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
    brief, checked, content, describe, hint, innerFieldOf, isDisabled, isEditor, isField, isSecret, name, plainName, role,
    statedName, subjectOf, concealed,
  };
})();
