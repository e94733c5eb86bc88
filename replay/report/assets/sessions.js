
// command has an element for each word, which keeps it on one line.
function command(text) {
  return element("code", {}, text.split(" ").flatMap((word, i) => [i > 0 && " ", element("span", {}, word)]));
}

// SessionList ranks the sessions by what they paid for the part of the bill that is in view.
// Beside it stands the whole of the chosen session, or else of the first one.
class SessionList {
  constructor(bill, navigation) {
    this.bill = bill;
    this.navigation = navigation;
    const columns = [
      { heading: "Session", of: row => row.key.project.label },
      { heading: "Started", of: row => Date.parse(row.key.first), text: ([row]) => row.key.first.slice(0, 10), hasNoSum: true, sorts: figures.total === 0 },
      ...costColumns(bill).slice(0, 1),
    ];
    this.table = new Table(navigation, { id: "sessions", title: "Sessions", noun: "session", columns, name: row => this.name(row), firstRows: 8 });
    this.detail = element("section", { id: "session", "aria-label": "One session" });
    this.node = element("div", { class: "row halves" }, this.table.node, this.detail);
    this.table.node.hidden = bill.sessions.length === 1;
    // No filter has been applied yet, so these are the sessions' whole costs.
    this.wholes = new Map(bill.groupBy("session", {}).map(group => [group.key, group]));
  }

  draw(view) {
    const rows = this.bill.groupBy("session", { ...view, session: undefined });
    const shown = view.session ?? rows[indexOfLargest(rows, row => row.units)]?.key;
    this.table.show(rows);
    this.detail.hidden = !shown;
    if (shown) {
      this.detail.replaceChildren(...this.describe(shown));
    }
  }

  name({ key: session, slices }) {
    const isOn = session === this.navigation.view.session;
    const click = () => this.navigation.toggle("session", session);
    const facts = joined(session.label, slices[0].person, session.agent);
    return [toggle({ key: digest(session.agent, session.id), isOn, click }, breakable(session.project.label)), " ", element("small", {}, facts)];
  }

  describe(session) {
    const cost = this.bill.costText(this.wholes.get(session));
    // An id is offered as part of a command only if a shell would take it for one plain word.
    const isPlain = /^\w[\w.-]*$/.test(session.id);
    const times = !session.chart && session.first && `${clock(session.first)} to ${clock(session.last)}`;
    return [
      element("div", { class: "heading" }, element("h2", {}, `Session ${session.label}`), element("small", {}, session.project.label)),
      element("p", { class: "whole" }, "The whole session: ", element("b", {}, cost), ` for ${plural(session.requests, "request")}`),
      element("p", { class: "soft" }, joined(times, session.agent, ...session.models ?? [])),
      ...session.chart ? sessionChart(session) : [element("p", { class: "soft" }, "Only the most expensive sessions have a chart here.")],
      isPlain && element("p", { class: "soft" }, "More: ", command(`session-replay --session ${session.id}${figures.bill.sameInput}`)),
    ].filter(Boolean);
  }
}
