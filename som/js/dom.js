// The page as it is rendered: the flat tree, through slots and through shadow roots of either mode.
dw.dom = (() => {
  const closedRoots = new WeakMap();
  const frameIds = new WeakMap();
  const keys = new WeakMap();
  const held = [];
  const UNRENDERED = new Set(["script", "style", "noscript", "template", "head", "title", "desc", "defs"]);

  const shadowOf = (el) => el.shadowRoot ?? closedRoots.get(el);
  const styleOf = (el) => getComputedStyle(el);
  const squeeze = (text) => (text ?? "").replace(/[\s\u200b]+/g, " ").trim();

  function childrenOf(el) {
    const assigned = el.localName === "slot" ? el.assignedNodes() : [];
    if (assigned.length) return assigned;
    const folded = el.localName === "details" && !el.open;
    const children = [];
    for (let node = (shadowOf(el) ?? el).firstChild; node; node = node.nextSibling) {
      if (!folded || node.localName === "summary") children.push(node);
    }
    return children;
  }

  function parentOf(node) {
    const parent = node.parentNode;
    const closed = parent && closedRoots.get(parent);
    const slot = closed ? [...closed.querySelectorAll("slot")].find((s) => s.assignedNodes().includes(node)) : null;
    return node.assignedSlot ?? slot ?? (parent instanceof ShadowRoot ? parent.host : node.parentElement);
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
      for (const el of root.querySelectorAll("*")) {
        const shadow = closed ? shadowOf(el) : el.shadowRoot;
        if (shadow) found.push(shadow);
      }
    }
    return found;
  }

  const isRendered = (el, style) => style.display !== "none" && !UNRENDERED.has(el.localName);

  // Calls `visit` on each visible text node under `el` until it returns true. `enter` can prune a subtree.
  function eachText(el, visit, enter = () => true) {
    const style = styleOf(el);
    if (!isRendered(el, style) || el.localName === "textarea" || el.localName === "select") return false;
    return childrenOf(el).some((node) => {
      if (node.nodeType === Node.TEXT_NODE) return style.visibility === "visible" && visit(node);
      return node.nodeType === Node.ELEMENT_NODE && enter(node) && eachText(node, visit, enter);
    });
  }

  const hasText = (el, enter) => eachText(el, (node) => /[\p{L}\p{N}]/u.test(node.data), enter);

  // Has a box and is not hidden. Transparent elements pass: an invisible input over a styled one is common.
  function isShown(el) {
    if (styleOf(el).display === "contents") return [...el.children].some(isShown) || hasText(el);
    if (!el.checkVisibility({ visibilityProperty: true })) return false;
    const { width, height } = el.getBoundingClientRect();
    return (width > 0 && height > 0) || (styleOf(el).overflow === "visible" && [...el.children].some(isShown));
  }

  const isOpaque = (el) => el.checkVisibility({ visibilityProperty: true, opacityProperty: true });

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
    childrenOf, closest, contains, eachText, focused, hasText, hold, isOpaque, isRendered, isShown,
    parentOf, roots, shadowOf, squeeze, styleOf,
    document: () => document,
    element: (key) => held[key],
    frameId: (el) => frameIds.get(el),
    // Only the protocol can see these two, so the driver hands them in.
    adoptRoot: (root) => void closedRoots.set(root.host, root),
    adoptFrame: (owner, id) => (frameIds.set(owner, id), hold(owner)),
    closedRootCount: () => roots().filter((root) => root.mode === "closed").length,
  };
})();
