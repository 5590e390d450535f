// Draw the numbers above everything, where they hide neither one another nor the page's text.
dw.overlay = (() => {
  const { box, isRoomy, overlap, rectsOf } = dw.reach;
  const COLOURS = ["#c4001a", "#0b52c7", "#006b2d", "#8a1bb5", "#9a4300", "#00616e"];
  const [HEIGHT, DIGIT, PADDING, CELL] = [13, 7, 2, 64];
  const COST = { label: 400, ownText: 30, ownSmall: 12, text: 4, otherBox: 1.5, ownLarge: 0.3 };
  let host = null;

  const areaOf = (r) => Math.max(0, r.right - r.left) * Math.max(0, r.bottom - r.top);

  // Obstacles by cell, so that placing a label costs the same on any page.
  class Grid {
    cells = new Map();

    *keys(r) {
      for (let y = Math.floor(r.top / CELL); y <= r.bottom / CELL; y++) {
        for (let x = Math.floor(r.left / CELL); x <= r.right / CELL; x++) yield y * 4096 + x;
      }
    }

    add(rect, kind) {
      const item = { rect, kind };
      for (const key of this.keys(rect)) this.cells.get(key)?.push(item) ?? this.cells.set(key, [item]);
    }

    near(rect) {
      return new Set([...this.keys(rect)].flatMap((key) => this.cells.get(key) ?? []));
    }
  }

  function addText(grid, area) {
    const inArea = (el) => {
      const rect = el.getBoundingClientRect();
      return !isRoomy(rect) || isRoomy(overlap(rect, area));
    };
    dw.dom.eachText(document.documentElement, (node) => {
      if (!/\S/.test(node.data)) return;
      // Glyphs do not fill their line box.
      for (const r of rectsOf(node)) grid.add(overlap(box(r.left, r.top + 2, r.right, r.bottom - 1), area), "text");
    }, (el) => el === document.body || inArea(el));
  }

  function place(mark, grid, area) {
    const { left, top, right, bottom } = mark.rect;
    const width = `${mark.id}`.length * DIGIT + 2 * PADDING;
    const small = mark.opaque || bottom - top < 3 * HEIGHT;
    const [above, inLow] = [top - HEIGHT, bottom - HEIGHT];
    const corners = [
      [left, above], [left - width, top], [right, top], [right - width, above], [left, bottom], [right - width, bottom],
      [left, top], [right - width, top], [right - width, inLow], [left, inLow], [left - width, above], [right, above],
      [(left + right - width) / 2, above], [(left + right - width) / 2, bottom], [left - width, bottom], [right, bottom],
    ];
    let best = null;
    for (const [rank, [x, y]] of corners.entries()) {
      const px = Math.round(Math.max(area.left, Math.min(x, area.right - width)));
      const py = Math.round(Math.max(area.top, Math.min(y, area.bottom - HEIGHT)));
      const label = box(px, py, px + width, py + HEIGHT);
      let cost = rank * 4;
      for (const { rect, kind } of grid.near(label)) {
        const own = kind === "text" && areaOf(overlap(rect, mark.rect)) > areaOf(rect) / 2;
        const around = kind === "otherBox" && areaOf(overlap(rect, mark.rect)) >= areaOf(mark.rect);
        const weight = rect === mark.rect ? COST[small ? "ownSmall" : "ownLarge"] : around ? 0 : COST[own ? "ownText" : kind];
        cost += weight * areaOf(overlap(rect, label));
      }
      if (!best || cost < best.cost) best = { label, cost };
      if (best.cost <= rank * 4) break;
    }
    grid.add(best.label, "label");
    return best.label;
  }

  // Styles go through the CSSOM, which no content policy forbids.
  function block(parent, rect, origin, css) {
    const el = parent.appendChild(document.createElementNS("http://www.w3.org/1999/xhtml", "div"));
    el.style.cssText = `position:absolute;box-sizing:border-box;left:${rect.left - origin.left}px;top:${rect.top - origin.top}px;` +
      `width:${rect.right - rect.left}px;height:${rect.bottom - rect.top}px;${css}`;
    return el;
  }

  // `marks` and `area` are in the viewport's coordinates. A mark is `opaque` if its text cannot be seen from here.
  function draw(marks, area) {
    const grid = new Grid();
    addText(grid, area);
    for (const mark of marks) grid.add(mark.rect, "otherBox");
    const labels = marks.map((mark) => place(mark, grid, area));

    host = document.createElementNS("http://www.w3.org/1999/xhtml", "diwall-marks");
    host.style.cssText = "all:initial!important;display:contents!important";
    // A popover lies in the top layer, above dialogs; in a shadow root the page's styles cannot reach it.
    const origin = { left: -scrollX, top: -scrollY };
    const layer = block(host.attachShadow({ mode: "closed" }), area, origin,
      "right:auto;bottom:auto;margin:0;padding:0;border:0;background:none;overflow:clip;pointer-events:none;direction:ltr;" +
      `font:bold 12px/${HEIGHT}px sans-serif;color:#fff;text-align:center;zoom:${1 / (document.documentElement.currentCSSZoom ?? 1)}`);
    const colour = (mark) => COLOURS[mark.id % COLOURS.length];
    for (const mark of marks) block(layer, mark.rect, area, `outline:2px solid ${colour(mark)};outline-offset:-1px`);
    marks.forEach((mark, index) => {
      block(layer, labels[index], area, `background:${colour(mark)}`).textContent = mark.id;
    });
    layer.popover = "manual";
    document.documentElement.append(host);
    layer.showPopover();
    return labels;
  }

  return { draw, erase: () => host?.remove() };
})();
