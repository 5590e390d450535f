// Whether the document has changed, and whether it is still changing.
dw.activity = (() => {
  const LONGEST_ANIMATION = 2000;
  const LONGEST_FRAME = 250;
  const PAINT_ONLY = /color|shadow|outline|fill|stroke|decoration|filter|background/;
  const STATE_EVENTS = ["input", "toggle"];
  const history = new WeakMap();
  let [watching, changed, stirred, downloads, began] = [false, false, false, [], 0];
  let filled = null;
  let known = new WeakSet();
  let roots = [document];
  let input = null;
  let abandoned = null; // The start of the last wait that gave up.

  // A node that keeps changing on its own, such as a clock, is neither an effect nor worth waiting for.
  function isRestless(node, now) {
    const past = history.get(node);
    const beat = past && now - past.at < 1200 ? past : { idle: 0, busy: 0 };
    if (beat.began === abandoned && beat.busy > 3) beat.idle += 2;
    if (beat.began !== began) beat.busy = 0;
    if (beat.at !== now) beat[watching ? "busy" : "idle"]++;
    history.set(node, Object.assign(beat, { at: now, began }));
    return beat.idle > 0 && (beat.idle > 1 || beat.busy > 1) && !input?.eventPhase;
  }

  function record(mutations) {
    const now = performance.now();
    for (const { target, type, attributeName, addedNodes, removedNodes } of mutations) {
      if (attributeName === "data-dw-som-id" || (addedNodes[0] ?? removedNodes[0])?.localName === "diwall-marks") continue;
      if (!isRestless(type === "characterData" ? target.parentNode ?? target : target, now)) changed = stirred = true;
    }
  }
  const observer = new MutationObserver(record);

  function noteState(event) {
    const [target] = event.composedPath();
    if (!filled || !(dw.dom.contains(filled, target) || dw.dom.contains(target, filled))) changed = true;
  }

  // What changes while an input is being dispatched is its effect, however restless the node.
  const noteInput = (event) => void (input = event);

  function noteDownload(event) {
    if (event.downloadRequest !== null) downloads.push(event);
  }

  function observe() {
    roots = dw.dom.roots();
    for (const root of roots) {
      observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
      for (const type of STATE_EVENTS) root.addEventListener(type, noteState, true);
    }
    for (const type of ["click", "keydown", "input"]) addEventListener(type, noteInput, true);
    globalThis.navigation?.addEventListener("navigate", noteDownload);
  }

  const animations = () => roots.flatMap((root) => root.getAnimations());

  // The slow fading of a ripple, which holds nothing and hinders nothing.
  const isAfterglow = (effect) => effect.getComputedTiming().endTime > 1000 && effect.target && !effect.pseudoElement &&
    !effect.target.firstChild && dw.dom.styleOf(effect.target).pointerEvents === "none";

  function isPassing(animation) {
    const left = animation.effect?.getComputedTiming().endTime - animation.currentTime;
    if (animation.playState !== "running" || !(left <= LONGEST_ANIMATION)) return false;
    if (isAfterglow(animation.effect)) return false;
    // The pointer alone starts many colour transitions. They matter only once something has happened.
    return changed || !PAINT_ONLY.test(animation.transitionProperty ?? "");
  }

  function begin() {
    record(observer.takeRecords());
    observe();
    [watching, changed, stirred, downloads, filled, began] = [true, false, false, [], null, performance.now()];
    known = new WeakSet(animations());
  }

  // A document that came after the action is watched from the first question.
  function notice() {
    if (began) return;
    observe();
    [watching, began] = [true, performance.now()];
  }

  function pulse() {
    notice();
    record(observer.takeRecords());
    const moving = animations().some((animation) => !known.has(animation) && isPassing(animation));
    const state = { changed, stirred, moving, downloads: downloads.some((event) => !event.defaultPrevented) };
    stirred = false;
    return state;
  }

  function end(gaveUp) {
    watching = false;
    if (gaveUp) abandoned = began;
  }

  // Resolves just after the next frame's own callbacks. A hidden tab, or a frame out of view, has no frames.
  const nextFrame = () => new Promise((resolve) => {
    requestAnimationFrame(() => scheduler.postTask(resolve));
    scheduler.postTask(resolve, { delay: document.hidden || window !== top ? 60 : LONGEST_FRAME });
  });

  // A frame, then the tasks already queued: a framework renders in slices that change nothing until the last.
  async function breathe() {
    notice();
    await nextFrame();
    await new Promise((resolve) => {
      scheduler.postTask(resolve, { priority: "background" });
      scheduler.postTask(resolve, { delay: LONGEST_FRAME });
    });
  }

  return { begin, breathe, end, nextFrame, pulse, filling: (el) => void (filled = el) };
})();
