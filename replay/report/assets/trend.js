
// modelColour gives the models eight colours by their rank, then the same ones pale, and then deep.
function modelColour(rank) {
  const colours = ["#3a76d8", "#e88428", "#2f9e68", "#9558c8", "#e2c22e", "#d6405c", "#35b8cc", "#8a6a48"];
  const colour = colours[rank % colours.length];
  const shades = [colour, `color-mix(in srgb, ${colour} 48%, white)`, `color-mix(in srgb, ${colour} 55%, black)`];
  return shades[Math.floor(rank / colours.length)] ?? "gray";
}

const monthNames = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const noDate = "unknown";

// roundStep returns a step of 1, 2 or 5 times a power of ten, of which at most four reach a value.
function roundStep(value) {
  const power = 10 ** Math.floor(Math.log10(value / 4));
  return power * [1, 2, 5, 10].find(factor => 4 * factor * power >= value);
}

function axisAmount(amount) {
  const number = amount.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 });
  return figures.inShares ? `${number}%` : `$${amount > 0 && amount < 1 && number.length < 4 ? amount.toFixed(2) : number}`;
}

// withIdleMonths puts an empty month in each gap, so that the bars show a trend.
function withIdleMonths(months) {
  const all = [];
  for (const month of months) {
    while (month.key !== noDate && all.length > 0) {
      const [year, number] = all.at(-1).key.split("-").map(Number);
      const key = `${String(year + Math.floor(number / 12)).padStart(4, "0")}-${String(number % 12 + 1).padStart(2, "0")}`;
      if (!(key < month.key)) {
        break;
      }
      all.push({ key, units: 0, slices: [] });
    }
    all.push(month);
  }
  return all;
}

// Trend is a chart of the cost by day or by month, with a colour for each model.
class Trend {
  // Bars have between these many pixels each. Where they do not fit, the chart scrolls.
  static narrowest = 7;
  static widest = 72;
  // A date needs this many pixels, and may stick out of the row of bars by the margin.
  static tickWidth = 34;
  static margin = 12;

  constructor(bill, navigation, key, title, lead) {
    Object.assign(this, { bill, navigation, key });
    this.scale = element("div", { class: "scale", "aria-hidden": "true" });
    this.scroller = element("div", { class: "scroller", role: "group", "aria-label": `${title}. The arrow keys move, and Enter chooses.` });
    this.chart = element("div", { class: "trend" }, this.scale, this.scroller);
    this.readout = new Readout();
    this.node = section(`${key}s`, title, lead);
    this.hint = element("small", {}, `Scroll the chart sideways for other ${key}s.`);
    this.node.append(this.chart, this.hint, this.readout.node);
  }

  draw(view) {
    const { bill, key } = this;
    const groups = bill.groupBy(key, { ...view, day: undefined, [key]: undefined }).filter(group => group.units > 0);
    groups.sort((a, b) => a.key < b.key ? -1 : 1);
    this.chart.hidden = groups.length === 0;
    this.hint.hidden = true;
    if (groups.length === 0) {
      this.scroller.replaceChildren();
      this.readout.show("No cost in view", "", "");
      return;
    }
    const periods = key === "month" ? withIdleMonths(groups) : groups;
    const top = this.drawScale(largest(periods, period => bill.costOf(period)));
    const room = this.scroller.clientWidth - 2 * Trend.margin;
    const slot = Math.min(Math.max(room / periods.length, Trend.narrowest), Trend.widest);
    this.hint.hidden = Trend.narrowest * periods.length <= room;
    const bars = periods.map(period => this.bar(period, top, period.key === view[key]));
    this.addTicks(bars, periods, slot);
    this.addStarts(bars, periods);

    const chosen = periods.findIndex(period => period.key === view[key]);
    let at = chosen >= 0 ? chosen : indexOfLargest(periods, period => period.units);
    const select = index => {
      bars[at].tabIndex = -1;
      at = index;
      bars[at].tabIndex = 0;
      this.describe(periods[at]);
    };
    bars.forEach((bar, i) => fill(bar, { focus: () => select(i), pointermove: () => this.describe(periods[i]) }, []));
    const row = element("div", {
      class: chosen >= 0 ? "bars has-chosen" : "bars",
      keydown: stepKeys(() => at, bars.length, index => bars[index].focus()),
      pointerleave: () => select(at),
    }, bars);
    row.style.minWidth = `${Trend.narrowest * bars.length}px`;
    row.style.marginInline = `${Trend.margin}px`;
    row.style.setProperty("--widest", `${Trend.widest}px`);
    const scrolled = this.scroller.scrollLeft;
    const isSameRow = bars.length === this.scroller.firstChild?.children.length;
    this.scroller.replaceChildren(row);
    this.scroller.scrollLeft = isSameRow ? scrolled : (chosen >= 0 ? slot * chosen - room / 2 : row.scrollWidth);
    select(at);
  }

  // drawScale labels the lines behind the bars, and returns the amount at the top one.
  drawScale(highest) {
    const step = roundStep(highest);
    const steps = Math.ceil(highest / step);
    this.scale.replaceChildren(...Array.from({ length: steps + 1 }, (_, i) => element("small", {}, axisAmount(step * (steps - i)))));
    this.chart.style.setProperty("--steps", steps);
    return step * steps;
  }

  // modelsOf returns a period's cost by model, in the order of the whole bill.
  modelsOf(period) {
    const rankOf = group => this.bill.models.indexOf(group.key);
    return groupSlices(period.slices, "model").filter(group => group.units > 0).sort((a, b) => rankOf(a) - rankOf(b));
  }

  bar(period, top, isOn) {
    const { bill, key } = this;
    const stack = element("i", { class: "stack" });
    if (period.units > 0) {
      let below = 0;
      const stops = this.modelsOf(period).map(model => {
        const from = below;
        below += 100 * model.units / period.units;
        return `${modelColour(bill.models.indexOf(model.key))} ${from.toFixed(2)}% ${below.toFixed(2)}%`;
      });
      stack.style.background = `linear-gradient(to top, ${stops.join(", ")})`;
      stack.style.height = `max(2px, ${100 * bill.costOf(period) / top}%)`;
    }
    const click = () => period.units > 0 && this.navigation.toggle(key, period.key, { day: undefined });
    const name = `${period.key}, ${bill.costText(period)}`;
    return toggle({ class: "bar", tabindex: -1, key: period.key, isOn, "aria-label": name, click }, stack);
  }

  // addTicks dates the latest bar, and as many others as there is room for. A day always has its
  // month. The year is on the first date of each year, and on the latest.
  addTicks(bars, periods, slot) {
    const every = Math.ceil(Trend.tickWidth / slot);
    const latest = periods.findLastIndex(period => period.key !== noDate);
    let lastYear;
    periods.forEach(({ key }, i) => {
      if ((latest - i) % every !== 0) {
        return;
      }
      const [year, month, day] = key.split("-");
      const lines = key === noDate ? ["no", "date"] : [Number(day), monthNames[month - 1], (year !== lastYear || i === latest) && year];
      bars[i].append(element("small", { class: "tick" }, lines.filter(Boolean).join("\n")));
      lastYear = year;
    });
  }

  // addStarts draws a line where each month, or each year, starts.
  addStarts(bars, periods) {
    const longerPeriod = ({ key }) => key.slice(0, this.key === "day" ? 7 : 4);
    bars.forEach((bar, i) => bar.classList.toggle("starts", i > 0 && longerPeriod(periods[i]) !== longerPeriod(periods[i - 1])));
  }

  describe(period) {
    const sessions = new Set(period.slices.filter(slice => slice.units > 0).map(slice => slice.session)).size;
    const models = this.modelsOf(period).sort((a, b) => b.units - a.units).map(model => `${model.key} ${this.bill.costText(model)}`);
    const named = models.length > 4 ? [...models.slice(0, 3), plural(models.length - 3, "more model")] : models;
    this.readout.show(period.key === noDate ? "No date" : period.key, this.bill.costText(period, price), joined(plural(sessions, "session"), ...named));
  }
}
