
// The most expensive models have these hues. Any others are grey.
const modelHues = [212, 22, 150, 275, 46, 182, 335, 95];

// longestCalendar is the most days that the chart shows with the idle days between them.
const longestCalendar = 400;

// groupCosts returns, for each value of a key, its costs and their sum.
function groupCosts(costs, key) {
  const groups = new Map();
  for (const entry of costs) {
    const group = groups.get(entry[key]) ?? { name: entry[key], cost: 0, parts: [] };
    group.cost += entry.cost;
    group.parts.push(entry);
    groups.set(group.name, group);
  }
  return [...groups.values()];
}

// placeDays returns each day's slot. Requests without a date come last, after a gap.
function placeDays(days) {
  const dayLength = 24 * 60 * 60 * 1000;
  const slots = days.map(day => (Date.parse(day.name) - Date.parse(days[0].name)) / dayLength);
  const last = largest(slots, slot => slot || 0);
  if (last > longestCalendar || Number.isNaN(slots[0])) {
    return { slots: days.map((_, i) => i), lead: "Days without a cost are left out." };
  }
  return { slots: slots.map(slot => Number.isNaN(slot) ? last + 2 : slot), lead: "" };
}

function daysSection(costs) {
  const models = groupCosts(costs, "model").sort((a, b) => b.cost - a.cost);
  const ranks = new Map(models.map((model, i) => [model.name, i]));
  const days = groupCosts(costs, "day");
  const { slots, lead } = placeDays(days);
  const highest = largest(days, day => day.cost);

  const shapes = days.flatMap((day, i) => {
    let y = 100;
    day.parts.sort((a, b) => ranks.get(a.model) - ranks.get(b.model));
    return day.parts.map(part => {
      const height = 100 * part.cost / highest;
      y -= height;
      return tint(shape("rect", { x: slots[i] + 0.08, y, width: 0.84, height }), modelHues[ranks.get(part.model)]);
    });
  });
  const chart = barChart({
    label: "Cost by day",
    slots: slots.at(-1) + 1,
    shapes,
    top: money(highest),
    from: days[0].name,
    to: days.at(-1).name,
    stops: slots,
    first: indexOfLargest(days, day => day.cost),
    describe: i => [days[i].name, price(days[i].cost), joined(...days[i].parts.map(part => `${part.model} ${money(part.cost)}`))],
  });
  const legend = models.map((model, i) =>
    element("span", {}, dot(modelHues[i]), `${model.name} `, element("span", { class: "soft" }, money(model.cost))));
  const node = section("days", "Cost by day and model", lead);
  node.append(chart, element("div", { class: "legend" }, legend));
  return node;
}
