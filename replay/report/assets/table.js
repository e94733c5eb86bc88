
// Table shows rows that can be sorted. It draws only the first few, and adds up the rest.
//
// A column has a heading, a function "of" that gives a row's value to sort by, and a function
// "text" that words any number of rows together. The first column has the names, which name draws.
// The rows start sorted by the column that has "sorts", and each has a bar as long as that value.
class Table {
  static moreRows = 100;
  static collator = new Intl.Collator("en", { numeric: true });

  // The navigation keeps the table's order, and how many rows are drawn.
  constructor(navigation, { id, title, noun, columns, name, firstRows }, ...controls) {
    Object.assign(this, { navigation, noun, columns, name, firstRows });
    this.measured = columns.find(column => column.sorts);
    this.orders = columns.flatMap(column => ["ascending", "descending"].map(direction => ({ column, direction })));
    this.orderField = `${id}-sort`;
    this.limitField = `${id}-rows`;
    navigation.keep(this.orderField, oneOf(() => this.orders, ({ column, direction }) => `${column.heading}-${direction}`));
    navigation.keep(this.limitField, { read: text => /^\d+$/.test(text) && Number(text) > firstRows ? Number(text) : undefined, write: String });
    this.status = element("span", { "aria-live": "polite" });
    this.fewer = element("button", { class: "link fewer", click: () => navigation.go({ [this.limitField]: undefined }) }, "Show fewer");
    this.headings = columns.map(column => this.heading(column));
    this.body = element("tbody");
    this.foot = element("tfoot");
    this.node = section(id, title, this.status, this.fewer, ...controls);
    const head = element("thead", {}, element("tr", {}, this.headings));
    this.node.append(element("table", { class: columns.length > 3 ? "list many" : "list" }, head, this.body, this.foot));
  }

  get order() {
    return this.navigation.view[this.orderField] ?? this.orderBy(this.measured, true);
  }

  get limit() {
    return this.navigation.view[this.limitField] ?? this.firstRows;
  }

  orderBy(column, descends) {
    return this.orders.find(order => order.column === column && order.direction === (descends ? "descending" : "ascending"));
  }

  heading(column) {
    const click = () => {
      const descends = column === this.order.column ? this.order.direction === "ascending" : column !== this.columns[0];
      this.navigation.go({ [this.orderField]: this.orderBy(column, descends) });
    };
    return element("th", { scope: "col" }, element("button", { click }, column.heading));
  }

  // show sorts some rows, and draws them. The last line adds up those of total.
  show(rows, total = rows) {
    const { column, direction } = this.order;
    const { of } = column;
    const ascending = column === this.columns[0] ? (a, b) => Table.collator.compare(of(a), of(b)) : (a, b) => (of(a) || 0) - (of(b) || 0);
    rows.sort(direction === "descending" ? (a, b) => ascending(b, a) : ascending);
    this.headings.forEach((heading, i) => {
      heading.ariaSort = this.columns[i] === column ? direction : null;
    });
    this.status.textContent = plural(rows.length, this.noun);
    this.fewer.hidden = this.limit === this.firstRows || rows.length <= this.firstRows + 1;
    this.draw(rows, total);
  }

  draw(rows, total) {
    // One row that is left over is listed too, since the rest would take its line.
    const listed = rows.length === this.limit + 1 ? rows : rows.slice(0, this.limit);
    const rest = rows.slice(listed.length);
    const longest = largest(rows, row => this.measured.of(row) || 0) || 1;
    this.body.replaceChildren(...listed.map(row => {
      const bar = tint(element("i", { class: "meter" }), row.kind);
      bar.style.width = `${100 * (this.measured.of(row) || 0) / longest}%`;
      return this.line([row], this.name(row), bar);
    }));
    const click = () => {
      this.navigation.go({ [this.limitField]: this.limit + Table.moreRows });
      (this.body.rows[listed.length].querySelector("button") ?? this.foot.querySelector("button"))?.focus();
    };
    const more = element("button", { class: "link", title: "Show more", click }, plural(rest.length, `more ${this.noun}`));
    const last = rows.length > 0 ? this.line(total, "Total") : this.line([], "Nothing found");
    this.foot.replaceChildren(rest.length > 0 ? this.line(rest, more) : "", last);
  }

  line(rows, ...label) {
    const isSum = label.length === 1;
    const cells = this.columns.slice(1).map(column => element("td", {}, rows.length > 0 && !(isSum && column.hasNoSum) && column.text(rows)));
    return element("tr", {}, element("th", { scope: "row" }, ...label), cells);
  }
}

function countColumn(heading, of) {
  return { heading, of, text: rows => count(sum(rows, of)) };
}

// costColumns has the cost, unless the page is in shares, and the share. It is empty if nothing has a price.
function costColumns(bill) {
  if (figures.total === 0) {
    return [];
  }
  const column = (heading, format, sorts) => ({ heading, sorts, of: row => row.units, text: rows => bill.costText(addUpCosts(rows), format) });
  return figures.inShares ? [column("Share", money, true)] : [column("Cost", money, true), column("Share", share, false)];
}

// breakable lets a long path go on in the next line after a slash.
function breakable(name) {
  return element("span", {}, name.split("/").flatMap((part, i) => i > 0 ? ["/", element("wbr"), part] : part));
}

function badge(text) {
  return text && element("span", { class: "note" }, text);
}

// plainTable returns the section of a page that has nothing but a table, which can be searched.
function plainTable({ title, noun, texts, numbers, rows }) {
  const formats = { count, money, rate: value => percent(value, 1) };
  const numberColumns = numbers.map(({ heading, format, sorts }, i) => {
    const of = row => row.unknown?.includes(i) ? NaN : row.numbers[i];
    const mean = some => {
      const weighed = some.filter(row => row.weight > 0);
      return sum(weighed, row => row.weight * of(row)) / sum(weighed, row => row.weight);
    };
    const text = some => {
      const value = format === "rate" && some.length > 1 ? mean(some) : sum(some, of);
      if (sorts && value === 0 && some.every(row => row.unpriced)) {
        return "unpriced";
      }
      return Number.isNaN(value) ? "unknown" : formats[format](value, sorts && some.some(row => row.isPartial));
    };
    return { heading, sorts, of, text };
  });
  const box = searchBox("Search", search => navigation.go({ search }));
  const navigation = new Navigation({}, ({ search }) => {
    const words = search.toLowerCase().split(/\s+/);
    box.value = search;
    table.show(rows.filter(row => words.every(word => row.texts[0].toLowerCase().includes(word))));
  });
  const columns = [{ heading: texts[0].heading, of: row => row.texts[0] }, ...numberColumns];
  const name = row => [breakable(row.texts[0]), badge(row.note)];
  const table = new Table(navigation, { id: "table", title, noun, columns, name, firstRows: 50 }, box);
  navigation.read();
  return table.node;
}
