// The page as it is rendered: the flat tree, through slots and through shadow roots of either mode.
dw.dom = (() => {
  const closedRoots = new WeakMap();
  const frameIds = new WeakMap();
  const keys = new WeakMap();
  const held = [];
  let anyClosed = false;
  let overlay = null;
  const UNRENDERED = new Set(["script", "style", "noscript", "template", "head", "title", "desc", "defs"]);

  // A form answers to the names of its fields first, and a field may be called "matches" or "parentElement".
  const unbound = (method) => Function.prototype.call.bind(method);
  const matches = unbound(Element.prototype.matches);
  const [parentElementOf, firstElementOf, nextElementOf] = [[Node, "parentElement"], [Element, "firstElementChild"], [Element, "nextElementSibling"]]
    .map(([type, name]) => unbound(Object.getOwnPropertyDescriptor(type.prototype, name).get));

  const shadowOf = (el) => el.shadowRoot ?? (anyClosed ? closedRoots.get(el) : undefined);
  // A computed style is live, so one for each element will do.
  const styles = new WeakMap();
  const styleOf = (el) => styles.get(el) ?? styles.set(el, getComputedStyle(el)).get(el);
  const squeeze = (text) => text ? text.replace(/[\s\u200b]+/g, " ").trim() : "";
  // A Unicode class takes a millisecond to compile, so it is kept for the texts that need it.
  const isWordy = (text) => /[a-z\d]/i.test(text) || (/[^\s!-~]/.test(text) && /[\p{L}\p{N}]/u.test(text));

  // Remembers an answer until the present call returns: the page cannot change before that.
  function fleeting(compute) {
    let answers = null;
    return (key) => {
      if (!answers) {
        answers = new Map();
        queueMicrotask(() => (answers = null));
      }
      let answer = answers.get(key);
      if (answer === undefined && !answers.has(key)) answers.set(key, (answer = compute(key)));
      return answer;
    };
  }

  // The browser's own `labels` searches the whole document for each field.
  const labelsIn = fleeting((root) => Map.groupBy(root.querySelectorAll("label"), (label) => label.control));
  const labelsOf = (el) => labelsIn(el.getRootNode()).get(el) ?? [];

  function childrenOf(el) {
    const tag = el.localName;
    const assigned = tag === "slot" && el.assignedNodes?.();
    if (assigned?.length) return assigned;
    const folded = tag === "details" && !el.open;
    const children = [];
    for (let node = (shadowOf(el) ?? el).firstChild; node; node = node.nextSibling) {
      if (!folded || node.localName === "summary") children.push(node);
    }
    return children;
  }

  // The elements among them, without a list where none is needed.
  function eachChild(el, tag, visit) {
    if (tag === "slot" || tag === "details" || shadowOf(el)) {
      for (const node of childrenOf(el)) if (node.nodeType === Node.ELEMENT_NODE) visit(node);
    } else {
      for (let child = firstElementOf(el); child; child = nextElementOf(child)) visit(child);
    }
  }

  function parentOf(node) {
    const parent = parentElementOf(node);
    if (!parent) return node.parentNode instanceof ShadowRoot ? node.parentNode.host : null;
    const root = shadowOf(parent);
    if (!root) return parent;
    return node.assignedSlot ?? [...root.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
  }

  function closest(node, test) {
    while (node && !test(node)) node = parentOf(node);
    return node ?? null;
  }

  const contains = (outer, node) => closest(node, (other) => other === outer) !== null;

  // The document and every shadow root in it.
  function roots({ closed = true } = {}) {
    const found = [document];
    for (const root of found) {
      const all = root.querySelectorAll("*");
      for (let index = 0, count = all.length; index < count; index++) {
        const shadow = closed ? shadowOf(all[index]) : all[index].shadowRoot;
        if (shadow) found.push(shadow);
      }
    }
    return found;
  }

  const isRendered = (el, style, display = style.display) => display !== "none" && !UNRENDERED.has(el.localName);

  // Calls `visit` on each visible text node under `el` until it returns true. `enter` can prune a subtree.
  function eachText(el, visit, enter = () => true) {
    const style = styleOf(el);
    if (!isRendered(el, style) || el.localName === "textarea" || el.localName === "select") return false;
    return childrenOf(el).some((node) => {
      if (node.nodeType === Node.TEXT_NODE) return style.visibility === "visible" && visit(node);
      return node.nodeType === Node.ELEMENT_NODE && enter(node) && eachText(node, visit, enter);
    });
  }

  const hasText = (el, enter) => eachText(el, (node) => isWordy(node.data), enter);

  const elementsIn = (el) => [...childrenOf(el)].filter((node) => node.nodeType === Node.ELEMENT_NODE);

  // Has a box and is not hidden. Transparent elements pass: an invisible input over a styled one is common.
  function isShown(el) {
    if (styleOf(el).display === "contents") return elementsIn(el).some(isShown) || hasText(el);
    if (!el.checkVisibility({ visibilityProperty: true })) return false;
    const { width, height } = el.getBoundingClientRect();
    return (width > 0 && height > 0) || (styleOf(el).overflow === "visible" && elementsIn(el).some(isShown));
  }

  const isOpaque = (el) => el.checkVisibility({ visibilityProperty: true, opacityProperty: true });

  // Transparent where it could be seen, as a notice that waits for its turn. Further down, it may only wait for a scroll.
  function isFaded(el) {
    if (!el.checkVisibility() || el.checkVisibility({ opacityProperty: true })) return false;
    return el.getBoundingClientRect().top < innerHeight;
  }

  function focused() {
    let el = document.activeElement;
    while (el && shadowOf(el)?.activeElement) el = shadowOf(el).activeElement;
    return el;
  }

  // Elements cross to the driver as small numbers.
  function hold(el) {
    if (!keys.has(el)) keys.set(el, held.push(el) - 1);
    return keys.get(el);
  }

  return {
    childrenOf, closest, contains, eachChild, eachText, fleeting, focused, hasText, hold, isFaded, isOpaque, isRendered, isShown,
    isWordy, labelsOf, matches, parentOf, roots, shadowOf, squeeze, styleOf,
    element: (key) => held[key],
    frameId: (el) => frameIds.get(el),
    // Only the protocol can see these two, so the driver hands them in.
    adoptRoot: (root) => void (closedRoots.set(root.host, root), (anyClosed = true)),
    adoptFrame: (owner, id) => (frameIds.set(owner, id), hold(owner)),
    // The overlay has a closed root too, which is counted but never entered.
    noteOverlay: (host) => void (overlay = host),
    closedRootCount: () => roots().filter((root) => root.mode === "closed").length + Number(overlay?.isConnected ?? false),
  };
})();
