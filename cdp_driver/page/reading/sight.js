// What can be seen of a box: what the panels around it cut off, and what lies over it.
/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Sides
 * @typedef {object} Clip
 * @property {Sides} reach What scrolling could show.
 * @property {Sides} sight What is read: the same, or only the part that shows now.
 * @typedef {object} Layer An element that is out of the flow, with all that it holds; or the page itself.
 * @property {Element} el
 * @property {Layer} [outer] The one that it lies in.
 * @property {Sides | null} cover Its box, if nothing shows through it.
 * @property {{el: Element, box: Sides}[]} contents
 * @property {Set<string>} beyond The sides on which it has more, out of sight.
 */
dw.sight = (() => {
  const { contains, styleOf } = dw.dom;
  const { hitAt, overlap, viewport } = dw.reach;
  const THINNEST = 2; // What is meant for screen readers only is cut to a pixel or two.
  const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };
  // `overflow` and `content-visibility` have no effect on these.
  const UNCONTAINED = /^(inline|contents|ruby.*|table|table-row.*|table-.*-group)$/;

  /** A narrow letter is thinner than THINNEST, so only what is cut counts. @param {Sides} box @param {Sides} area */
  function showsIn(box, area) {
    const width = Math.min(box.right, area.right) - Math.max(box.left, area.left);
    const height = Math.min(box.bottom, area.bottom) - Math.max(box.top, area.top);
    return height > THINNEST && (width > THINNEST || (width > 0 && width >= box.right - box.left - 0.01));
  }

  /** @param {Sides | null} one @param {Sides | null} other @returns {Sides | null} */
  function union(one, other) {
    if (!one || !other) return one ?? other;
    return {
      left: Math.min(one.left, other.left),
      top: Math.min(one.top, other.top),
      right: Math.max(one.right, other.right),
      bottom: Math.max(one.bottom, other.bottom),
    };
  }

  /** The style of the body may stand for that of the viewport. @param {Element} el @param {CSSStyleDeclaration} style */
  function cutsContent(el, style, display = style.display) {
    if (UNCONTAINED.test(display) || style.overflow === "visible" || el === document.documentElement) return false;
    return el !== document.body || styleOf(document.documentElement).overflow !== "visible";
  }

  /** What is clipped to nothing. @param {CSSStyleDeclaration} style */
  const isClippedAway = (style) =>
    /^rect\((\dpx,? ?){4}\)$/.test(style.clip) || /^(inset\((50|100)%\)|circle\(0)/.test(style.clipPath);

  /**
   * The clip for the content of a panel. Where the whole page is read, so is what a panel hides with no scroll bar: a
   * script may move it, as in a carousel.
   * @param {Element} el @param {CSSStyleDeclaration} style @param {Clip} outer @param {boolean} whole @returns {Clip}
   */
  function inside(el, style, outer, whole) {
    const box = el.getBoundingClientRect();
    const [cutsX, cutsY] = [style.overflowX !== "visible", style.overflowY !== "visible"];
    const pane = {
      left: cutsX ? box.left : -Infinity,
      top: cutsY ? box.top : -Infinity,
      right: cutsX ? box.right : Infinity,
      bottom: cutsY ? box.bottom : Infinity,
    };
    const isShut = el instanceof HTMLElement && ((cutsY && !el.clientHeight) || (cutsX && !el.clientWidth));
    if (isShut || !showsIn(outer.reach, pane) || pane.right - pane.left <= THINNEST)
      return { reach: NOWHERE, sight: NOWHERE };
    const reach = overlap(pane, outer.reach);
    /** @param {string} overflow */
    const moves = (overflow) => /auto|scroll/.test(overflow) || (whole && overflow === "hidden");
    if (moves(style.overflowY) && el.scrollHeight > el.clientHeight) {
      // A reversed column scrolls upwards from zero.
      const above = style.flexDirection === "column-reverse" ? el.scrollHeight - el.clientHeight : 0;
      reach.top = box.top - el.scrollTop - above;
      reach.bottom = reach.top + Math.max(el.scrollHeight, box.height);
    }
    if (moves(style.overflowX) && el.scrollWidth > el.clientWidth) {
      reach.left = box.left - el.scrollLeft - (style.direction === "rtl" ? el.scrollWidth - el.clientWidth : 0);
      reach.right = reach.left + Math.max(el.scrollWidth, box.width);
    }
    return { reach, sight: whole ? reach : overlap(pane, outer.sight) };
  }

  /** Where a box that is out of sight lies. @param {Sides} box @param {Sides} sight */
  function sideOf(box, sight) {
    if (box.bottom <= sight.top + THINNEST) return "above";
    return box.top >= sight.bottom - THINNEST ? "below" : "sideways";
  }

  /** @param {Element} el @param {CSSStyleDeclaration} style @param {Layer} outer @returns {Layer} */
  const layerOf = (el, style, outer) => ({
    el,
    outer,
    cover: style.backgroundColor.startsWith("rgb(") && style.opacity === "1" ? el.getBoundingClientRect() : null,
    contents: [],
    beyond: new Set(),
  });

  /** Whether the pointer reaches it. @param {Layer["contents"][0]} content */
  function isHit({ el, box }) {
    const { left, top, right, bottom } = overlap(box, viewport());
    return dw.reach.belongs(el, hitAt((left + right) / 2, (top + bottom) / 2));
  }

  /** The layers behind a modal. If nothing is in front, what covers the page is no modal. @param {Layer[]} layers */
  function behindModal(layers) {
    const isModal = (/** @type {Element} */ el) => dw.dom.matches(el, ":modal");
    const hasModal = dw.controls.roots().some((/** @type {Document} */ root) => root.querySelector(":modal"));
    const screen = viewport();
    // A few things in a layer stand for all. A banner may call itself modal, and still leave the page within reach.
    /** @type {(layer: Layer) => boolean} */
    const isBehind = dw.dom.fleeting((/** @type {Layer} */ { el, contents, outer }) => {
      if (hasModal) return !dw.dom.closest(el, isModal);
      const shown = contents.filter(({ box }) => showsIn(box, screen));
      if (!shown.length && outer && (outer.contents.length || !contents.length)) return isBehind(outer);
      const samples = [0, shown.length >> 1, shown.length - 1].flatMap((n) => shown[n] ?? []);
      const solid = samples.find((one) => styleOf(one.el).pointerEvents !== "none") ?? contents[0];
      return solid !== undefined && dw.modals.isBehind(solid.el) && !samples.some(isHit);
    });
    const filled = layers.filter(({ contents }) => contents.length);
    const behind = filled.filter((layer) => isBehind(layer));
    return behind.length < filled.length ? behind : [];
  }

  /** @param {Layer["contents"][0]} content */
  const rowOf = ({ el }) => el.closest("tr, [role=row]");

  /** A row of which a part shows is read whole, or a covered cell would seem to be empty. @param {Layer[]} layers @param {Sides} area */
  function covered(layers, area) {
    const hidden = new Set(underCovers(layers, area));
    const shown = hidden.size ? layers.flatMap(({ contents }) => contents.filter((one) => !hidden.has(one))) : [];
    const shownRows = new Set(shown.map(rowOf).filter(Boolean));
    return [...hidden].filter((one) => !shownRows.has(rowOf(one)));
  }

  /** What lies wholly under a menu, a banner or a bar. @param {Layer[]} layers @param {Sides} area */
  function underCovers(layers, area) {
    const covers = layers.filter(({ cover }) => cover && showsIn(cover, area));
    return layers.flatMap((layer) =>
      layer.contents.filter(({ el, box }) => {
        const { left, top, right, bottom } = overlap(box, area);
        return covers.some(({ el: over, cover }) => {
          if (over === layer.el || !cover || cover.left > left || cover.right < right) return false;
          if (cover.top > top + THINNEST || cover.bottom < bottom - THINNEST || contains(over, el)) return false;
          const hit = hitAt((left + right) / 2, (top + bottom) / 2);
          return hit !== null && contains(over, hit) && styleOf(el).pointerEvents !== "none";
        });
      }),
    );
  }

  return { UNCONTAINED, behindModal, covered, cutsContent, inside, isClippedAway, layerOf, showsIn, sideOf, union };
})();
