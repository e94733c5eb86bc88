
// searchBox returns the page's one search field, which the key / leads to.
function searchBox(placeholder, onInput) {
  const box = element("input", {
    type: "search",
    placeholder,
    "aria-label": "Search",
    spellcheck: "false",
    autocomplete: "off",
    input: () => onInput(box.value),
  });
  const onSlash = onKeys({ "/": () => box.focus() });
  document.addEventListener("keydown", event => event.target !== box && onSlash(event));
  return box;
}

// FilterBar stays at the top. It has the search, a button to drop each filter, and what is left of the bill.
class FilterBar {
  static words = {
    person: name => ["Person", name],
    agent: name => ["Agent", name],
    zoom: frame => ["In", lineage(frame).slice(1).map(above => above.label).join(" › ")],
    kind: name => ["Kind", name],
    item: item => ["Item", item.name],
    month: month => ["Month", month],
    day: day => ["Day", day],
    model: name => ["Model", name],
    session: session => ["Session", session.label],
  };

  constructor(bill, navigation) {
    this.bill = bill;
    this.navigation = navigation;
    this.search = searchBox("Search items or a session's id", search => navigation.go({ search }));
    this.chips = element("div", { class: "chips" });
    this.total = element("p", { class: "total", "aria-live": "polite" });
    this.node = element("div", { id: "filters", role: "search" }, this.search, this.chips, this.total);
  }

  draw(view) {
    if (this.search.value !== view.search) {
      this.search.value = view.search;
    }
    const chips = Object.entries(FilterBar.words)
      .filter(([name]) => view[name] !== undefined)
      .map(([name, words]) => this.chip(...words(view[name]), { [name]: undefined }));
    if (view.search) {
      chips.push(this.chip("Search", view.search, { search: "" }));
    }
    const clear = element("button", { class: "link", click: () => this.navigation.clear() }, `Clear all ${chips.length}`);
    this.chips.replaceChildren(...chips, chips.length > 1 ? clear : "");

    const amount = this.bill.costText(addUpCosts(this.bill.slicesIn(view)), price);
    this.total.replaceChildren(chips.length > 0 ? element("b", {}, amount) : element("small", {}, "Choose a box, a row or a bar, and the rest follows."));
  }

  chip(label, value, changes) {
    const attributes = { class: "pill chip", title: value, "aria-label": `Remove the filter ${label}: ${value}`, click: () => this.navigation.go(changes) };
    return element("button", attributes, element("span", {}, `${label}: `, element("b", {}, value)), element("i", {}, "×"));
  }
}
