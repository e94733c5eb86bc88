
// FlameGraph draws the bill from the top down: projects, kinds, folders and items.
class FlameGraph {
  // Frames narrower than this many pixels are drawn together, as one striped box.
  static narrowest = 4;
  // A folder that is narrower than this shows its contents only after a zoom.
  static narrowestOpenFolder = 40;

  // onChange is called when the zoom or the chosen kind has changed.
  constructor(frames, onChange) {
    this.frames = frames;
    for (const frame of frames) {
      frame.parent = frames[frame.parent];
      frame.depth = frame.parent ? frame.parent.depth + 1 : 0;
      frame.children = [];
      frame.parent?.children.push(frame);
    }
    this.onChange = onChange;
    this.zoomed = frames[0];
    this.current = frames[0];
    this.kind = "";
    this.matches = null;
    this.measure = figures.total > 0 ? "cost" : "tokens";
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
    this.reset = element("button", { class: "pill", click: () => this.zoom(frames[0]) }, "Zoom out");
    this.measures = figures.total > 0 ? [this.measureButton("cost", "Cost"), this.measureButton("tokens", "Size")] : [];
    const keys = element("span", { class: "keys" }, " Arrow keys move, Enter zooms in, Esc zooms out.");
    const lead = figures.total > 0 ? "Choose a box to zoom in." : "No request has a price, so this shows only the tokens that tools added.";
    this.node = section("flame", "What it paid for", element("span", {}, lead, keys), this.reset, ...this.measures);
    this.node.append(this.graph, this.readout.node, this.legend);
  }

  // start draws the graph, once it is on the page and has a width.
  start() {
    this.draw();
    this.drawLegend();
    window.addEventListener("resize", () => this.draw());
  }

  measureButton(measure, label) {
    const click = () => {
      this.measure = measure;
      this.measures.forEach(other => other.setAttribute("aria-pressed", other === button));
      this.draw();
      this.drawLegend();
    };
    const button = element("button", { class: "pill", "aria-pressed": String(measure === this.measure), click }, label);
    return button;
  }

  amount(value) {
    return this.measure === "cost" ? money(value) : short(value);
  }

  // lineage returns a frame and all above it.
  lineage(frame) {
    return frame ? [frame, ...this.lineage(frame.parent)] : [];
  }

  isInZoom(frame) {
    return frame.depth > this.zoomed.depth ? this.isInZoom(frame.parent) : frame === this.zoomed;
  }

  // covers reports whether a frame lies within the zoom and is of the chosen kind.
  covers(frame) {
    return (!this.kind || frame.kind === this.kind) && this.isInZoom(frame);
  }

  // scope says in words what covers lets through.
  scope() {
    const path = this.lineage(this.zoomed).reverse().slice(1).map(frame => frame.label).join(" › ");
    return joined(path, this.kind && `only ${this.kind}`);
  }

  // zoom gives a frame the whole width. An item is shown among its neighbours, if it is wide enough.
  zoom(frame) {
    const amongOthers = frame.children.length === 0 && this.isVisibleIn(frame, frame.parent);
    this.zoomed = amongOthers ? frame.parent : frame;
    this.current = frame;
    this.kind = "";
    this.draw();
    this.drawLegend();
    this.onChange();
    this.moveTo(frame);
  }

  isVisibleIn(frame, above) {
    return frame[this.measure] / above[this.measure] * this.graph.clientWidth >= FlameGraph.narrowest;
  }

  // highlight dims all but some frames and those above them. With null it dims none.
  highlight(frames) {
    this.matches = frames && new Set(frames.flatMap(frame => this.lineage(frame)));
    for (const [frame, box] of this.boxes) {
      box.classList.toggle("dimmed", this.isDimmed(frame));
    }
  }

  isDimmed(frame) {
    return this.matches !== null && !this.matches.has(frame);
  }

  // layOut returns the place of each frame that can be seen, as parts of the width, from left to right.
  layOut(pixels) {
    const places = this.lineage(this.zoomed.parent).reverse().map(frame => ({ frame, left: 0, width: 1 }));
    const narrow = [];
    const whole = this.zoomed[this.measure];
    const place = (frame, left, width) => {
      places.push({ frame, left, width });
      if (frame.role === "folder" && width * pixels < FlameGraph.narrowestOpenFolder) {
        return;
      }
      const end = left + width;
      for (const child of frame.children.toSorted((a, b) => b[this.measure] - a[this.measure])) {
        if (!this.isVisibleIn(child, this.zoomed)) {
          narrow.push({ frame, left, width: end - left });
          break;
        }
        place(child, left, child[this.measure] / whole);
        left += child[this.measure] / whole;
      }
    };
    place(this.zoomed, 0, 1);
    return { places, narrow };
  }

  // draw keeps the boxes that stay, so that they slide to their new places and keep the focus.
  draw() {
    const pixels = this.graph.clientWidth;
    const { places, narrow } = this.layOut(pixels);
    const old = this.boxes;
    this.boxes = new Map(places.map(({ frame }) => [frame, old.get(frame) ?? this.newBox(frame)]));
    const staying = new Set(this.boxes.values());
    [...this.graph.children].filter(box => !staying.has(box)).forEach(box => box.remove());

    for (const { frame, left, width } of places) {
      const box = this.boxes.get(frame);
      const figure = this.amount(frame[this.measure]);
      const letters = width * pixels / 7.5;
      const hasRoom = letters > frame.label.length + figure.length + 2;
      box.replaceChildren(this.caption(frame, letters), hasRoom ? element("span", {}, figure) : "");
      box.setAttribute("aria-label", `${frame.label}, ${figure}`);
      box.classList.toggle("above", frame.depth < this.zoomed.depth);
      box.classList.toggle("dimmed", this.isDimmed(frame));
      this.position(box, frame.depth, left, width);
    }
    for (const { frame, left, width } of narrow) {
      const box = element("div", { class: "frame narrow", title: "Too narrow to draw. The table has them.", click: () => this.zoom(frame) });
      this.position(tint(box, kindHues.get(frame.kind)), frame.depth + 1, left, width);
    }
    const rows = Math.max(largest(places, p => p.frame.depth + 1), largest(narrow, p => p.frame.depth + 2));
    this.graph.style.height = `calc(${rows} * var(--row))`;
    this.reset.disabled = this.zoomed === this.frames[0];
    this.select(this.boxes.has(this.current) ? this.current : this.zoomed);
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
      click: () => this.zoom(frame),
      pointermove: () => this.describe(frame),
      focus: () => this.select(frame),
    });
    return tint(box, kindHues.get(frame.kind));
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
  drawLegend() {
    const sums = new Map();
    for (const frame of this.frames) {
      if (frame.children.length === 0 && this.isInZoom(frame)) {
        sums.set(frame.kind, (sums.get(frame.kind) ?? 0) + frame[this.measure]);
      }
    }
    const buttons = [...sums].sort((a, b) => b[1] - a[1]).map(([kind, value]) => {
      const click = () => {
        this.kind = this.kind === kind ? "" : kind;
        buttons.forEach(other => other.setAttribute("aria-pressed", other.value === this.kind));
        this.onChange();
      };
      const attributes = { class: "pill", value: kind, "aria-pressed": String(kind === this.kind), click };
      return element("button", attributes, dot(kindHues.get(kind)), `${kind} `, element("span", { class: "soft" }, this.amount(value)));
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

  moveTo(frame) {
    this.boxes.get(frame)?.focus();
  }

  describe(frame) {
    if (frame === this.described) {
      return;
    }
    this.described = frame;
    const project = this.lineage(frame).find(above => above.role === "project");
    const title = frame.role === "project" ? frame.label : frame.name || frame.label;
    const extent = frame.role === "item" ? joined(frame.kind, plural(frame.count, "time")) : plural(frame.items, "item");
    const place = frame === project ? frame !== this.frames[0] && frame.name : project?.label;
    this.readout.show(title, frame.unpriced ? "unpriced" : price(frame.cost), joined(extent, plural(frame.tokens, "token"), place));
  }

  onKey(event) {
    const shown = [...this.boxes.keys()];
    const row = shown.filter(frame => frame.depth === this.current.depth);
    const at = row.indexOf(this.current);
    const actions = {
      ArrowLeft: () => this.moveTo(row[at - 1]),
      ArrowRight: () => this.moveTo(row[at + 1]),
      Home: () => this.moveTo(row[0]),
      End: () => this.moveTo(row.at(-1)),
      ArrowUp: () => this.moveTo(this.current.parent),
      ArrowDown: () => this.moveTo(shown.find(frame => frame.parent === this.current)),
      Escape: () => this.zoom(this.zoomed.parent ?? this.zoomed),
    };
    if (actions[event.key] && !event.altKey && !event.metaKey) {
      event.preventDefault();
      actions[event.key]();
    }
  }
}
