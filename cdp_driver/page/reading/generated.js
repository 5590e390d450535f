// The text that style sheets write: `::before` and `::after`, their counters, and the numbers of lists.
dw.generated = (() => {
  const { eachChild, fleeting, styleOf } = dw.dom;
  const PSEUDO = /::?(before|after)\b/g;
  const ROMAN = Object.entries({
    m: 1000,
    cm: 900,
    d: 500,
    cd: 400,
    c: 100,
    xc: 90,
    l: 50,
    xl: 40,
    x: 10,
    ix: 9,
    v: 5,
    iv: 4,
    i: 1,
  });

  /** The selectors of what may have such text. It throws where the rules cannot tell. @param {CSSStyleSheet} sheet @returns {string[]} */
  function selectorsIn(sheet) {
    const found = [];
    for (const { selector = "", value, nested } of dw.sheets.setting(sheet, "content")) {
      if (/^(none|normal|""|" ")$/.test(value)) continue;
      if (nested || /:host|::slotted|::part/.test(selector)) throw new RangeError(selector);
      if (selector) found.push(selector.replace(PSEUDO, ":where(*)"));
    }
    return found;
  }

  // Asking each element for its pseudo-elements would take longer than all the rest of a reading.
  /** @type {() => Set<Element> | null} Null if any element may have one, as under another origin's sheet. */
  const candidates = fleeting(() => {
    try {
      return new Set(
        dw.controls.roots().flatMap((/** @type {Document} */ root) => {
          const selectors = dw.sheets.of(root).flatMap(selectorsIn);
          return [...root.querySelectorAll(`:is(${["q", ...selectors].join()})`)];
        }),
      );
    } catch {
      return null;
    }
  });

  /** @param {number} value @param {string} type @returns {string} */
  function numeral(value, type) {
    let text = type === "decimal-leading-zero" ? `${value}`.padStart(2, "0") : `${value}`;
    if (value > 0 && /alpha|latin/.test(type)) {
      text =
        (value > 26 ? numeral(Math.floor((value - 1) / 26), type) : "") + String.fromCharCode(97 + ((value - 1) % 26));
    } else if (value > 0 && value < 4000 && type.endsWith("roman")) {
      text = "";
      let rest = value;
      for (const [letters, worth] of ROMAN) for (; rest >= worth; rest -= worth) text += letters;
    }
    return type.startsWith("upper") ? text.toUpperCase() : text;
  }

  /** @type {(list: Element) => Map<Element, number>} */
  const ordinals = fleeting((/** @type {Element} */ list) => {
    /** @type {Element[]} */
    const items = dw.dom
      .childrenOf(list)
      .filter((/** @type {Node} */ item) => item instanceof Element && styleOf(item).display.includes("list-item"));
    const ordered = list instanceof HTMLOListElement ? list : null;
    const step = ordered?.reversed ? -1 : 1;
    let value = (ordered?.hasAttribute("start") ? ordered.start : step < 0 ? items.length : 1) - step;
    return new Map(
      items.map((item) => {
        value = item instanceof HTMLLIElement && item.hasAttribute("value") ? item.value : value + step;
        return [item, value];
      }),
    );
  });

  /** @typedef {Map<string, {values: number[], owners: (Element | null)[]}>} Counters Nested ones, the outermost first. */

  // The browser does not tell what a counter is worth, so the document is counted through as it would do it.
  /** @type {() => Map<Element, Record<string, Map<string, number[]>>>} The counters at each pseudo-element that shows one. */
  const counted = fleeting(() => {
    const seen = new Map();
    /** @type {Counters} */
    const counters = new Map();
    /** A counter lasts to the end of the parent of what made it. @param {CSSStyleDeclaration} style @param {Element | null} parent */
    const apply = (style, parent) => {
      for (const change of /** @type {const} */ (["counterReset", "counterIncrement", "counterSet"])) {
        for (const [, name, amount] of style[change].matchAll(/(\S+) (-?\d+)/g)) {
          const { values, owners } = counters.get(name) ?? { values: [], owners: [] };
          counters.set(name, { values, owners });
          if (!values.length || (change === "counterReset" && owners.at(-1) !== parent))
            values[owners.push(parent) - 1] = 0;
          values[values.length - 1] = Number(amount) + (change === "counterIncrement" ? values[values.length - 1] : 0);
        }
      }
    };
    /** @param {Element} el @param {string} pseudo */
    const visit = (el, pseudo) => {
      const style = candidates()?.has(el) === false ? null : getComputedStyle(el, pseudo);
      if (!style || style.content === "none" || style.display === "none") return;
      apply(style, el);
      if (!style.content.includes("counter")) return;
      seen.set(el, {
        ...seen.get(el),
        [pseudo]: new Map([...counters].map(([name, { values }]) => [name, [...values]])),
      });
    };
    /** @param {Element} el @param {Element | null} parent */
    const walk = (el, parent) => {
      const style = styleOf(el);
      if (style.display === "none") return;
      apply(style, parent);
      visit(el, "::before");
      eachChild(el, el.localName, (/** @type {Element} */ child) => walk(child, el));
      visit(el, "::after");
      for (const { values, owners } of counters.values()) if (owners.at(-1) === el) values.length = --owners.length;
    };
    walk(document.documentElement, null);
    return seen;
  });

  /** @param {string} token @param {Element} el @param {string} pseudo */
  function spelled(token, el, pseudo) {
    if (token.startsWith('"')) return dw.content.textOf(token);
    if (/^(open|close)-quote$/.test(token)) return '"';
    const [, name, joint, type] = /^counters?\(([^,)]+)(?:, ("(?:\\.|[^"\\])*"))?(?:, ([\w-]+))?\)$/.exec(token) ?? [];
    if (!name) return "";
    const place = name === "list-item" && el.parentElement ? ordinals(el.parentElement).get(el) : undefined;
    const values = place === undefined ? (counted().get(el)?.[pseudo]?.get(name) ?? []) : [place];
    const shown = values.length ? values.slice(joint ? 0 : -1) : [0];
    return shown.map((value) => numeral(value, type ?? "decimal")).join(joint ? dw.content.textOf(joint) : "");
  }

  /** The glyphs of an icon font are no text, but their alternative is. @param {Element} el @param {string} pseudo */
  function textOf(el, pseudo) {
    const style = getComputedStyle(el, pseudo);
    if (/^(none|normal|"")$/.test(style.content) || style.display === "none") return "";
    if (style.visibility !== "visible" || style.opacity === "0" || style.fontSize === "0px") return "";
    const { drawn, alternative = [] } = dw.content.parse(style.content);
    /** @param {string[]} tokens */
    const read = (tokens) => tokens.map((token) => spelled(token, el, pseudo)).join("");
    const shown = read(drawn).replaceAll("\u200b", "");
    const text = read(alternative) || shown;
    const isApart = style.display !== "inline" || text !== shown || style.margin !== "0px" || style.padding !== "0px";
    return text && isApart ? ` ${text} ` : text;
  }

  /** As in "3." or "b."; "-" for a bullet. @param {Element} el @param {CSSStyleDeclaration} style */
  function markerOf(el, style) {
    const type = style.listStyleType;
    if (type === "none" || type.startsWith("disclosure")) return "";
    if (/^(disc|circle|square)$/.test(type)) return "-";
    const own = textOf(el, "::marker").trim() || (type.startsWith('"') ? dw.content.textOf(type).trim() : "");
    return own || `${numeral((el.parentElement && ordinals(el.parentElement).get(el)) ?? 1, type)}.`;
  }

  return { candidates, markerOf, textOf };
})();
