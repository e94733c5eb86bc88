"use strict";

// What all parts of the page share: the figures, the making of elements, and the formats.

const figures = JSON.parse(document.getElementById("figures").textContent);

// fill gives an element its attributes and children. A child that is a string becomes text,
// never markup. Attributes and children that are false or missing are left out.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      node.addEventListener(name, value);
    } else if (value !== undefined && value !== false) {
      node.setAttribute(name, value);
    }
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function section(id, title, lead, ...controls) {
  const heading = element("div", { class: "heading" }, element("h2", {}, title), element("small", {}, lead), controls);
  return element("section", { id, "aria-label": title }, heading);
}

// toggle returns a button that is on or off. Its key lets it keep the focus when it is drawn anew.
function toggle({ key, isOn, ...attributes }, ...children) {
  return element("button", { ...attributes, "data-key": key, "aria-pressed": String(isOn) }, ...children);
}

// onKeys returns a listener that runs the action of a key, and leaves the browser's shortcuts alone.
function onKeys(actions) {
  return event => {
    if (Object.hasOwn(actions, event.key) && !event.altKey && !event.metaKey && !event.ctrlKey) {
      event.preventDefault();
      actions[event.key]();
    }
  };
}

// stepKeys moves through a row of bars, given the present place in it.
function stepKeys(at, length, moveTo) {
  const by = step => () => moveTo(Math.min(Math.max(at() + step, 0), length - 1));
  return onKeys({ ArrowLeft: by(-1), ArrowRight: by(1), PageUp: by(-10), PageDown: by(10), Home: by(-length), End: by(length) });
}

// A kind without a hue is grey.
const kindHues = new Map(Object.entries({
  file: 212, command: 150, mcp: 275, tool: 182, instructions: 325, skill: 300, hook: 350,
  schema: 250, system: 46, answers: 22, user: 95, summary: 5, media: 68, side_calls: 232,
}));

function tint(node, kind) {
  if (kindHues.has(kind)) {
    node.classList.add("hued");
    node.style.setProperty("--hue", kindHues.get(kind));
  }
  return node;
}

function dot(kind) {
  return tint(element("i", { class: "dot" }), kind);
}

function sum(list, valueOf) {
  return list.reduce((total, entry) => total + valueOf(entry), 0);
}

function largest(list, valueOf) {
  return list.reduce((most, entry) => Math.max(most, valueOf(entry)), 0);
}

function indexOfLargest(list, valueOf) {
  const most = largest(list, valueOf);
  return Math.max(0, list.findIndex(entry => valueOf(entry) === most));
}

const wholeFormat = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const shortFormat = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const dollarFormat = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

function count(n) {
  return wholeFormat.format(n);
}

function short(n) {
  return n < 10000 ? count(n) : shortFormat.format(n);
}

function plural(n, noun) {
  const several = noun.endsWith("person") ? noun.replace("person", "people") : noun + (/(s|ch)$/.test(noun) ? "es" : "s");
  return `${count(n)} ${n === 1 ? noun : several}`;
}

function percent(part, whole) {
  if (whole === 0) {
    return "-";
  }
  const value = 100 * part / whole;
  return value > 0 && value < 0.05 ? "<0.1%" : `${value.toFixed(1)}%`;
}

function share(amount) {
  return percent(amount, figures.total);
}

function dollars(amount) {
  if (amount > 0 && amount < 0.00005) {
    return "<$0.0001";
  }
  return amount > 0 && amount < 0.00995 ? `$${amount.toFixed(4)}` : dollarFormat.format(amount);
}

// money words an amount. A partial one, which leaves out responses with no usage, has the terminal's mark.
function money(amount, isPartial) {
  return (figures.inShares ? share(amount) : dollars(amount)) + (isPartial ? "+?" : "");
}

// price words an amount with its share of the bill. It is empty if nothing has a price.
function price(amount, isPartial) {
  if (figures.total === 0) {
    return "";
  }
  return `${joined(money(amount, isPartial), !figures.inShares && share(amount))} of the bill`;
}

// clock keeps the zone that a time was written in, whatever the browser's is.
function clock(time) {
  return time.slice(0, 16).replace("T", " ");
}

function duration(seconds) {
  if (seconds < 120) {
    return plural(seconds, "second");
  }
  return seconds < 7200 ? plural(Math.round(seconds / 60), "minute") : plural(Math.round(seconds / 3600), "hour");
}

function joined(...parts) {
  return parts.filter(Boolean).join(" · ");
}

// Readout is the two lines under a chart that describe what is pointed at.
class Readout {
  node = element("p", { class: "readout", "aria-live": "polite" });

  show(title, figure, details) {
    this.node.replaceChildren(element("b", {}, title), figure ? ` · ${figure}` : "", element("small", {}, details));
  }
}
