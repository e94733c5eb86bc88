
function sessionsSection(sessions) {
  const title = figures.total > 0 ? "The most expensive sessions" : "Sessions";
  const node = section("sessions", title, "Open one to see it request by request.");
  node.append(...sessions.map((session, i) => sessionEntry(session, i === 0)));
  return node;
}

function costOfSession(session) {
  if (session.isPartial) {
    return session.cost === 0 ? "unknown" : `${money(session.cost)} + unknown`;
  }
  return session.cost === 0 && figures.someUnpriced ? "unpriced" : money(session.cost);
}

// sizeOf is the height of a bar. A page in shares has no prompt sizes, which would give the bill away.
function sizeOf(bar) {
  return figures.inShares ? bar.cost : bar.prompt;
}

function sessionEntry(session, open) {
  session.bars ??= [];
  const facts = joined(
    clock(session.first),
    plural(session.requests, "request"),
    session.compactions > 0 && plural(session.compactions, "compaction"),
    session.misses > 0 && plural(session.misses, "cache miss"));
  const summary = element("summary", {},
    element("span", {}, element("b", {}, session.project), ` ${session.id.slice(0, 8)}`, element("small", {}, facts)),
    canvas({ class: "spark", "aria-hidden": "true" }, session.bars.length, sessionShapes(session.bars)),
    element("b", { class: "number" }, costOfSession(session)));
  const drawOnce = () => {
    if (entry.children.length === 1) {
      entry.append(sessionCourse(session));
    }
  };
  const entry = element("details", { open: open && "", toggle: drawOnce }, summary);
  if (open) {
    drawOnce();
  }
  return entry;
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

function sessionChart(session) {
  const { bars } = session;
  const highest = largest(bars, sizeOf);
  const chart = barChart({
    label: figures.inShares ? "Cost by request" : "Context size by request",
    slots: bars.length,
    shapes: sessionShapes(bars),
    top: figures.inShares ? `Cost by request, up to ${money(highest)}` : `Context size, up to ${short(highest)} tokens`,
    from: clock(session.first),
    to: clock(session.last),
    stops: bars.map((_, i) => i),
    first: indexOfLargest(bars, sizeOf),
    describe: i => describeBar(bars[i]),
  });
  const key = (name, label) => element("span", {}, element("i", { class: `dot ${name}` }), label);
  const missCost = session.missCost !== 0 ? `, ${money(session.missCost)}` : "";
  const legend = element("div", { class: "legend" },
    key("main", "main thread"),
    session.subagents > 0 && key("subagent", plural(session.subagents, "subagent")),
    session.compactions > 0 && key("compaction", plural(session.compactions, "compaction")),
    session.misses > 0 && key("miss", plural(session.misses, "cache miss") + missCost));
  return [chart, legend];
}

function sessionCourse(session) {
  const misses = (session.topMisses ?? []).map(miss => element("li", {}, joined(clock(miss.at), describeMiss(miss))));
  // An id is offered as part of a command only if a shell would take it for one plain word.
  const isPlain = /^\w[\w.-]*$/.test(session.id);
  return element("div", { class: "course" },
    element("p", {}, joined(session.agent, ...session.models ?? [])),
    session.bars.length > 0 && sessionChart(session),
    misses.length > 0 && [element("h3", {}, "The most expensive misses"), element("ul", {}, misses)],
    isPlain && element("p", { class: "soft" }, "More: ", element("code", {}, `session-replay --session ${session.id}`)));
}
