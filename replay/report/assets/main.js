
// keepingPlace draws the page anew. What has the focus keeps it, and stays where it is on the screen.
function keepingPlace(draw) {
  const focused = document.activeElement;
  const card = focused.closest("section, #filters");
  const top = focused.getBoundingClientRect().top;
  draw();
  if (!card) {
    return;
  }
  const same = focused.isConnected && !focused.hidden ? focused : [...card.querySelectorAll("[data-key]")].find(node => node.dataset.key === focused.dataset.key);
  if (same && card.id !== "filters" && top >= 0 && top < innerHeight) {
    scrollBy(0, same.getBoundingClientRect().top - top);
  }
  if (!card.contains(document.activeElement) || focused.hidden) {
    card.tabIndex = -1;
    (same ?? card).focus({ preventScroll: true });
  }
}

// explore draws the bill. A list or a chart that would have only one entry is left out.
function explore(root) {
  const bill = new Bill(figures.bill);
  const parts = [];
  const add = part => {
    parts.push(part);
    return part.node;
  };
  const draw = view => keepingPlace(() => parts.forEach(part => part.draw(view)));
  const navigation = new Navigation(filtersOf(bill), view => {
    bill.update(view);
    draw(view);
  });
  const row = (side, main) => element("div", { class: "row" }, side.some(Boolean) && element("div", { class: "side" }, side), main);

  const hasItems = bill.items.length > 0;
  const people = bill.valuesOf("person").length > 1 && add(peopleList(bill, navigation));
  const projects = bill.projects.length > 1 && add(projectList(bill, navigation));
  const hasMonths = figures.total > 0 && bill.valuesOf("month").length > 1;
  const months = hasMonths && add(new Trend(bill, navigation, "month", "By month", figures.bill.storeOnly));
  const hasDays = figures.total > 0 && (bill.valuesOf("day").length > 1 || bill.models.length > 1);
  const days = hasDays && add(new Trend(bill, navigation, "day", "By day", "Choose a day to see its sessions. Days without a cost are left out."));
  const agents = bill.valuesOf("agent").length > 1 && add(agentList(bill, navigation));
  const hasLists = people || projects;
  fill(root, {}, [
    hasItems && add(new FilterBar(bill, navigation)),
    hasItems && fill(add(new FlameGraph(bill, navigation)), {}, [agents]),
    row(hasLists ? [people, projects] : [months], add(new ItemList(bill, navigation))),
    days && row(hasLists ? [months] : [], fill(days, {}, [add(modelLegend(bill, navigation))])),
    bill.sessions.length > 0 && add(new SessionList(bill, navigation)),
  ]);
  navigation.read();

  let width = root.clientWidth;
  new ResizeObserver(() => {
    if (width !== root.clientWidth) {
      width = root.clientWidth;
      requestAnimationFrame(() => draw(navigation.view));
    }
  }).observe(document.querySelector("header"));
  // In a search that has words, Escape takes those out first.
  const onEscape = onKeys({ Escape: () => document.activeElement.matches("input") && navigation.view.search ? navigation.go({ search: "" }) : navigation.zoomOut() });
  document.addEventListener("keydown", onEscape);
}

// addAdviceButtons leads to the advice from the top of the page, and lets its lines be copied.
function addAdviceButtons() {
  for (const card of document.querySelectorAll("#advice section")) {
    const click = () => {
      card.scrollIntoView();
      card.focus({ preventScroll: true });
    };
    document.querySelector("nav").append(element("button", { class: "pill", click }, `${card.querySelector("h2").textContent} ↓`));
  }
  for (const lines of document.querySelectorAll("#advice pre")) {
    const click = async () => {
      try {
        await navigator.clipboard.writeText(lines.textContent);
        button.textContent = "Copied";
      } catch {
        getSelection().selectAllChildren(lines);
        button.textContent = "Selected";
      }
    };
    const button = element("button", { class: "pill", "aria-live": "polite", click, blur: () => { button.textContent = "Copy"; } }, "Copy");
    lines.after(button);
  }
}

if (figures.bill) {
  explore(document.getElementById("explorer"));
} else {
  document.getElementById("explorer").append(plainTable(figures.table));
}
addAdviceButtons();
