// Whatever came from a run is only ever set as text.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);

// In the order of `Verdict`. The rank says which to show first.
const VERDICTS = [
  ["ok", "#4ac26b", 6, ""], [data.check ? "would change" : "changed", "#e3a008", 3, "~"], ["skipped", "#afb8c1", 7, ""],
  ["unknown", "#54aeff", 4, "?"], ["excused", "#c297ff", 5, "!"], ["failed", "#e5484d", 0, "×"],
  ["unreachable", "#a40e26", 1, "×"], ["unfinished", "#6e7781", 2, "…"],
].map(([name, colour, rank, sign]) => ({ name, colour, rank, sign }));
const [CELL, LEFT, TOP, MORE] = [17, 170, 130, 50];

const byId = id => document.getElementById(id);
const cells = data.cells.map(([host, task, verdict, start, length, details, diff]) => (
  { host, task, verdict: VERDICTS[verdict], start, length, details, diff }));
const end = cells.reduce((last, cell) => Math.max(last, cell.start + cell.length), 1);
const wanted = new Set();
let [shown, rows, columns, at] = [[], [], [], new Map()];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
const faint = text => element("span", { className: "faint" }, text);
const dot = verdict => element("span", { className: "dot", style: `background: ${verdict.colour}` });
const seconds = milliseconds => `${(milliseconds / 1000).toFixed(milliseconds < 10000 ? 2 : 0)} s`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const worst = group => group.reduce((a, b) => (b.verdict.rank < a.verdict.rank ? b : a)).verdict;

function grouped(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(item);
  }
  return groups;
}

function showHeader() {
  const distinct = pick => [...new Set(data.runs.flatMap(pick))].filter(Boolean);
  document.title = byId("title").textContent = `${distinct(run => run.title).join(", ")}: ${distinct(run => run.outcome).join(", ")}`;
  byId("facts").textContent = [
    counted(data.hosts.length, "host"), counted(data.tasks.length, "task"), data.runs.length > 1 && counted(data.runs.length, "run"),
    ...distinct(run => run.target).map(target => `target ${target}`),
    cells.length && `${seconds(end)} from ${new Date(data.started * 1000).toISOString().slice(0, 19).replace("T", " ")} UTC`,
  ].filter(Boolean).join(" · ");
  for (const [kind, noun] of [["errors", "error"], ["warnings", "warning"]]) {
    const texts = distinct(run => run[kind]);
    if (texts.length) byId("problems").append(element("details", { open: kind === "errors" },
      element("summary", {}, counted(texts.length, noun)), element("pre", {}, texts.join("\n\n"))));
  }
  for (const [verdict, group] of [...grouped(cells, cell => cell.verdict)].sort(([a], [b]) => a.rank - b.rank)) {
    const button = element("button", { ariaPressed: "false" }, dot(verdict), `${group.length.toLocaleString("en")} ${verdict.name}`);
    button.onclick = () => {
      button.ariaPressed = String(!wanted.delete(verdict) && Boolean(wanted.add(verdict)));
      filter();
    };
    byId("verdicts").append(button);
  }
}

function filter() {
  const matching = (id, names) => names.map(name => name.toLowerCase().includes(byId(id).value.toLowerCase()));
  const [hosts, tasks] = [matching("host", data.hosts), matching("task", data.tasks.map(task => task.name))];
  shown = cells.filter(cell => hosts[cell.host] && tasks[cell.task] && (!wanted.size || wanted.has(cell.verdict)));
  const names = new Intl.Collator("en", { numeric: true });
  rows = [...grouped(shown, cell => cell.host)].map(([host, group]) => [host, Math.min(worst(group).rank, 4)])
    .sort((a, b) => a[1] - b[1] || names.compare(data.hosts[a[0]], data.hosts[b[0]])).map(([host]) => host);
  const byTask = [...grouped(shown, cell => cell.task)].sort((a, b) => a[0] - b[0]);
  columns = byTask.map(([task]) => task);
  at = new Map(shown.map(cell => [cell.host * data.tasks.length + cell.task, cell]));
  byId("size").textContent = `${rows.length} × ${columns.length}`;
  Object.assign(byId("extent").style, { width: `${LEFT + columns.length * CELL + TOP}px`, height: `${TOP + rows.length * CELL + 8}px` });
  drawGrid();
  showTimeline(byTask);
  showResults(shown.filter(cell => wanted.size || cell.verdict.rank < 6 || cell.details), "");
}

// Only what is in view is drawn, so the size of the fleet does not matter.
function drawGrid() {
  const [grid, canvas, scale] = [byId("grid"), byId("canvas"), devicePixelRatio];
  const [width, height] = [Math.min(grid.clientWidth, byId("extent").offsetWidth), grid.clientHeight];
  Object.assign(canvas, { width: width * scale, height: height * scale });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const pen = canvas.getContext("2d");
  const write = (text, x, y, colour, align) => Object.assign(pen, { fillStyle: colour, textAlign: align }).fillText(text, x, y);
  const cut = (text, longest) => (text.length > longest ? `${text.slice(0, longest - 1)}…` : text);
  const ink = getComputedStyle(document.body).color;
  pen.scale(scale, scale);
  Object.assign(pen, { font: "11px system-ui, sans-serif", textBaseline: "middle" });
  const [firstRow, firstColumn] = firstInView();
  const inView = columns.slice(firstColumn, firstColumn + Math.ceil(width / CELL));
  inView.forEach((task, column) => {
    pen.save();
    pen.translate(LEFT + (column + 0.5) * CELL, TOP - 6);
    pen.rotate(-Math.PI / 3.6);
    write(cut(data.tasks[task].name.replace(/^.* : /, ""), 26), 0, 0, ink, "left");
    pen.restore();
  });
  rows.slice(firstRow, firstRow + Math.ceil(height / CELL)).forEach((host, row) => {
    const y = TOP + row * CELL;
    write(cut(data.hosts[host], 26), LEFT - 8, y + CELL / 2, ink, "right");
    inView.forEach((task, column) => {
      const [cell, x] = [at.get(host * data.tasks.length + task), LEFT + column * CELL];
      if (!cell) return;
      Object.assign(pen, { fillStyle: cell.verdict.colour }).fillRect(x + 1, y + 1, CELL - 2, CELL - 2);
      write(cell.verdict.sign, x + CELL / 2, y + CELL / 2 + 0.5, "#fff", "center");
    });
  });
}

const firstInView = () => [byId("grid").scrollTop, byId("grid").scrollLeft].map(offset => Math.round(offset / CELL));

// The cell under the pointer, or the whole row or column over a name.
function pointed(event) {
  const [firstRow, firstColumn] = firstInView();
  const host = event.offsetY < TOP ? null : rows[firstRow + Math.floor((event.offsetY - TOP) / CELL)];
  const task = event.offsetX < LEFT ? null : columns[firstColumn + Math.floor((event.offsetX - LEFT) / CELL)];
  const words = [data.hosts[host], data.tasks[task]?.name].filter(Boolean).join(" · ");
  return [cell => (host === null || cell.host === host) && (task === null || cell.task === task), words];
}

function showTimeline(byTask) {
  byId("timeline").replaceChildren();
  for (const [task, group] of byTask) {
    const [start, stop] = group.reduce(([a, b], cell) => [Math.min(a, cell.start), Math.max(b, cell.start + cell.length)], [end, 0]);
    const style = `margin-left: ${Math.min(99.5, start / end * 100)}%; width: ${(stop - start) / end * 100}%; background: ${worst(group).colour}`;
    const { name } = data.tasks[task];
    byId("timeline").append(element("div", { onclick: () => showResults(group, name) }, element("span", { title: name }, name),
      element("span", {}, element("i", { className: "bar", style })), faint(seconds(stop - start))));
  }
}

function diffOf(text) {
  const kind = line => ({ "+": "added", "-": "removed", "@": "faint" })[line[0]] ?? "";
  return element("pre", {}, ...text.trimEnd().split("\n").map(line => element("span", { className: kind(line) }, `${line}\n`)));
}

// One entry for all the hosts on which a task came out the same.
function showResults(chosen, words) {
  const groups = [...grouped(chosen, cell => [cell.task, cell.verdict.rank, cell.details, cell.diff].join()).values()];
  groups.sort(([a], [b]) => a.verdict.rank - b.verdict.rank || a.task - b.task);
  const entry = (group, index) => {
    const [{ verdict, details, diff }, task] = [group[0], data.tasks[group[0].task]];
    const hosts = group.length > 3 ? counted(group.length, "host") : group.map(cell => data.hosts[cell.host]).join(", ");
    return element("details", { open: index < 4 }, element("summary", {}, dot(verdict), `${task.name} `, faint(`${verdict.name}: ${hosts}`)),
      faint([task.play, task.place].filter(Boolean).join(" · ")),
      ...(details ? [element("pre", {}, data.texts[details].trimEnd())] : []), ...(diff ? [diffOf(data.texts[diff])] : []),
      ...(group.length > 3 ? [element("pre", { className: "faint", style: "max-height: 66px" }, group.map(cell => data.hosts[cell.host]).join(", "))] : []));
  };
  const addFrom = first => {
    byId("results").append(...groups.slice(first, first + MORE).map((group, index) => entry(group, first + index)));
    const left = groups.length - first - MORE;
    const onclick = event => { event.target.remove(); addFrom(first + MORE); };
    if (left > 0) byId("results").append(element("button", { onclick }, `${left} more`));
  };
  byId("chosen").textContent = words;
  byId("results").replaceChildren(...(groups.length ? [] : [faint("Nothing changed or failed here.")]));
  addFrom(0);
}

byId("host").oninput = byId("task").oninput = filter;
byId("grid").onscroll = window.onresize = drawGrid;
byId("canvas").onmousemove = event => { byId("pointed").textContent = pointed(event)[1]; };
byId("canvas").onclick = event => {
  const [isChosen, words] = pointed(event);
  showResults(shown.filter(isChosen), words);
};
showHeader();
filter();
