
// The bar charts of days and sessions are drawn with one unit for each bar, and a height of 100.

// fewestSlots keeps the bars of a short chart from growing wide.
const fewestSlots = 14;

function canvas(attributes, slots, shapes) {
  const viewBox = `0 0 ${Math.max(slots, fewestSlots)} 100`;
  return shape("svg", { ...attributes, viewBox, preserveAspectRatio: "none" }, shapes);
}

// barChart returns a chart whose bars can be pointed at, or walked with the arrow keys.
// Stops lists the slots that have a bar, and describe returns a readout's words for one of them.
function barChart({ label, slots, shapes, top, from, to, stops, first, describe }) {
  const width = Math.max(slots, fewestSlots);
  const readout = new Readout();
  const cursor = shape("rect", { class: "cursor", y: 0, width: 1, height: 100 });
  let at = first;
  const moveTo = index => {
    at = Math.min(Math.max(index, 0), stops.length - 1);
    cursor.setAttribute("x", stops[at]);
    readout.show(...describe(at));
  };
  const point = event => {
    const box = plot.getBoundingClientRect();
    const slot = (event.clientX - box.left) / box.width * width - 0.5;
    const distances = stops.map(stop => Math.abs(stop - slot));
    moveTo(distances.indexOf(Math.min(...distances)));
  };
  const keydown = event => {
    const targets = { ArrowLeft: at - 1, ArrowRight: at + 1, PageUp: at - 10, PageDown: at + 10, Home: 0, End: stops.length };
    if (event.key in targets && !event.altKey && !event.metaKey) {
      event.preventDefault();
      moveTo(targets[event.key]);
    }
  };
  const plot = canvas({
    class: "plot",
    tabindex: 0,
    role: "application",
    "aria-label": `${label}. The arrow keys move from bar to bar.`,
    pointermove: point,
    pointerdown: point,
    keydown,
  }, slots, [...shapes, cursor]);
  moveTo(first);

  const axis = element("div", { class: "axis" }, element("small", {}, from), to !== from && element("small", {}, to));
  axis.style.width = `${100 * slots / width}%`;
  axis.style.minWidth = "fit-content";
  return element("div", {}, element("small", {}, top), plot, axis, readout.node);
}

function indexOfLargest(list, valueOf) {
  const most = largest(list, valueOf);
  return Math.max(0, list.findIndex(entry => valueOf(entry) === most));
}
