
// A session's chart is drawn with one unit for each bar, and a height of 100.

// fewestSlots keeps the bars of a short chart from growing wide.
const fewestSlots = 14;

// sizeOf is the height of a bar. A page in shares has no prompt sizes, which would give the bill away.
function sizeOf(bar) {
  return figures.inShares ? bar.cost : bar.prompt;
}

// sessionShapes draws the bars, a dashed line before each compaction, and a dot on each miss.
function sessionShapes(bars) {
  const highest = largest(bars, sizeOf) || 1;
  const width = bars.length > 100 ? 1 : 0.84;
  const paths = { main: "", subagent: "", compaction: "", miss: "" };
  bars.forEach((bar, x) => {
    const y = (100 - 100 * sizeOf(bar) / highest).toFixed(1);
    paths[bar.subagent ? "subagent" : "main"] += `M${x + (1 - width) / 2} 100V${y}h${width}V100z`;
    if (bar.compacted) {
      paths.compaction += `M${x} 0V100`;
    }
    if (bar.miss) {
      paths.miss += `M${x + 0.5} ${y}h0`;
    }
  });
  return Object.entries(paths).filter(([, d]) => d).map(([name, d]) => shape("path", { class: name, d }));
}

function describeMiss(miss) {
  const cost = miss.cost !== 0 && `${money(miss.cost)} more than a read`;
  return joined(miss.cause, miss.pause > 0 && `after a pause of ${duration(miss.pause)}`, cost);
}

function describeBar(bar) {
  const prompt = !figures.inShares && `prompt of ${bar.requests > 1 ? "up to " : ""}${plural(bar.prompt, "token")}`;
  const details = joined(
    bar.subagent && `subagent ${bar.subagent}`,
    bar.compacted && "after a compaction",
    bar.added && `largest addition: ${bar.added}, ${plural(bar.addedTokens ?? 0, "token")}`,
    bar.miss && `cache miss: ${describeMiss(bar.miss)}`);
  const figure = joined(bar.requests > 1 && plural(bar.requests, "request"), prompt, bar.cost > 0 && money(bar.cost));
  return [clock(bar.at) || "No time recorded", figure, details];
}

// requestChart returns a chart whose bars can be pointed at, or walked with the arrow keys.
function requestChart({ first, last, chart: { bars } }) {
  const slots = Math.max(bars.length, fewestSlots);
  const readout = new Readout();
  const cursor = shape("rect", { class: "cursor", y: 0, width: 1, height: 100 });
  let at;
  const moveTo = index => {
    at = Math.min(Math.max(index, 0), bars.length - 1);
    cursor.setAttribute("x", at);
    readout.show(...describeBar(bars[at]));
  };
  const point = event => {
    const box = plot.getBoundingClientRect();
    moveTo(Math.floor((event.clientX - box.left) / box.width * slots));
  };
  const highest = largest(bars, sizeOf);
  const title = figures.inShares ? `Cost by request, up to ${money(highest)}` : `Context size by request, up to ${short(highest)} tokens`;
  const plot = shape("svg", {
    class: "plot",
    viewBox: `0 0 ${slots} 100`,
    preserveAspectRatio: "none",
    tabindex: 0,
    "data-key": "plot",
    role: "application",
    "aria-label": `${title}. The arrow keys move from bar to bar.`,
    pointermove: point,
    pointerdown: point,
    keydown: stepKeys(() => at, bars.length, moveTo),
  }, sessionShapes(bars), cursor);
  moveTo(indexOfLargest(bars, sizeOf));

  const axis = element("div", { class: "axis" }, element("small", {}, clock(first)), clock(last) !== clock(first) && element("small", {}, clock(last)));
  axis.style.width = `${100 * bars.length / slots}%`;
  return element("div", {}, element("small", {}, title), plot, axis, readout.node);
}

// sessionChart returns a session's chart, what its marks mean, and its most expensive misses.
function sessionChart(session) {
  const { subagents, compactions, misses, missCost, topMisses = [] } = session.chart;
  const key = (name, label) => element("span", {}, element("i", { class: `dot ${name}` }), label);
  const legend = element("div", { class: "legend" },
    key("main", "main thread"),
    subagents > 0 && key("subagent", plural(subagents, "subagent")),
    compactions > 0 && key("compaction", plural(compactions, "compaction")),
    misses > 0 && key("miss", plural(misses, "cache miss") + (missCost !== 0 ? `, ${money(missCost)}` : "")));
  const listed = topMisses.map(miss => element("li", {}, joined(clock(miss.at), describeMiss(miss))));
  return [requestChart(session), legend, ...listed.length > 0 ? [element("h3", {}, "The most expensive misses"), element("ul", {}, listed)] : []];
}
