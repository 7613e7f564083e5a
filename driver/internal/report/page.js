// Text from the module only ever becomes a text node.

const data = JSON.parse(document.getElementById("data").textContent);
const functions = data.functions.map((f, index) => ({ ...f, index, name: f.name || "(unnamed)", nests: f.nests ?? [] }));
const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter((child) => child !== undefined && child !== false && child !== ""));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const dim = (text) => html("span", { class: "dim" }, text);

const number = (n) => n.toLocaleString("en");
const count = (n, noun, plural = noun + "s") => `${number(n)} ${n === 1 ? noun : plural}`;
const change = ([before, after], noun) => (before === after ? count(after, noun) : `${number(before)} → ${count(after, noun)}`);

// paged shows a long list a page at a time: rows go into holder, and a button after anchor.
function paged(items, size, holder, makeRow, anchor) {
  const more = html("button", { class: "more" });
  let shown = 0;
  more.onclick = () => {
    holder.append(...items.slice(shown, (shown += size)).map(makeRow));
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    if (shown >= items.length) more.remove();
  };
  anchor.append(more);
  more.onclick();
  return anchor;
}

// The list of functions.

const filters = {
  "with loops": (f) => f.nests.length + f.loops[0] + f.loops[1] > 0,
  changed: (f) => f.passes.length > 0 && f.status !== "restored",
  all: () => true,
  "with remarks": (f) => f.remarks > 0,
};
const passes = new Map();
for (const f of functions) for (const pass of f.passes) passes.set(pass, (passes.get(pass) ?? 0) + 1);
for (const pass of passes.keys()) filters["changed by " + pass] = (f) => f.passes.includes(pass);

const growth = (f) => f.instrs[1] - f.instrs[0];
const orders = {
  module: () => 0,
  growth: (a, b) => growth(b) - growth(a),
  size: (a, b) => b.instrs[1] - a.instrs[1],
  loops: (a, b) => b.loops[0] - a.loops[0],
  name: (a, b) => (a.name < b.name ? -1 : +(a.name > b.name)),
};

function sizes(f) {
  return change(f.instrs, "instruction") + (f.loops[0] + f.loops[1] ? ", " + change(f.loops, "loop") : "");
}
const status = (f) => f.status && html("span", { class: f.status }, " · " + f.status);

const isShown = (f) => f.status !== "deleted" || byId("deleted").checked;
const shorten = (name) => (name.length > 70 ? name.slice(0, 70) + "…" : name);
const baseName = (path) => path?.split(/[\\/]/).pop();

function showList() {
  const query = byId("search").value.trim().toLowerCase();
  const chosen = functions
    .filter((f) => isShown(f) && filters[byId("show").value](f) && `${f.name} ${f.symbol ?? ""}`.toLowerCase().includes(query))
    .sort(orders[byId("order").value]);
  byId("count").textContent = `${number(chosen.length)} of ${count(functions.length, "function")}`;
  const rows = html("div", {});
  const row = (f) => html("a", { href: "#" + f.index, title: f.name },
    html("span", { class: "name" }, f.name), html("span", { class: "dim" }, sizes(f), status(f)));
  byId("list").replaceChildren(rows);
  paged(chosen, 200, rows, row, byId("list"));
  markCurrent();
}

function markCurrent() {
  for (const link of byId("list").querySelectorAll("a")) {
    link.ariaCurrent = link.hash === location.hash.split("/")[0] ? "page" : null;
  }
}

// The overview.

function table(headings, rows) {
  const cells = (tag, row) => html("tr", {}, ...row.map((cell, i) => html(tag, { class: i ? "number" : "" }, cell)));
  return html("table", {}, cells("th", headings), ...rows.map((row) => cells("td", row)));
}

function overview() {
  const total = (field, side) => number(functions.reduce((sum, f) => sum + f[field][side], 0));
  const without = (state) => number(functions.filter((f) => f.status !== state).length);
  const passLink = (pass) => {
    const link = html("a", { href: "#" }, pass);
    link.onclick = () => { byId("show").value = "changed by " + pass; showList(); };
    return link;
  };
  const grown = functions.filter((f) => growth(f) > 0).sort(orders.growth).slice(0, 10);
  return [
    html("h1", {}, data.module),
    html("p", {}, dim("Pipeline "), html("code", {}, data.pipeline || "(empty)")),
    data.failure && html("pre", { class: "failure" }, data.failure),
    html("h2", {}, "Loop nests"),
    nestList(),
    html("h2", {}, "Totals"),
    table(["", "before", "after"], [
      ["Functions", without("new"), without("deleted")],
      ["Loops", total("loops", 0), total("loops", 1)],
      ["Instructions", total("instrs", 0), total("instrs", 1)],
    ]),
    html("h2", {}, "Passes that changed something"),
    passes.size ? table(["pass", "functions"], [...passes].map(([pass, n]) => [passLink(pass), number(n)])) : dim("None."),
    grown.length > 0 && html("h2", {}, "Largest growth"),
    grown.length > 0 && table(["function", "before", "after"], grown.map((f) =>
      [html("a", { class: "name", href: "#" + f.index }, shorten(f.name)), ...f.instrs.map(number)])),
  ];
}

// One function.

const unpacked = new Map();
async function detailsOf(index) {
  const chunk = Math.floor(index / data.chunkSize);
  if (!unpacked.has(chunk)) {
    const bytes = Uint8Array.from(atob(data.chunks[chunk]), (c) => c.charCodeAt(0));
    unpacked.set(chunk, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json());
  }
  return (await unpacked.get(chunk))[index % data.chunkSize];
}

// nestPicture draws each loop as a box inside its parent's, with its back edge on the left.
function nestPicture(shape) {
  const limit = 500, indent = 24, label = 38, gap = 7;
  const loops = (shape.loops ?? []).slice(0, limit);
  const width = 340 + (indent + gap) * Math.max(1, ...loops.map((l) => l.depth));
  const frame = svg("rect", { class: "function", x: 0.5, y: 0.5, width: width - 1, rx: 5 });
  const picture = svg("svg", { width, role: "img", "aria-label": count(loops.length, "loop") }, frame,
    svg("text", { class: "dim", x: 10, y: 19 },
      `${count(shape.blocks, "block")}, ${count(shape.instrs, "instruction")}, ${count(shape.loops?.length ?? 0, "loop")}` +
      (shape.loops?.length > limit ? `; the first ${limit} are drawn` : "")));
  const open = [];
  let y = 28;
  const closeTo = (depth) => {
    while (open.length >= depth) {
      const { box, x, top } = open.pop();
      box.setAttribute("height", y - top);
      picture.append(svg("path", { d: `M${x + 17} ${y - 8}h-5q-5 0-5-5V${top + 17}q0-5 5-5h6m-4-4l4 4l-4 4` }));
      y += gap;
    }
  };
  for (const l of loops) {
    closeTo(l.depth);
    const x = 10 + indent * (l.depth - 1);
    const box = svg("rect", { x, y, width: width - x - gap * l.depth, rx: 5 }, svg("title", {}, `${l.header} ${l.position ?? ""}`));
    const header = l.header.length > 30 ? l.header.slice(0, 29) + "…" : l.header;
    const line = baseName(l.position);
    picture.append(box,
      svg("text", { x: x + indent, y: y + 16 }, header, line && svg("tspan", { dx: 8, "fill-opacity": 0.65 }, line)),
      svg("text", { class: "dim", x: x + indent, y: y + 31 }, `${count(l.blocks, "block")}, ${count(l.instrs, "instruction")}, ${count(l.exits, "exit")}`));
    open.push({ box, x, top: y });
    y += label;
  }
  closeTo(1);
  frame.setAttribute("height", y + 1);
  picture.setAttribute("height", y + 2);
  return html("div", { class: "picture" }, picture);
}

function stepView(step, isOpen) {
  const view = html("details", {}, html("summary", {}, html("b", {}, step.pass), step.unit && dim(step.unit),
    dim(change([step.before, step.after], "instruction"))));
  const classes = { "+": "added", "-": "removed", "@": "hunk" };
  const showDiff = () => {
    if (!step.diff || view.querySelector("pre")) return;
    const lines = html("div", {});
    view.append(html("pre", {}, lines));
    paged(step.diff.trimEnd().split("\n"), 1000, lines, (line) => html("span", { class: classes[line[0]] ?? "" }, line || " "), view);
  };
  view.ontoggle = showDiff;
  if ((view.open = isOpen)) showDiff();
  return view;
}

function remarksView(remarks) {
  const words = { Passed: "done", Missed: "missed", Analysis: "note", Failure: "warning" };
  const rows = html("table", { class: "remarks" });
  const row = (r) => html("tr", {}, html("td", { class: r.kind }, words[r.kind]), html("td", {}, r.pass),
    html("td", { class: "dim", title: r.position ?? "" }, baseName(r.position)),
    html("td", {}, withoutFolders(r.message), r.times > 1 && dim(` (${r.times} times)`)));
  return paged(remarks, remarks.length > 200 ? 100 : 12, rows, row, html("div", {}, rows));
}

async function functionView(f, chosen) {
  const d = await detailsOf(f.index);
  const steps = d.steps ?? [], remarks = d.remarks ?? [], list = html("div", {}), cards = html("div", {});
  const nest = (title, shape) => html("div", {}, html("h3", {}, title),
    shape.blocks ? nestPicture(shape) : dim(f.status === "broken" ? "The function is not valid IR." : "No such function."));
  return [
    html("h1", {}, f.name),
    html("p", { class: "dim" }, d.position && d.position + " · ", sizes(f), status(f)),
    f.symbol && html("p", { class: "dim name" }, f.symbol),
    f.status === "restored" && html("p", {}, "No nest of this function was scheduled, so LLVM gets it as its front end wrote it."),
    paged(d.nests ?? [], Math.max(50, chosen + 1), cards, (nest) => nestCard(nest, d.nests.indexOf(nest)), html("div", {}, cards)),
    html("h2", {}, d.nests ? "Other remarks" : "Remarks"),
    remarks.length ? remarksView(remarks) : dim("None."),
    html("h2", {}, "Loops in the IR"),
    html("div", { class: "pair" }, nest("Before", d.before), nest("After", d.after)),
    html("h2", {}, "Changes"),
    steps.length ? paged(steps, 200, list, (step) => stepView(step, steps.length <= 2), html("div", {}, list))
      : dim(f.status === "optnone" ? "None: passes skip a function that is marked optnone." : "No pass changed this function."),
  ];
}

async function showMain() {
  const hash = location.hash, [index, nest] = hash.slice(1).split("/"), f = functions[index];
  const parts = f?.name ? await functionView(f, Number(nest) || 0) : overview();
  if (hash !== location.hash) return;
  byId("main").replaceChildren(...parts.filter(Boolean));
  byId("main").scrollTop = 0;
  if (nest > 0) byId("nest" + nest)?.scrollIntoView();
  markCurrent();
}

document.title = "opt report: " + data.module;
byId("show").append(...Object.keys(filters).map((name) => html("option", { value: name }, name)));
byId("show").value = Object.keys(filters).find((name) => functions.some((f) => isShown(f) && filters[name](f))) ?? "all";
const deleted = functions.filter((f) => f.status === "deleted").length;
byId("deleted").after(` Show ${count(deleted, "deleted function")}`);
byId("deleted").parentNode.hidden = deleted === 0;
byId("deleted").oninput = () => { showList(); showMain(); };
for (const id of ["search", "show", "order"]) byId(id).oninput = showList;
window.onhashchange = showMain;
showList();
showMain();
