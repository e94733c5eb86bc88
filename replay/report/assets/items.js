
// ItemList is the table of the items in view. Choosing one narrows the days and the sessions to
// it, and neither this table nor a search.
class ItemList {
  constructor(bill, navigation) {
    this.bill = bill;
    this.navigation = navigation;
    const columns = [
      { heading: "Name", of: item => item.name },
      countColumn("Times", item => item.count),
      { ...countColumn("Tokens", item => item.tokens), sorts: figures.total === 0 },
      ...costColumns(bill),
    ];
    this.table = new Table(navigation, { id: "table", title: "Items", noun: "item", columns, name: item => this.name(item), firstRows: 12 });
    this.elsewhere = element("p", { class: "elsewhere" });
    this.node = this.table.node;
    this.node.append(this.elsewhere);
  }

  draw(view) {
    this.view = view;
    const rows = this.bill.items.filter(item => item.isShown && item.isInZoom);
    this.table.show(rows, [{ ...addUp(rows), isPartial: (view.zoom ?? this.bill.root).isPartial }]);
    const hidden = view.search ? sum(this.bill.items, item => item.isFound) - rows.length : 0;
    const click = () => this.navigation.clear({ search: view.search });
    this.elsewhere.hidden = hidden === 0;
    this.elsewhere.replaceChildren(
      `The filters hide ${plural(hidden, "match")}. `,
      element("button", { class: "link", click }, "Search the whole bill"));
  }

  name(item) {
    const { view } = this;
    const attributes = { key: digest(item.project.name, item.kind, item.name), isOn: item === view.item, click: () => this.navigation.toggle("item", item) };
    // Whole reads are only counted for the whole bill.
    const hasReads = item.wholeReads && this.bill.slices.every(slice => isSliceIn(view, slice));
    const showsProject = !view.zoom && this.bill.projects.length > 1;
    return [
      toggle(attributes, dot(item.kind), breakable(item.name)),
      " ",
      element("small", {}, joined(item.kind, showsProject && item.project.label)),
      " ",
      badge(item.isUnused ? neverCalled : hasReads && `read whole ${plural(item.wholeReads, "time")}`),
    ];
  }
}
