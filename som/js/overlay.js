// Draw the numbers above everything: each on its own box, where it hides neither another nor the page's text.
dw.overlay = (() => {
  const { box, isRoomy, overlap } = dw.reach;
  const COLOURS = ["#c4001a", "#0b52c7", "#006b2d", "#8a1bb5", "#9a4300", "#00616e"];
  const [CELL, NEAR] = [64, 4];
  let [HEIGHT, unit] = [13, 1]; // Labels keep their size in the image where the page is shrunk.
  // Where there is no room for a label, a narrow one is better than one that strays or hides a word.
  const FORMS = [{ digit: 7, padding: 4, cost: 0, css: "" }, { digit: 6, padding: 0, cost: 90, css: "font-size:.917em;letter-spacing:-.3px" }];
  // For each pixel that a label hides. "near" is the margin of another control, to which the label would seem to belong.
  const COST = { label: 400, text: 14, icon: 5, unknown: 4, box: 6, near: 3 };
  const WIDE = 240;
  let [host, layer] = [null, null];

  const areaOf = (r) => Math.max(0, r.right - r.left) * Math.max(0, r.bottom - r.top);
  const shared = (a, b) => Math.max(0, Math.min(a.right, b.right) - Math.max(a.left, b.left)) *
    Math.max(0, Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
  const grown = (r, x, y = x) => box(r.left - x, r.top - y, r.right + x, r.bottom + y);

  // Obstacles by cell, so that placing a label costs the same on any page.
  class Grid {
    cells = new Map();

    each(r, visit) {
      for (let y = Math.floor(r.top / CELL); y * CELL <= r.bottom; y++) {
        for (let x = Math.floor(r.left / CELL); x * CELL <= r.right; x++) visit(y * 4096 + x);
      }
    }

    add(rect, kind, mark) {
      const item = { rect, kind, mark, cost: COST[kind] };
      if (isRoomy(rect)) this.each(rect, (key) => this.cells.get(key)?.push(item) ?? this.cells.set(key, [item]));
    }

    near(rect) {
      const found = new Set();
      this.each(rect, (key) => this.cells.get(key)?.forEach((item) => shared(item.rect, rect) && found.add(item)));
      return [...found];
    }
  }

  // A field's text is no node. It starts at one side, and its length is a fair guess.
  function fieldText(el, r) {
    if (!/^(text|search|email|url|tel|password|textarea)$/.test(el.type)) return grown(r, -2);
    const { fontSize, paddingLeft, direction, textAlign } = dw.dom.styleOf(el);
    const size = parseFloat(fontSize);
    const length = (el.value || el.placeholder).length * size * 0.6;
    if (el.type === "textarea" && length) return grown(r, -2);
    const middle = (r.top + r.bottom) / 2;
    const plain = direction === "ltr" && /start|left/.test(textAlign);
    const right = plain ? Math.min(r.right, r.left + parseFloat(paddingLeft) + length + 2) : r.right;
    return box(r.left, middle - size / 2, length ? right : r.left, middle + size / 2);
  }

  function addContent(grid, area) {
    const range = new Range();
    const walk = (el) => {
      const r = el.getBoundingClientRect();
      if (isRoomy(r) && !shared(r, area) && el !== document.body && el !== document.documentElement) return r.top > area.bottom;
      if (!isRoomy(r) && dw.dom.styleOf(el).display === "none") return;
      if (dw.names.isField(el)) return grid.add(overlap(fieldText(el, r), area), "text");
      const nodes = dw.dom.childrenOf(el);
      const small = r.right - r.left <= 48 && r.bottom - r.top <= 48;
      if (small && (el.localName === "svg" || el.localName === "img" || (!nodes.length && /^(i|span|button|a)$/.test(el.localName)))) {
        return grid.add(grown(r, -1), "icon");
      }
      let below = 0;
      for (const node of nodes) {
        // The rest of a long list lies further down still.
        if (node.nodeType === Node.ELEMENT_NODE && (below = walk(node) ? below + 1 : 0) > 50) return;
        if (node.nodeType !== Node.TEXT_NODE || !/\S/.test(node.data) || dw.dom.styleOf(el).visibility !== "visible") continue;
        range.selectNode(node);
        // Glyphs do not fill their line box.
        for (const line of range.getClientRects()) grid.add(overlap(grown(line, 0, -0.15 * line.height), area), "text");
      }
    };
    if (document.documentElement) walk(document.documentElement);
  }

  // Top left corners, best first. Each lies along a side of the box or inside it, never off a corner.
  function places({ left, top, right, bottom }, width) {
    const [end, low] = [right - width, bottom - HEIGHT];
    const level = bottom - top > 3 * HEIGHT ? top : (top + low) / 2;
    const centre = (left + end) / 2;
    const inside = right - left >= width + 8 && bottom - top >= HEIGHT ? [[end, level], [left, level], [end, top], [end, low], [left, low]] : [];
    const beside = [[left, top - HEIGHT], [left - width, level], [right, level], [end, top - HEIGHT], [left, bottom], [end, bottom]];
    const astride = [[left - width / 2, level], [right - width / 2, level], [left, top - HEIGHT / 2], [end, top - HEIGHT / 2],
      [left, bottom - HEIGHT / 2], [end, bottom - HEIGHT / 2], [centre, top - HEIGHT], [centre, bottom], [centre, level]];
    return right - left > WIDE || bottom - top > 3 * HEIGHT ? [...inside, ...beside, ...astride] : [...beside, ...inside, ...astride];
  }

  function place(mark, grid, area) {
    const widthOf = (form) => unit * Math.max(8, `${mark.id}`.length * form.digit + form.padding);
    const size = areaOf(mark.rect);
    // The box of a row or a card around the control is no rival.
    const around = grid.near(grown(mark.rect, widthOf(FORMS[0]) + NEAR, HEIGHT + NEAR)).filter(({ rect, kind, mark: other }) =>
      (kind !== "box" && kind !== "near") || (other !== mark && shared(rect, mark.rect) < size - 1));
    // Inside its own box, a label cannot be taken for a neighbour's.
    const within = around.filter((item) => item.kind !== "near" || shared(item.mark.rect, mark.rect) > areaOf(item.mark.rect) / 2);
    let best = null;
    for (const form of FORMS) {
      const width = widthOf(form);
      let least = form.cost;
      for (const [x, y] of best?.cost <= least ? [] : places(mark.rect, width)) {
        if (best?.cost <= least) break;
        const px = Math.round(Math.max(area.left, Math.min(x, area.right - width)));
        const py = Math.round(Math.max(area.top, Math.min(y, area.bottom - HEIGHT)));
        const label = box(px, py, px + width, py + HEIGHT);
        let cost = least;
        const obstacles = shared(label, mark.rect) > 0.9 * width * HEIGHT ? within : around;
        for (let n = 0; n < obstacles.length && !(cost >= best?.cost); n++) cost += obstacles[n].cost * shared(obstacles[n].rect, label);
        if (!best || cost < best.cost) best = { label, cost, form };
        least += 2;
      }
    }
    grid.add(best.label, "label");
    const taken = around.map((item) => item.mark?.colour);
    const turn = COLOURS.map((_, index) => COLOURS[(mark.id + index) % COLOURS.length]);
    mark.colour = turn.find((colour) => !taken.includes(colour)) ?? turn[0];
    [mark.label, mark.css] = [best.label, best.form.css];
  }

  const XHTML = "http://www.w3.org/1999/xhtml";

  // Styles go through the CSSOM, which no content policy forbids.
  function block(parent, rect, origin, css) {
    const el = parent.appendChild(document.createElementNS(XHTML, "div"));
    el.style.cssText = `position:absolute;box-sizing:border-box;left:${rect.left - origin.left}px;top:${rect.top - origin.top}px;` +
      `width:${rect.right - rect.left}px;height:${rect.bottom - rect.top}px;${css}`;
    return el;
  }

  // Each of `boxes` is a number, its element's key (null in another frame), and its sides in the viewport's coordinates.
  function arrange(boxes, area) {
    const marks = boxes.map(([id, key, ...sides]) => ({ id, key, rect: box(...sides) }));
    const grid = new Grid();
    addContent(grid, area);
    for (const mark of marks) {
      grid.add(mark.rect, "box", mark);
      grid.add(grown(mark.rect, NEAR), "near", mark);
      if (mark.key === null) grid.add(grown(mark.rect, -2), "unknown");
    }
    // A small control has the fewest places, so it chooses first.
    for (const mark of marks.toSorted((a, b) => Math.min(areaOf(a.rect), 4000) - Math.min(areaOf(b.rect), 4000))) place(mark, grid, area);
    return marks;
  }

  // Made apart from the document, so that a plain capture can be under way meanwhile.
  function prepare(boxes, area, zoomed) {
    unit = Math.max(1, 1 / (Math.min(1, devicePixelRatio) * (zoomed ? visualViewport.scale : 1)));
    HEIGHT = 13 * unit;
    const marks = arrange(boxes, area);
    host = document.createElementNS(XHTML, "diwall-marks");
    dw.dom.noteOverlay(host);
    host.style.cssText = "all:initial!important;display:contents!important";
    // A popover lies in the top layer, above dialogs; in a shadow root the page's styles cannot reach it.
    const origin = { left: -scrollX, top: -scrollY };
    layer = block(host.attachShadow({ mode: "closed" }), area, origin,
      "right:auto;bottom:auto;margin:0;padding:0;border:0;background:none;overflow:clip;pointer-events:none;direction:ltr;" +
      `font:bold ${12 * unit}px/${HEIGHT}px sans-serif;color:#fff;text-align:center;white-space:nowrap;zoom:${1 / (document.documentElement?.currentCSSZoom ?? 1)}`);
    for (const { rect, colour } of marks) block(layer, rect, area, `outline:${unit}px solid ${colour}`);
    for (const { id, label, colour, css } of marks) block(layer, label, area, `background:${colour};${css}`).textContent = id;
    layer.popover = "manual";
    if (document.documentElement instanceof SVGElement) {
      const inner = host;
      host = document.createElementNS(document.documentElement.namespaceURI, "foreignObject");
      host.append(inner);
    }
  }

  function show() {
    document.documentElement?.append(host);
    if (host.isConnected) layer.showPopover();
  }

  return { arrange, prepare, show, erase: () => host?.remove() };
})();
