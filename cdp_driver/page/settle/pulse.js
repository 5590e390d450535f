// Whether the document has changed since a wait began, and whether it is still changing.
dw.pulse = (() => {
  const LONGEST_ANIMATION = 2000;
  const ENTRANCE = 400; // A notice has come in by then. The rest of its animation is its stay and its exit.
  const LONGEST_SLICE = 250;
  const BEAT = 1200; // A clock changes at least this often.
  const MOST_NODES = 200; // Of one look. Further new ones are told as one.
  const PAINT_ONLY = /color|shadow|outline|fill|stroke|decoration|filter|background/;
  const CHANGES = { subtree: true, childList: true, attributes: true, characterData: true };

  /** @type {WeakMap<Node, {id: number, at: number, wait: object | null, idle: number, busy: number}>} */
  const beats = new WeakMap();
  let lastId = 0;
  const notices = new WeakSet();
  const observer = new MutationObserver(record);
  const newWait = () => ({
    open: true,
    changed: false,
    toggled: false,
    entered: false,
    /** @type {Map<number, number>} The rounds of each node that has changed since the last look. */
    changes: new Map(),
    /** @type {NavigateEvent | null} */ download: null,
    /** @type {Element | null} */ filled: null,
    /** @type {(Document | ShadowRoot)[]} */ roots: dw.dom.roots(),
    earlierAnimations: new WeakSet(),
  });
  /** @type {ReturnType<typeof newWait> | null} */
  let wait = null;
  /** @type {WeakSet<Animation> | null} Those that ran before the first step. */
  let ownAnimations = null;
  /** @type {Event | null} */
  let input = null;

  /**
   * A node's changes count as rounds if it also changes between waits, as a clock does. One that has rested is new.
   * @param {Node} node @param {number} now @returns {[id: number, rounds: number]}
   */
  function count(node, now) {
    const past = beats.get(node);
    const beat = past && now - past.at < BEAT ? past : { id: ++lastId, at: 0, wait, idle: 0, busy: 0 };
    if (beat.wait !== wait) beat.busy = 0;
    if (beat.at !== now) beat[wait?.open ? "busy" : "idle"]++;
    beats.set(node, Object.assign(beat, { at: now, wait }));
    return [beat.id, beat.idle && beat.idle + beat.busy];
  }

  /** @param {MutationRecord} mutation */
  function isOurs({ attributeName, addedNodes, removedNodes }) {
    return attributeName === "data-dw-som-id" || (addedNodes[0] ?? removedNodes[0])?.nodeName === "DIWALL-MARKS";
  }

  /** @param {MutationRecord[]} mutations */
  function record(mutations) {
    const now = performance.now();
    for (const mutation of mutations) {
      if (!wait || isOurs(mutation)) continue;
      const { target, type } = mutation;
      const counted = count(type === "characterData" ? (target.parentNode ?? target) : target, now);
      // What changes while an input is being dispatched is its effect, however restless the node.
      const [id, rounds] = input?.eventPhase ? [0, 0] : counted;
      if (wait.changes.size < MOST_NODES || wait.changes.has(id)) wait.changes.set(id, rounds);
      else if (!rounds) wait.changes.set(0, 0);
      wait.changed ||= !rounds;
    }
  }

  /** @param {Event} event */
  function noteState(event) {
    const [target] = event.composedPath();
    if (!wait) return;
    const { filled } = wait;
    wait.entered ||= event.type === "input";
    if (filled && (dw.dom.contains(filled, target) || dw.dom.contains(target, filled))) return;
    wait.changed = wait.toggled = true;
  }

  /** @param {Event} event */
  function noteInput(event) {
    input = event;
  }

  /** @param {NavigateEvent} event */
  function noteDownload(event) {
    if (wait && event.downloadRequest !== null) wait.download = event;
  }

  function watch() {
    record(observer.takeRecords());
    observer.disconnect(); // Lets go of the shadow roots that have left the page.
    wait = newWait();
    for (const root of wait.roots) {
      observer.observe(root, CHANGES);
      for (const type of ["input", "toggle"]) root.addEventListener(type, noteState, true);
    }
    for (const type of ["click", "keydown", "input"]) addEventListener(type, noteInput, true);
    navigation?.addEventListener("navigate", noteDownload);
    return wait;
  }

  // A document that came after the input is watched from the first question.
  const current = () => wait ?? watch();
  const animations = () => current().roots.flatMap((root) => root.getAnimations());

  function begin() {
    watch().earlierAnimations = new WeakSet(animations());
    ownAnimations ??= current().earlierAnimations;
  }

  /** @param {KeyframeEffect} effect */
  function comesAndGoes(effect) {
    const opacities = effect.getKeyframes().map((frame) => Number(frame.opacity ?? 1));
    return opacities[0] === 0 && opacities.at(-1) === 0;
  }

  /** @param {Animation} animation */
  const onlyPaints = (animation) => animation instanceof CSSTransition && PAINT_ONLY.test(animation.transitionProperty);

  /** @param {Animation} animation */
  function isAwaited(animation) {
    const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
    if (animation.playState !== "running" || !effect?.target || current().earlierAnimations.has(animation))
      return false;
    const { target, pseudoElement } = effect;
    const [time, end] = [Number(animation.currentTime), Number(effect.getComputedTiming().endTime)];
    if (end === Infinity) return false;
    const inNotice = dw.dom.closest(target, (/** @type {Element} */ el) => notices.has(el));
    if (inNotice || (target.textContent && comesAndGoes(effect))) return time < Math.min(end, ENTRANCE);
    if (end - time > LONGEST_ANIMATION) return false;
    // The slow fading of a ripple holds nothing and hinders nothing.
    if (end > 1000 && !pseudoElement && !target.firstChild && dw.dom.styleOf(target).pointerEvents === "none")
      return false;
    // The pointer alone starts many colour transitions. They matter only once something has happened.
    return time < end && (current().changed || !onlyPaints(animation));
  }

  /**
   * Ends the awaited animations, if all are short changes of colour. One that moves is left to run: a carousel may ignore
   * clicks for as long as it slides.
   * @param {number} longest In ms.
   */
  function skipPaints(longest) {
    const awaited = animations().filter(isAwaited);
    const isShort = (/** @type {Animation} */ { effect }) => Number(effect?.getComputedTiming().endTime) <= longest;
    if (!awaited.every((animation) => onlyPaints(animation) && isShort(animation) && animation.playbackRate > 0))
      return;
    for (const animation of awaited) animation.finish();
  }

  /**
   * @param {boolean} arrived The document is new, so it may have nothing to show yet.
   * @param {boolean} awaited An answer has not come.
   */
  function take(arrived, awaited) {
    const taken = current();
    record(observer.takeRecords());
    const { toggled, entered } = taken;
    const changes = [...taken.changes];
    taken.changes.clear();
    taken.entered = false;
    const moving = animations().some(isAwaited);
    const shows = arrived && window === top ? dw.loading.shows(awaited) : "content";
    const scripted = shows !== "content" && Boolean(document.querySelector("script[src], script[type=module]"));
    const download = Boolean(taken.download && !taken.download.defaultPrevented);
    return { toggled, entered, changes, moving, shows, scripted, download };
  }

  function end() {
    if (wait) wait.open = false;
  }

  /** An Undo bar may commit when it has drained. Gives whether there was any. @param {number} horizon In ms. */
  function finishAnimations(horizon) {
    const left = animations().filter((animation) => {
      const due = Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
      const runs = animation.playState === "running" && animation.playbackRate > 0;
      return runs && due <= horizon && ownAnimations?.has(animation) === false;
    });
    for (const animation of left) animation.finish();
    return left.length > 0;
  }

  // A frame, then the tasks already queued: a framework renders in slices that change nothing until the last.
  async function passFrame() {
    current();
    await dw.activity.nextFrame();
    await Promise.race([
      scheduler.postTask(() => {}, { priority: "background" }),
      scheduler.postTask(() => {}, { delay: LONGEST_SLICE }),
    ]);
  }

  /** @param {Element} el */
  function filling(el) {
    if (wait) wait.filled = el;
  }

  /** @param {Element} el */
  function markNotice(el) {
    notices.add(el);
  }

  return { begin, current, end, filling, finishAnimations, isOurs, markNotice, passFrame, skipPaints, take, CHANGES };
})();
