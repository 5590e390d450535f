// The controls that a pointer can reach now, and the marker that each numbered one carries.
dw.marks = (() => {
  const { element, hold, roots } = dw.dom;
  const { belongs, box, clips, hitAt, isRoomy, overlap, pageBox, rectsOf, spots, uncut, union, viewOf, viewport } = dw.reach;
  const MARKER = "data-dw-som-id";
  let controls = [];
  let numbers = new Map();

  // Hit tests only work in the viewport. For the whole page it is moved, and put back before anything is painted.
  function withHitTest(whole, work) {
    if (!whole) return work(hitAt);
    const [homeX, homeY] = [scrollX, scrollY];
    const goTo = (left, top) => scrollTo({ left, top, behavior: "instant" });
    const hit = (x, y) => {
      const atHome = x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
      const [left, top] = [x + homeX, y + homeY];
      const central = Math.abs(top - scrollY - innerHeight / 2) < innerHeight / 4 && left >= scrollX && left < scrollX + innerWidth;
      if (atHome) goTo(homeX, homeY);
      else if (!central) goTo(left - innerWidth / 2, top - innerHeight / 3);
      return hitAt(left - scrollX, top - scrollY);
    };
    try {
      return work(hit);
    } finally {
      goTo(homeX, homeY);
    }
  }

  // Whether scrolling the page or a panel could bring a box into `area`.
  function liesOutside(el, rect, area, page, era) {
    let away = false;
    for (const clip of clips(el, era)) {
      if (isRoomy(overlap(rect, clip.rect))) continue;
      if (!clip.scrolls || !isRoomy(clip.rect)) return false;
      [rect, away] = [clip.rect, true];
    }
    return isRoomy(overlap(rect, page)) && (away || !isRoomy(overlap(rect, area)));
  }

  function frameEntry({ el, frame }, area, era) {
    const view = viewOf(el);
    const seen = overlap(uncut(el, el.getBoundingClientRect(), era), area);
    const inner = box((seen.left - view.x) / view.sx, (seen.top - view.y) / view.sy, (seen.right - view.x) / view.sx, (seen.bottom - view.y) / view.sy);
    return { frame, key: hold(el), view, area: inner };
  }

  // `area` is the part of the viewport that is in the image; with `whole`, the part of the page.
  function survey({ area, whole, framed }) {
    controls = dw.controls.find();
    area = whole ? area : overlap(area ?? viewport(), viewport());
    const [page, era] = [pageBox(), {}];
    const candidates = [];
    let outside = 0;
    for (const control of controls) {
      const rects = rectsOf(control.el);
      if (!rects.length) continue;
      const rect = union(rects);
      const away = () => liesOutside(control.el, rect, area, page, era);
      if (control.frame) {
        candidates.push(frameEntry(control, area, era));
      } else if (rect.right - rect.left <= 2 && rect.bottom - rect.top <= 2) {
        continue; // Meant for screen readers only.
      } else if (isRoomy(overlap(rect, area))) {
        const seen = overlap(uncut(control.el, rect, era), area);
        candidates.push({ el: control.el, rect: seen, spots: [...spots(control.el, area, era)], away: away() });
      } else if (away()) {
        outside++;
      }
    }
    const entries = withHitTest(whole, (hit) => candidates.flatMap((candidate) => {
      if (candidate.frame) return [candidate];
      const { el, rect, away } = candidate;
      const hits = (spot) => belongs(el, hit(...spot));
      // In a frame every point is kept, since the page around it may cover some.
      const points = framed ? candidate.spots.filter(hits) : [];
      if (framed ? points.length : candidate.spots.some(hits)) return [{ key: hold(el), rect, points }];
      outside += away;
      return [];
    }));
    for (const entry of entries) if (!entry.frame) entry.facts = dw.names.describe(element(entry.key));
    return { entries, outside };
  }

  // Of each list of points, those at which the frame `key` is not covered.
  const through = (key, lists, whole) =>
    withHitTest(whole, (hit) => lists.map((list) => list.filter(([x, y]) => hit(x, y) === element(key))));

  const marked = () => roots().flatMap((root) => [...root.querySelectorAll(`[${MARKER}]`)]);

  function assign(pairs) {
    numbers = new Map(pairs.map(([key, id]) => [element(key), id]));
    for (const el of marked()) if (!numbers.has(el)) el.removeAttribute(MARKER);
    for (const [el, id] of numbers) if (el.getAttribute(MARKER) !== `${id}`) el.setAttribute(MARKER, id);
  }

  // The elements that an earlier call marked with `id`. A page that copies its own markup copies the marker too.
  const bearing = (id) => marked().filter((el) => el.getAttribute(MARKER) === `${id}`).map(hold);

  return {
    MARKER, assign, bearing, survey, through,
    controls: () => controls.filter((control) => !control.frame).map((control) => control.el),
    numberOf: (el) => numbers.get(el),
  };
})();
