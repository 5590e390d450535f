// Inputs that are kept out of sight, and what a person sees and works in their place.
dw.surfaces = (() => {
  const { closest, isOpaque, labelsOf, parentOf, styleOf } = dw.dom;
  const { innerFieldOf } = dw.names;

  const showsNothing = (style) => style.clip.startsWith("rect(0") || style.clipPath === "inset(50%)";

  function isClipped(input) {
    const rect = input.getBoundingClientRect();
    const style = styleOf(input);
    return rect.width <= 2 || rect.height <= 2 || rect.right + scrollX < -500 ||
      [style, styleOf(parentOf(input))].some(showsNothing) || style.pointerEvents === "none" || style.zIndex < 0;
  }

  // An input that is restyled through its label: not drawn, transparent, or shrunk out of sight.
  const isVeiled = (input) => !isOpaque(input) || isClipped(input);

  // What a person clicks to work `el`: itself, or the label of a veiled input.
  function surfaceOf(el) {
    if (el.localName !== "input" || !/checkbox|radio|file|color/.test(el.type) || !labelsOf(el).length || !isVeiled(el)) return el;
    return labelsOf(el).find((label) => isOpaque(label) && dw.reach.rectsOf(label).length) ?? el;
  }

  // A drawn list or slider keeps its role and its focus on an input that cannot be seen. A transparent range still takes the pointer.
  const isTucked = (el) => el.localName === "input" && (el.type === "range" || el.role === "combobox") &&
    el.checkVisibility({ visibilityProperty: true }) && isVeiled(el) && (el.type !== "range" || isClipped(el));

  // What shows in its place, unless that is already a control.
  function standIn(input, taken) {
    const around = [];
    for (let node = parentOf(input); node && node !== document.body && innerFieldOf(node) === input; node = parentOf(node)) around.push(node);
    const outer = closest(parentOf(input), (node) => node.role === "combobox");
    if (input.type !== "range" && [...around, outer].some((node) => taken.has(node))) return input;
    const least = input.type === "range" ? 8 : 20;
    const shown = around.find((node) => node.offsetWidth >= least && node.offsetHeight >= 8);
    return shown && !taken.has(shown) ? shown : input;
  }

  return { isTucked, standIn, surfaceOf };
})();
