
// digest stands for a name in the page's address, which a browser may copy to other machines.
// It is the same on every page, so an address still fits after the page is written again.
function digest(...names) {
  let hash = 0x811c9dc5;
  for (const letter of names.join("\n")) {
    hash = Math.imul(hash ^ letter.codePointAt(0), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}

// oneOf returns a field of the view that has one of some values. A field is read from the address, and written to it.
function oneOf(values, write = value => value) {
  return { read: text => values().find(value => write(value) === text), write };
}

// filtersOf returns the fields that narrow a bill.
function filtersOf(bill) {
  const ofFrame = frame => digest(frame.role, frame.project.name, frame.kind, frame.name);
  return {
    zoom: oneOf(() => bill.frames.filter(frame => frame.depth > 0), ofFrame),
    item: oneOf(() => bill.items, ofFrame),
    kind: oneOf(() => bill.kinds),
    person: oneOf(() => bill.valuesOf("person"), digest),
    agent: oneOf(() => bill.valuesOf("agent"), digest),
    month: oneOf(() => bill.valuesOf("month")),
    day: oneOf(() => bill.valuesOf("day")),
    model: oneOf(() => bill.models, digest),
    session: oneOf(() => bill.sessions, session => digest(session.agent, session.id)),
  };
}

// Navigation keeps the view, which is what the user has chosen, in the browser's history. The
// address has all but the search, whose words may be names. Those stay in the tab's own state.
class Navigation {
  // onChange is called with each new view.
  constructor(filters, onChange) {
    this.filters = filters;
    this.fields = { ...filters };
    this.onChange = onChange;
    window.addEventListener("popstate", () => this.read());
  }

  // keep adds a field that is no filter, such as a table's order.
  keep(name, field) {
    this.fields[name] = field;
  }

  // read shows the view of the address. It leaves out whatever this page does not have.
  read() {
    const written = new URLSearchParams(location.hash.slice(1));
    const search = history.state?.search;
    this.view = { search: typeof search === "string" ? search : "" };
    for (const [name, { read }] of Object.entries(this.fields)) {
      const text = written.get(name);
      this.view[name] = text ? read(text) : undefined;
    }
    this.onChange(this.view);
  }

  // go changes some fields of the view. Each change is a step for Back, and so is a whole search.
  go(changes) {
    const leavesItem = ["zoom", "kind", "search"].some(name => name in changes);
    const view = { ...this.view, ...leavesItem && { item: undefined }, ...changes };
    if (view.zoom?.depth === 0) {
      view.zoom = undefined;
    }
    if (Object.keys(view).every(name => view[name] === this.view[name])) {
      return;
    }
    const written = new URLSearchParams();
    for (const [name, { write }] of Object.entries(this.fields)) {
      if (view[name] !== undefined) {
        written.set(name, write(view[name]));
      }
    }
    const isTypingOn = view.search && this.view.search && view.search !== this.view.search && !this.view.item;
    this.view = view;
    this.onChange(view);
    history[isTypingOn ? "replaceState" : "pushState"]({ search: view.search }, "", `#${written}`);
  }

  // toggle chooses a value, or drops it if it is chosen.
  toggle(name, value, others = {}) {
    this.go({ ...others, [name]: this.view[name] === value ? undefined : value });
  }

  // clear drops every filter but those that it is given.
  clear(kept = {}) {
    const none = Object.fromEntries(Object.keys(this.filters).map(name => [name, undefined]));
    this.go({ ...none, search: "", ...kept });
  }

  // zoomOut goes one step up: from the chosen item, or else from the zoom.
  zoomOut() {
    this.go(this.view.item ? { item: undefined } : { zoom: this.view.zoom?.parent });
  }
}
