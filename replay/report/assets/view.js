
// digest stands for a name in the page's address, which a browser may copy to other machines.
// It is the same on every page, so an address still fits after the page is written again.
function digest(...names) {
  let hash = 0x811c9dc5;
  for (const letter of names.join("\n")) {
    hash = Math.imul(hash ^ letter.codePointAt(0), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}

// Navigation keeps the view, which is what the user has chosen, in the browser's history. The
// address has all but the search, whose words may be names. Those stay in the tab's own state.
class Navigation {
  // onChange is called with each new view.
  constructor(bill, onChange) {
    const ofFrame = frame => digest(frame.role, frame.project.name, frame.kind, frame.name);
    const plain = values => ({ values, write: value => value });
    this.fields = {
      zoom: { values: () => bill.frames.filter(frame => frame.depth > 0), write: ofFrame },
      item: { values: () => bill.items, write: ofFrame },
      kind: plain(() => bill.kinds),
      person: { values: () => bill.valuesOf("person"), write: digest },
      month: plain(() => bill.valuesOf("month")),
      day: plain(() => bill.valuesOf("day")),
      model: { values: () => bill.models, write: digest },
      session: { values: () => bill.sessions, write: session => digest(session.agent, session.id) },
      measure: plain(() => ["tokens"]),
    };
    this.root = bill.root;
    this.onChange = onChange;
    window.addEventListener("popstate", () => this.read());
  }

  // read shows the view of the address. It leaves out whatever this page does not have.
  read() {
    const written = new URLSearchParams(location.hash.slice(1));
    const search = history.state?.search;
    this.view = { search: typeof search === "string" ? search : "" };
    for (const [name, { values, write }] of Object.entries(this.fields)) {
      const wanted = written.get(name);
      this.view[name] = wanted ? values().find(value => write(value) === wanted) : undefined;
    }
    this.onChange(this.view);
  }

  // go changes some fields of the view. Each change is a step for Back, and so is a whole search.
  go(changes) {
    const leavesItem = ["zoom", "kind", "search"].some(name => name in changes);
    const view = { ...this.view, ...leavesItem && { item: undefined }, ...changes };
    if (view.zoom === this.root) {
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
    const none = Object.fromEntries(Object.keys(this.fields).map(name => [name, undefined]));
    this.go({ ...none, search: "", measure: this.view.measure, ...kept });
  }

  // zoomOut goes one step up: from the chosen item, or else from the zoom.
  zoomOut() {
    this.go(this.view.item ? { item: undefined } : { zoom: this.view.zoom?.parent });
  }
}
