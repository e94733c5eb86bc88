
// Table shows rows that can be searched and sorted. It draws only the first few, and adds up the rest.
class Table {
  static firstRows = 15;
  static moreRows = 100;
  static formats = { count, money, share, rate: value => percent(value, 1) };

  // If there is a flame graph, the table follows its zoom and the graph follows the search.
  constructor(table, flame) {
    this.rows = table.rows ?? [];
    this.noun = table.noun;
    this.flame = flame;
    this.texts = table.texts.map((column, i) => ({ ...column, of: row => row.texts[i] }));
    this.numbers = table.numbers.map((column, i) => ({ ...column, of: row => row.unknown?.includes(i) ? NaN : row.numbers[i] }));
    this.columns = [...this.texts, ...this.numbers];
    this.sortedBy = this.columns.find(column => column.sorts) ?? this.columns[0];
    this.descending = Boolean(this.sortedBy.format);
    for (const row of this.rows) {
      row.searched = [...row.texts, row.note ?? ""].join("\n").toLowerCase();
    }

    this.search = element("input", {
      type: "search",
      placeholder: "Search (press /)",
      "aria-label": "Search",
      spellcheck: "false",
      input: () => this.update(),
    });
    this.status = element("span", { "aria-live": "polite" });
    this.headings = this.columns.map(column => this.heading(column));
    this.body = element("tbody");
    this.foot = element("tfoot");
    this.node = section("table", table.title, this.status, this.search);
    this.node.append(element("table", {}, element("thead", {}, element("tr", {}, this.headings)), this.body, this.foot));
    document.addEventListener("keydown", event => {
      if (event.key === "/" && event.target !== this.search) {
        event.preventDefault();
        this.search.focus();
      }
    });
  }

  classOf(column) {
    return `${column.format ? "number" : "text"}${column.minor ? " minor" : ""}`;
  }

  heading(column) {
    const click = () => {
      this.descending = column === this.sortedBy ? !this.descending : Boolean(column.format);
      this.sortedBy = column;
      this.update();
    };
    return element("th", { scope: "col", class: this.classOf(column) }, element("button", { click }, column.heading));
  }

  frameOf(row) {
    return this.flame?.frames[row.frame];
  }

  // update chooses and sorts the rows anew. A row has to hold every word of the search.
  update() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const inScope = this.rows.filter(row => !this.flame || this.flame.covers(this.frameOf(row)));
    this.chosen = inScope.filter(row => words.every(word => row.searched.includes(word)));
    const { of, format } = this.sortedBy;
    const ascending = format ? (a, b) => (of(a) || 0) - (of(b) || 0) : (a, b) => Table.collator.compare(of(a), of(b));
    this.chosen.sort(this.descending ? (a, b) => ascending(b, a) : ascending);

    this.headings.forEach((heading, i) => {
      heading.removeAttribute("aria-sort");
      if (this.columns[i] === this.sortedBy) {
        heading.setAttribute("aria-sort", this.descending ? "descending" : "ascending");
      }
    });
    const folded = words.length > 0 ? sum(inScope, row => row.folds ?? 0) : 0;
    const unsearched = folded > 0 && `the names of ${plural(folded, `small ${this.noun}`)} are not on this page`;
    this.status.textContent = joined(this.size(this.chosen), this.flame?.scope(), unsearched);
    const isFiltered = words.length > 0 || this.flame?.kind;
    this.flame?.highlight(isFiltered ? this.chosen.map(row => this.frameOf(row)) : null);
    this.draw(Table.firstRows);
  }

  static collator = new Intl.Collator("en", { numeric: true });

  size(rows, adjective = "") {
    return plural(sum(rows, row => row.folds ?? 1), adjective + this.noun);
  }

  draw(limit) {
    this.longest = largest(this.chosen, row => row.numbers.at(-1));
    this.body.replaceChildren(...this.chosen.slice(0, limit).map(row => this.line(row)));
    const rest = this.chosen.slice(limit);
    const click = () => {
      this.draw(limit + Table.moreRows);
      (this.body.rows[limit].querySelector("button") ?? this.foot.querySelector("button"))?.focus();
    };
    const more = element("button", { class: "pill", click }, "Show more");
    this.foot.replaceChildren(this.sumLine(this.chosen, this.chosen.length > 0 ? "Total" : "Nothing found"));
    if (rest.length > 0) {
      this.foot.prepend(this.sumLine(rest, element("span", { class: "soft" }, this.size(rest, "other ")), more));
    }
  }

  line(row) {
    const frame = this.frameOf(row);
    const hue = kindHues.get(frame?.kind);
    const text = element("span", {}, row.texts[0].split("/").flatMap((part, i) => i > 0 ? ["/", element("wbr"), part] : part));
    const name = frame ? element("button", { title: "Show in the graph", click: () => this.flame.zoom(frame) }, dot(hue), text) : text;
    const hiddenTexts = this.texts.filter(column => column.minor).map(column => column.of(row));
    return element("tr", {},
      element("th", { scope: "row" },
        name,
        row.note && element("span", { class: "note" }, row.note),
        element("small", { class: "where" }, joined(...hiddenTexts))),
      this.texts.slice(1).map(column => element("td", { class: this.classOf(column), title: column.of(row) }, column.of(row))),
      this.numbers.map(column => this.numberCell(column, column.of(row), [row])),
      element("td", { class: "minor" }, this.meter(row.numbers.at(-1), hue)));
  }

  sumLine(rows, ...label) {
    return element("tr", {},
      element("th", { scope: "row" }, label),
      this.texts.slice(1).map(column => element("td", { class: this.classOf(column) })),
      this.numbers.map(column => this.numberCell(column, this.total(rows, column), rows)),
      element("td", { class: "minor" }));
  }

  total(rows, column) {
    if (column.format !== "rate") {
      return sum(rows, column.of);
    }
    const weighed = rows.filter(row => row.weight > 0);
    return sum(weighed, row => row.weight * column.of(row)) / sum(weighed, row => row.weight);
  }

  // numberCell shows the value of some rows. A cost of zero may only mean that they have no price.
  numberCell(column, value, rows) {
    let text = Number.isNaN(value) ? "unknown" : Table.formats[column.format](value);
    if (value === 0 && column.format !== "count" && rows.some(row => this.frameOf(row)?.unpriced)) {
      text = "unpriced";
    }
    return element("td", { class: this.classOf(column) }, text);
  }

  // meter is a bar for a row's last number.
  meter(value, hue) {
    const bar = tint(element("i"), hue);
    bar.style.width = `${100 * Math.max(0, value) / (this.longest || 1)}%`;
    return element("span", { class: "meter" }, bar);
  }
}
