
// FlameGraph draws the bill from the top down: projects, kinds, folders and items.
class FlameGraph {
  // Frames narrower than this many pixels are drawn together, as one striped box.
  static narrowest = 4;
  // A folder that is narrower than this shows its contents only after a zoom.
  static narrowestOpenFolder = 40;

  constructor(bill, navigation) {
    this.bill = bill;
    this.navigation = navigation;
    navigation.keep("measure", oneOf(() => ["tokens"]));
    this.boxes = new Map();
    this.graph = element("div", {
      class: "flame",
      role: "group",
      "aria-label": "Flame graph. The arrow keys move, Enter zooms in, and Escape zooms out.",
      keydown: event => this.onKey(event),
      pointerleave: () => this.describe(this.current),
    });
    this.readout = new Readout();
    this.legend = element("div", { class: "legend", role: "group", "aria-label": "Show only one kind" });
    this.zoomOut = element("button", { class: "pill", id: "zoom-out", click: () => navigation.zoomOut() }, "Zoom out");
    const measureButton = (measure, label) => element("button", { class: "pill", click: () => navigation.go({ measure }) }, label);
    this.measures = figures.total > 0 ? [measureButton(undefined, "Cost"), measureButton("tokens", "Tokens")] : [];
    const keys = element("span", { class: "keys" }, " Arrow keys move, Enter zooms in, Esc zooms out.");
    const lead = figures.total > 0 ? "Choose a box to zoom in." : "No request has a price, so this shows only the tokens that tools added.";
    this.node = section("flame", "What it paid for", element("span", {}, lead, keys), this.zoomOut, ...this.measures);
    this.node.append(this.graph, this.readout.node, this.legend);
  }

  draw(view) {
    const zoomed = view.zoom ?? this.bill.root;
    const hasFocus = this.graph.contains(document.activeElement) || document.activeElement === this.zoomOut && !view.zoom && !view.item;
    if (zoomed !== this.zoomed || view.item !== this.chosen) {
      this.current = view.item ?? zoomed;
    }
    this.zoomed = zoomed;
    this.chosen = view.item;
    const byTokens = view.measure === "tokens" || figures.total === 0 || this.bill.isUnpriced(zoomed);
    this.measure = byTokens ? "tokens" : "units";
    this.measures.forEach((button, i) => button.setAttribute("aria-pressed", byTokens === (i === 1)));
    this.zoomOut.disabled = !view.zoom && !view.item;
    this.drawBoxes();
    this.drawLegend(view);
    this.described = null;
    this.select(this.boxes.has(this.current) ? this.current : zoomed);
    this.describe(view.item ?? this.current);
    if (hasFocus) {
      this.boxes.get(this.current).focus({ preventScroll: true });
    }
  }

  amount(part) {
    return this.measure === "tokens" ? short(part.tokens) : this.bill.costText(part);
  }

  // layOut returns the place of each frame that can be seen, as parts of the width, from left to right.
  layOut(pixels) {
    const places = lineage(this.zoomed.parent).map(frame => ({ frame, left: 0, width: 1 }));
    const narrow = [];
    const widthOf = frame => frame[this.measure] / this.zoomed[this.measure];
    const place = (frame, left, width) => {
      places.push({ frame, left, width });
      if (frame.role === "folder" && width * pixels < FlameGraph.narrowestOpenFolder) {
        return;
      }
      const end = left + width;
      const children = frame.children.filter(child => child.isShown && child[this.measure] > 0);
      const wide = children.filter(child => widthOf(child) * pixels >= FlameGraph.narrowest);
      for (const child of wide.sort((a, b) => widthOf(b) - widthOf(a))) {
        place(child, left, widthOf(child));
        left += widthOf(child);
      }
      if (wide.length < children.length) {
        narrow.push({ frame, left, width: end - left });
      }
    };
    place(this.zoomed, 0, 1);
    return { places, narrow };
  }

  // drawBoxes keeps the boxes that stay, so that they slide to their new places.
  drawBoxes() {
    const pixels = this.graph.clientWidth;
    const { places, narrow } = this.layOut(pixels);
    const old = this.boxes;
    this.boxes = new Map(places.map(({ frame }) => [frame, old.get(frame) ?? this.newBox(frame)]));
    const staying = new Set(this.boxes.values());
    [...this.graph.children].filter(box => !staying.has(box)).forEach(box => box.remove());

    for (const { frame, left, width } of places) {
      const box = this.boxes.get(frame);
      const figure = this.amount(frame);
      const letters = width * pixels / 7.5;
      const caption = this.caption(frame, letters);
      // An amount that does not fit goes to a second line, which cannot be seen, so that it is never cut.
      box.replaceChildren(element("span", {}, caption), caption && element("b", {}, figure));
      box.setAttribute("aria-label", `${frame.label}, ${figure}`);
      box.classList.toggle("above", frame.depth < this.zoomed.depth);
      box.classList.toggle("chosen", frame === this.chosen);
      this.position(box, frame.depth, left, width);
    }
    for (const { frame, left, width } of narrow) {
      const click = () => this.navigation.go({ zoom: frame });
      const box = element("div", { class: "frame narrow", title: "Too narrow to draw. The tables have them.", click });
      this.position(tint(box, frame.kind), frame.depth + 1, left, width);
    }
    const rows = Math.max(largest(places, p => p.frame.depth + 1), largest(narrow, p => p.frame.depth + 2));
    this.graph.style.height = `calc(${rows} * var(--row))`;
  }

  // caption is what a box with room for some letters says. Of a long path that is the last name.
  caption(frame, letters) {
    if (letters > frame.label.length + 1) {
      return frame.label;
    }
    const isPath = frame.role === "project" || frame.role === "folder";
    const lastName = isPath && frame.label.match(/[^/\\]+\/?$/)?.[0];
    return letters > 4 ? lastName || frame.label : "";
  }

  newBox(frame) {
    const box = element("button", {
      class: "frame",
      click: () => frame.role === "item" ? this.navigation.toggle("item", frame) : this.navigation.go({ zoom: frame }),
      pointermove: () => this.describe(frame),
      focus: () => this.select(frame),
    });
    return tint(box, frame.kind);
  }

  position(box, depth, left, width) {
    box.style.setProperty("--depth", depth);
    box.style.left = `${100 * left}%`;
    box.style.width = `${100 * width}%`;
    if (!box.isConnected) {
      this.graph.append(box);
    }
  }

  // drawLegend lists the kinds within the zoom, across projects.
  drawLegend(view) {
    const items = this.bill.items.filter(item => item.items > 0 && item.isFound && item.isInZoom);
    const kinds = this.bill.kinds.map(kind => ({ kind, ...addUp(items.filter(item => item.kind === kind)) }));
    const buttons = kinds.filter(part => part.items > 0).sort((a, b) => b[this.measure] - a[this.measure]).map(part => {
      const { kind } = part;
      const attributes = { class: "pill", key: kind, isOn: kind === view.kind, click: () => this.navigation.toggle("kind", kind) };
      return toggle(attributes, dot(kind), `${kind} `, element("span", { class: "soft" }, this.amount(part)));
    });
    this.legend.replaceChildren(...buttons);
  }

  // select makes a frame the graph's one stop for the Tab key.
  select(frame) {
    this.current = frame;
    for (const [other, box] of this.boxes) {
      box.tabIndex = other === frame ? 0 : -1;
    }
    this.describe(frame);
  }

  describe(frame) {
    if (frame === this.described) {
      return;
    }
    this.described = frame;
    const title = frame.role === "project" ? frame.label : frame.name || frame.label;
    const extent = frame.role === "item" ? joined(frame.kind, plural(frame.count, "time")) : plural(frame.items, "item");
    const place = frame.role === "project" ? frame !== this.bill.root && frame.name !== title && frame.name : frame.project?.label;
    this.readout.show(title, this.bill.costText(frame, price), joined(extent, plural(frame.tokens, "token"), place));
  }

  onKey(event) {
    const shown = [...this.boxes.keys()];
    const row = shown.filter(frame => frame.depth === this.current.depth);
    const at = row.indexOf(this.current);
    const moveTo = frame => () => this.boxes.get(frame)?.focus();
    onKeys({
      ArrowLeft: moveTo(row[at - 1]),
      ArrowRight: moveTo(row[at + 1]),
      Home: moveTo(row[0]),
      End: moveTo(row.at(-1)),
      ArrowUp: moveTo(this.current.parent),
      ArrowDown: moveTo(shown.find(frame => frame.parent === this.current)),
    })(event);
  }
}
