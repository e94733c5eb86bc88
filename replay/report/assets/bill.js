
// Bill adds up whatever is in view. It has the items, and slices that say what each session paid
// for each item on one day with one model. Costs are added as whole numbers, so sums are exact.
class Bill {
  // Deeper folders stay part of a file's name.
  static deepestFolder = 12;

  constructor({ unit, projects, kinds, items, sessions, slices }) {
    this.unit = unit;
    this.kinds = kinds.map(kind => kind.name);
    this.root = Bill.newFrame(null, "root", "All projects", "");
    // frames has all but the items, and a parent precedes its children.
    this.frames = [this.root];
    this.projects = projects.map(({ label, path }) => this.childOf(this.root, "project", label, path));
    this.items = items.names.map((name, i) => {
      const item = this.addItem(this.projects[items.projects[i]], kinds[items.kinds[i]], name);
      item.wholeReads = items.wholeReads[i];
      item.isUnused = items.unused[i];
      return item;
    });
    if (this.projects.length === 1) {
      this.root = this.projects[0];
      this.root.parent = null;
    }
    this.joinLoneFolders(this.root);
    this.sessions = sessions.map(session => ({ ...session, project: this.projects[session.project] }));
    this.slices = slices.map(slice => {
      const session = this.sessions[slice.session];
      return { ...slice, session, agent: session.agent, month: slice.day.slice(0, 7) };
    });
    this.search("");
    this.addUpSlices({});
    // The whole bill decides each model's colour, so that no filter changes it.
    this.models = this.groupBy("model", {}).sort((a, b) => b.units - a.units).map(group => group.key);
  }

  // A frame is a node of the flame graph: the root, a project, a kind, what is outside the project, a folder or an item.
  static newFrame(parent, role, label, name) {
    const frame = { parent, role, label, name, kind: parent?.kind, project: parent?.project, children: [] };
    parent?.children.push(frame);
    return frame;
  }

  childOf(parent, role, label, name) {
    parent.byLabel ??= new Map();
    if (role !== "project" && parent.byLabel.has(label)) {
      return parent.byLabel.get(label);
    }
    const frame = Bill.newFrame(parent, role, label, name);
    frame.project ??= frame;
    parent.byLabel.set(label, frame);
    this.frames.push(frame);
    return frame;
  }

  addItem(project, kind, name) {
    let parent = this.childOf(project, "kind", kind.name, "");
    parent.kind = kind.name;
    if (kind.isPath && isOutside(project, name)) {
      parent = this.childOf(parent, "outside", "outside the project", "");
    }
    // A slash at the start is part of the first folder.
    const folders = kind.isPath && name.match(/\/*[^/]+\//gy) || [];
    for (const folder of folders.slice(0, Bill.deepestFolder)) {
      parent = this.childOf(parent, "folder", folder, parent.name + folder);
    }
    return Bill.newFrame(parent, "item", name.slice(parent.name.length) || ".", name);
  }

  // joinLoneFolders makes one frame of a folder and its only subfolder, and sets each frame's depth.
  joinLoneFolders(frame) {
    frame.depth = frame.parent ? frame.parent.depth + 1 : 0;
    while (frame.role === "folder" && frame.children.length === 1 && frame.children[0].role === "folder") {
      const [only] = frame.children;
      Object.assign(frame, { label: frame.label + only.label, name: only.name, children: only.children });
    }
    for (const child of frame.children) {
      child.parent = frame;
      this.joinLoneFolders(child);
    }
  }

  // valuesOf returns what the slices have under one key, each once.
  valuesOf(key) {
    return [...new Set(this.slices.map(slice => slice[key]))].filter(value => value !== undefined);
  }

  // costOf returns the cost of a frame, a slice or a group, in dollars or in percent of the bill.
  costOf(part) {
    return part.units / this.unit;
  }

  // A cost of zero may only mean that the requests have no price.
  isUnpriced(part) {
    return part.units === 0 && part.hasUnpriced;
  }

  // costText words the cost of a frame or a group, or says why it has none.
  costText(part, format = money) {
    if (part.units === 0 && part.isPartial) {
      return "unknown";
    }
    return this.isUnpriced(part) ? "unpriced" : format(this.costOf(part), part.isPartial);
  }

  // search finds the slices of the session whose id is in a text, and their items that have all its other words.
  search(text) {
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    const ids = words.filter(word => this.sessions.some(session => isIdOf(session, word)));
    this.words = words.filter(word => !ids.includes(word));
    for (const item of this.items) {
      item.isFound = false;
    }
    for (const slice of this.slices) {
      slice.isFound = ids.every(id => isIdOf(slice.session, id));
    }
    for (const { parts } of this.slices.filter(slice => slice.isFound)) {
      for (let i = 0; i < parts.length; i += 4) {
        const item = this.items[parts[i]];
        item.isFound = this.words.every(word => searchedText(item).includes(word));
      }
    }
  }

  // update gives every item and slice the figures that it has in a view.
  update(view) {
    this.search(view.search);
    for (const item of this.items) {
      item.isInZoom = !view.zoom || isWithin(item, view.zoom);
      item.isOfKind = !view.kind || item.kind === view.kind;
    }
    this.addUpItems(view);
    this.addUpFrames(this.root);
    this.markPartialFrames(view);
    this.addUpSlices(view);
  }

  // addUpItems gives each item its figures in the slices that are in view.
  addUpItems(view) {
    for (const item of this.items) {
      item.items = item.count = item.tokens = item.units = 0;
      item.hasUnpriced = false;
    }
    for (const { parts, hasUnpriced } of this.slices.filter(slice => isSliceIn(view, slice))) {
      for (let i = 0; i < parts.length; i += 4) {
        const item = this.items[parts[i]];
        item.items = 1;
        item.count += parts[i + 1];
        item.tokens += parts[i + 2];
        item.units += parts[i + 3];
        item.hasUnpriced ||= hasUnpriced === true;
      }
    }
  }

  // addUpFrames gives a frame and all below it the sums of the items that the search and the kind leave.
  addUpFrames(frame) {
    if (frame.role === "item") {
      frame.isShown = frame.items > 0 && frame.isFound && frame.isOfKind;
      return;
    }
    frame.children.forEach(child => this.addUpFrames(child));
    Object.assign(frame, addUp(frame.children.filter(child => child.isShown)));
    frame.isShown = frame.items > 0;
  }

  // picksItems reports whether the kind or the search leaves out some of a project's items.
  picksItems(view) {
    return Boolean(view.kind) || this.words.length > 0;
  }

  // markPartialFrames marks the projects that have responses with no usage, and the root. Such a
  // response belongs to no item, so only a sum of all the items is known to lack it.
  markPartialFrames(view) {
    const lacking = this.picksItems(view) ? [] : this.slices.filter(slice => slice.lacksUsage && isSliceIn(view, slice));
    for (const project of this.projects) {
      project.isPartial = lacking.some(slice => slice.session.project === project);
    }
    this.root.isPartial = lacking.length > 0;
  }

  // addUpSlices gives each slice the cost of the items that are in view.
  addUpSlices(view) {
    const hasAll = !view.item && !this.picksItems(view);
    const isChosen = item => view.item ? item === view.item : item.isFound && item.isInZoom && item.isOfKind;
    const isIn = this.items.map(item => (hasAll && !view.zoom) || isChosen(item));
    for (const slice of this.slices) {
      const { parts } = slice;
      const isWhole = hasAll && (!view.zoom || view.zoom === slice.session.project);
      slice.units = 0;
      slice.isShown = isWhole;
      slice.isPartial = isWhole && slice.lacksUsage;
      for (let i = 0; i < parts.length; i += 4) {
        if (isIn[parts[i]]) {
          slice.units += parts[i + 3];
          slice.isShown = true;
        }
      }
    }
  }

  // slicesIn returns the slices that are in a view, which may have fewer days or models chosen than that of update.
  slicesIn(view) {
    return this.slices.filter(slice => slice.isShown && isSliceIn(view, slice));
  }

  // groupBy adds up the slices in a view by one key.
  groupBy(key, view) {
    return groupSlices(this.slicesIn(view), key);
  }
}

const neverCalled = "never called";

// isOutside reports whether a path is not in its project, where it would be relative.
// Nothing is outside a project that has no folder, or whose folder is the root.
function isOutside(project, path) {
  return !["", "/"].includes(project.name) && /^(~|[a-z]:)?\//i.test(path);
}

function searchedText(item) {
  item.searched ??= [item.name, item.kind, item.project.label, item.isUnused && neverCalled].filter(Boolean).join("\n").toLowerCase();
  return item.searched;
}

// isIdOf reports whether a word has as much of a session's id as the page shows, or more.
// A shorter start, such as "add", is more likely meant for an item.
function isIdOf(session, word) {
  return word.length >= session.label.length && session.id.toLowerCase().startsWith(word);
}

// sliceKeys are the filters that choose slices. The others choose items.
const sliceKeys = ["person", "agent", "month", "day", "model", "session"];

function isSliceIn(view, slice) {
  return slice.isFound && sliceKeys.every(key => view[key] === undefined || view[key] === slice[key]);
}

function groupSlices(slices, key) {
  const groups = new Map();
  for (const slice of slices) {
    const group = groups.get(slice[key]) ?? [];
    group.push(slice);
    groups.set(slice[key], group);
  }
  return [...groups].map(([value, group]) => ({ key: value, slices: group, ...addUpCosts(group) }));
}

// addUpCosts adds up frames, slices or groups, and keeps what is not known about their cost.
function addUpCosts(parts) {
  return {
    units: sum(parts, part => part.units),
    hasUnpriced: parts.some(part => part.hasUnpriced),
    isPartial: parts.some(part => part.isPartial),
  };
}

function addUp(frames) {
  return {
    items: sum(frames, frame => frame.items),
    count: sum(frames, frame => frame.count),
    tokens: sum(frames, frame => frame.tokens),
    ...addUpCosts(frames),
  };
}

function isWithin(frame, above) {
  return frame.depth > above.depth ? isWithin(frame.parent, above) : frame === above;
}

// lineage returns the frames from the root down to one.
function lineage(frame) {
  return frame ? [...lineage(frame.parent), frame] : [];
}
