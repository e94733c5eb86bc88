
// The page has a section for each part of the figures that is there.
function drawPage() {
  const flame = figures.frames && new FlameGraph(figures.frames, () => table.update());
  const table = new Table(figures.table, flame);
  fill(document.querySelector("main"), {}, [
    flame?.node,
    table.node,
    figures.days && daysSection(figures.days),
    figures.sessions && sessionsSection(figures.sessions),
  ]);
  flame?.start();
  table.update();
}

drawPage();
