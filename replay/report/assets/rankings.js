
// projectList ranks the projects, whatever the zoom is. Choosing one zooms in on it.
function projectList(bill, navigation) {
  const name = project => {
    const isOn = navigation.view.zoom?.project === project;
    const click = () => navigation.go({ zoom: isOn ? undefined : project });
    return toggle({ key: digest(project.name), title: project.name, isOn, click }, breakable(project.label));
  };
  const amounts = figures.total > 0 ? costColumns(bill).slice(0, 1) : [{ ...countColumn("Tokens", project => project.tokens), sorts: true }];
  const columns = [{ heading: "Project", of: project => project.label }, ...amounts];
  const firstRows = bill.valuesOf("person").length > 1 ? 6 : 12;
  const table = new Table(navigation, { id: "projects", title: "Projects", noun: "project", columns, name, firstRows });
  return { node: table.node, draw: () => table.show(bill.projects.filter(project => project.isShown || project.isPartial)) };
}

// peopleList ranks the inputs of a team's exports.
function peopleList(bill, navigation) {
  const name = ({ key }) => toggle({ key, isOn: navigation.view.person === key, click: () => navigation.toggle("person", key) }, breakable(key));
  const sessionsOf = people => new Set(people.flatMap(person => person.slices.map(slice => slice.session))).size;
  const columns = [
    { heading: "Person", of: person => person.key },
    { heading: "Sessions", of: person => sessionsOf([person]), text: people => count(sessionsOf(people)), sorts: figures.total === 0 },
    ...costColumns(bill).slice(0, 1),
  ];
  const table = new Table(navigation, { id: "people", title: "People", noun: "person", columns, name, firstRows: 12 });
  return { node: table.node, draw: view => table.show(bill.groupBy("person", { ...view, person: undefined })) };
}

// pillList ranks the models or the agents, each behind its mark. Choosing one leaves only its cost.
function pillList(bill, navigation, field, { mark, isListed }) {
  const node = element("div", { id: `${field}s`, class: "legend", role: "group", "aria-label": `Show only one ${field}` });
  const button = group => {
    const { key } = group;
    const attributes = { class: "pill", key, title: key, isOn: navigation.view[field] === key, click: () => navigation.toggle(field, key) };
    return toggle(attributes, mark(key), `${key} `, element("span", { class: "soft" }, bill.costText(group)));
  };
  const draw = view => {
    const groups = bill.groupBy(field, { ...view, [field]: undefined }).filter(isListed);
    node.replaceChildren(...groups.sort((a, b) => b.units - a.units).map(button));
  };
  return { node, draw };
}

// modelLegend says which colour each model has in the charts.
function modelLegend(bill, navigation) {
  const mark = model => {
    const node = element("i", { class: "dot" });
    node.style.background = modelColour(bill.models.indexOf(model));
    return node;
  };
  return pillList(bill, navigation, "model", { mark, isListed: group => group.units > 0 });
}

function agentList(bill, navigation) {
  return pillList(bill, navigation, "agent", { mark: () => "Agent: ", isListed: () => true });
}
