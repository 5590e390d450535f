// Where a pointer can reach an element: its boxes, and the points at which it is really hit.
dw.reach = (() => {
  const { childrenOf, closest, contains, shadowOf, styleOf } = dw.dom;
  const SPOTS = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.1], [0.5, 0.9], [0.03, 0.1], [0.97, 0.1], [0.03, 0.9], [0.97, 0.9]];

  const box = (left, top, right, bottom) => ({ left, top, right, bottom });
  // A phone shows only a part of a page that is wider than its screen, and pans over the rest.
  function viewport() {
    if (window !== top || !navigator.maxTouchPoints || !matchMedia("(pointer: coarse)").matches) return box(0, 0, innerWidth, innerHeight);
    const { offsetLeft, offsetTop, width, height } = visualViewport;
    return box(offsetLeft, offsetTop, offsetLeft + width, offsetTop + height);
  }
  const isRoomy = (r) => r.right - r.left >= 1 && r.bottom - r.top >= 1;
  const overlap = (a, b) =>
    box(Math.max(a.left, b.left), Math.max(a.top, b.top), Math.min(a.right, b.right), Math.min(a.bottom, b.bottom));
  const union = (rects) => rects.reduce((a, b) =>
    box(Math.min(a.left, b.left), Math.min(a.top, b.top), Math.max(a.right, b.right), Math.max(a.bottom, b.bottom)));

  // One box for each line of a wrapped link. An element without a box borrows those of its content.
  function rectsOf(node) {
    if (node.localName === "area") return areaRects(node);
    if (node.nodeType === Node.TEXT_NODE) {
      const range = new Range();
      range.selectNode(node);
      return [...range.getClientRects()].filter(isRoomy);
    }
    if (node.nodeType !== Node.ELEMENT_NODE) return [];
    let own = [...node.getClientRects()];
    // A line has no thickness in its box, only in its stroke.
    if (node instanceof SVGGeometryElement) own = own.map((r) => isRoomy(r) ? r : box(r.left - 1, r.top - 1, r.right + 1, r.bottom + 1));
    own = own.filter(isRoomy);
    if (own.length && node.localName === "a" && styleOf(node).display === "inline") {
      own.push(...[...node.querySelectorAll(":scope > :is(img, svg, picture)")].flatMap(rectsOf));
    }
    if (own.length) return own;
    const style = styleOf(node);
    return style.display !== "none" && style.overflow === "visible" ? childrenOf(node).flatMap(rectsOf) : [];
  }

  const imageOf = (area) => area.getRootNode().querySelector(`img[usemap="#${CSS.escape(area.closest("map")?.name ?? "")}"]`);

  function areaRects(area) {
    const image = imageOf(area)?.getBoundingClientRect();
    const numbers = area.coords.split(/[\s,]+/).filter(Boolean).map(Number);
    if (!image || numbers.length < 3) return image ? [image] : [];
    const [cx, cy, radius] = numbers;
    const circle = area.shape.startsWith("circ");
    const [xs, ys] = [cx, cy].map((c, axis) => circle ? [c - radius, c + radius] : numbers.filter((_, i) => i % 2 === axis));
    return [box(image.left + Math.min(...xs), image.top + Math.min(...ys), image.left + Math.max(...xs), image.top + Math.max(...ys))];
  }

  function hitAt(x, y) {
    let hit = document.elementFromPoint(x, y);
    for (let root; hit && (root = shadowOf(hit)); ) {
      let inner = root.elementFromPoint(x, y);
      // Slotted text reports its host, whatever holds the slot.
      if (inner === hit) inner = root.elementsFromPoint(x, y).find((el) => el.getRootNode() === root);
      if (!inner || inner === hit || !contains(hit, inner)) break;
      hit = inner;
    }
    return hit;
  }

  // A label and its input act as one.
  const belongs = (el, hit) => hit !== null && (contains(el, hit) || (el.localName === "label" && el.control === hit) ||
    (dw.dom.labelsOf(el).length > 0 && closest(hit, (node) => node.localName === "label")?.control === el));

  const clipsOf = new WeakMap();
  // The ancestors that cut their content, innermost first. `era` tells a fresh answer from a remembered one.
  function clips(el, era) {
    const parent = dw.dom.parentOf(el);
    if (!parent || parent === document.documentElement) return [];
    if (clipsOf.get(parent)?.era !== era) {
      const { overflowX, overflowY, position } = styleOf(parent);
      const outer = position === "fixed" ? [] : clips(parent, era);
      const propagates = parent === document.body && styleOf(document.documentElement).overflow === "visible";
      const cuts = (overflowX !== "visible" || overflowY !== "visible") && !propagates;
      const own = cuts && { rect: parent.getBoundingClientRect(), scrolls: /auto|scroll/.test(overflowX + overflowY) };
      clipsOf.set(parent, { era, list: own ? [own, ...outer] : outer });
    }
    return clipsOf.get(parent).list;
  }

  // What its ancestors leave of a box. A positioned element may escape them, which only a hit test tells.
  function uncut(el, rect, era = {}) {
    const left = clips(el, era).reduce((rest, clip) => overlap(rest, clip.rect), rect);
    return isRoomy(left) ? left : rect;
  }

  // Points inside `area` at which `el` may be hit, best first.
  function* spots(el, area, era = {}) {
    const rects = rectsOf(el).map((rect) => overlap(uncut(el, rect, era), area)).filter(isRoomy);
    for (const [across, down] of SPOTS) {
      for (const r of rects) yield [r.left + (r.right - r.left) * across, r.top + (r.bottom - r.top) * down];
    }
    // Rings, arcs and lines are not where their box is.
    const shape = el instanceof SVGGeometryElement ? el : el instanceof SVGElement && el.querySelector("path, line, polyline");
    for (let n = 1; shape && rects.length && n < 8; n++) {
      const { x, y } = shape.getPointAtLength(shape.getTotalLength() * n / 8).matrixTransform(shape.getScreenCTM());
      for (const [dx, dy] of [[0, 0], [2, 2], [-2, -2], [2, -2], [-2, 2]]) yield [x + dx, y + dy];
    }
  }

  // How a frame's own coordinates map onto those of the page that holds it.
  function viewOf(owner) {
    const rect = owner.getBoundingClientRect();
    const style = styleOf(owner);
    const sx = rect.width / owner.offsetWidth || 1;
    const sy = rect.height / owner.offsetHeight || 1;
    const x = rect.left + (owner.clientLeft + parseFloat(style.paddingLeft)) * sx;
    const y = rect.top + (owner.clientTop + parseFloat(style.paddingTop)) * sy;
    return { x, y, sx, sy };
  }

  // The whole page, in the viewport's coordinates. A right-to-left page grows to the left.
  function pageBox() {
    if (!document.documentElement) return viewport(); // As just after `document.open()`.
    const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
    const [width, height] = [Math.max(scrollWidth, innerWidth), Math.max(scrollHeight, innerHeight)];
    const { direction, writingMode } = styleOf(document.body ?? document.documentElement);
    const left = (direction === "rtl" || writingMode.endsWith("-rl") ? innerWidth - width : 0) - scrollX;
    return box(left, -scrollY, left + width, height - scrollY);
  }

  return { belongs, box, clips, hitAt, imageOf, isRoomy, overlap, pageBox, rectsOf, spots, uncut, union, viewOf, viewport };
})();
