"use strict";
// The views of loop nests. This and page.js make up one script.

const place = (file, line) => (file ? `${baseName(file)}:${line}` : "");
const headings = (...cells) => html("tr", {}, ...cells.map((cell) => html("th", {}, cell)));
const cellsOf = (...cells) => html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
const code = (text, kind = "") => html("code", { class: kind }, text);
const withoutFolders = (text) => text.replace(/ at \S*[\\/](?=[^\s\\/]+:\d)/g, " at ");
const gainText = (gain) => "scheduled" + (gain ? `, expected ${gain.toFixed(1)} times as fast` : "");

const nestFilters = { all: () => true, scheduled: (n) => n.isScheduled, "not scheduled": (n) => !n.isScheduled };

// nestList has a row for each nest of the module, the deepest first.
function nestList() {
  const nests = functions.filter(isShown).flatMap((f) => f.nests.map((nest, index) => ({ ...nest, f, index })));
  if (nests.length === 0) return dim("None.");
  nests.sort((a, b) => b.depth - a.depth || (b.gain ?? 0) - (a.gain ?? 0));
  const row = (n) => cellsOf(
    html("a", { class: "name", href: `#${n.f.index}/${n.index}`, title: n.f.name }, n.f.name), dim(place(n.file, n.line)), number(n.depth),
    n.isScheduled ? html("span", { class: "Passed" }, gainText(n.gain)) : n.reason ? withoutFolders(n.reason) : dim("not scheduled"));
  const choice = html("select", { "aria-label": "Nests to show" }, ...Object.keys(nestFilters).map((name) => html("option", {}, name)));
  const list = html("div", {});
  choice.oninput = () => {
    const rows = html("table", { class: "verdicts" }, headings("function", "source", "depth", "what happened"));
    list.replaceChildren(rows);
    paged(nests.filter(nestFilters[choice.value]), 30, rows, row, list);
  };
  choice.oninput();
  const scheduled = nests.filter(nestFilters.scheduled).length;
  return html("div", {}, html("p", { class: "dim" }, choice, ` ${number(scheduled)} of ${number(nests.length)} scheduled`), list);
}

function sourceView(source) {
  if (!source.lines) return html("p", { class: "dim" }, source.file ? `${source.file} was not at hand.` : "Compile with -g to see the source.");
  const width = String(source.first + source.lines.length).length;
  const lines = source.lines.flatMap((line, i) => [dim(String(source.first + i).padStart(width) + "  "), line + "\n"]);
  return html("pre", {}, ...lines, source.more && dim(`… and ${count(source.more, "more line")}`));
}

function loopsView(loops) {
  const row = (l) => cellsOf(code("\u00a0".repeat(2 * l.depth - 2) + l.name), dim(l.line ?? ""), code(l.trips));
  return html("table", {}, headings("loop", "line", "trips"), ...loops.map(row));
}

// stridesView marks an access that leaps through memory in the innermost loop around it.
function stridesView(nest) {
  if (nest.accesses.length === 0) return dim("None.");
  const isInnermost = (i) => !(nest.loops[i + 1]?.depth > nest.loops[i].depth);
  const isFar = (stride, i) => isInnermost(i) && !["", "0", "1", "-1"].includes(stride);
  const row = (a) => cellsOf(dim(a.isStore ? "store" : "load"), code(a.text), dim(a.line ?? ""),
    ...a.strides.map((stride, i) => code(stride, isFar(stride, i) ? "far" : "")));
  return html("table", { class: "strides" }, headings("", "access", "line", ...nest.loops.map((l) => code(l.name))), ...nest.accesses.map(row));
}

function dependencesView(nest) {
  if (!nest.before) return dim("Not known: this nest was not raised to a tree.");
  if (nest.dependences.length === 0) return dim("No loop carries one.");
  const row = (d) => cellsOf(code(d.carriedBy), withoutFolders(d.from), withoutFolders(d.to),
    html("span", {}, code(d.distance), d.isVague && dim(" could not be ruled out")));
  return html("div", { class: "scrolls" }, html("table", {}, headings("carried by", "from", "to", "distance in trips"), ...nest.dependences.map(row)));
}

function nestCard(nest, index) {
  const part = (title, ...views) => html("div", {}, html("h3", {}, title), ...views);
  const isObstacle = (r) => r.kind === "Missed" || r.kind === "Failure";
  const obstacles = nest.remarks.filter(isObstacle), others = nest.remarks.filter((r) => !isObstacle(r));
  return html("section", { class: "card", id: "nest" + index },
    html("h2", {}, nest.source.file ? "Nest at " + place(nest.source.file, nest.source.first) : "Nest " + nest.loops[0].name,
      nest.after ? html("span", { class: "Passed" }, gainText(nest.gain)) : dim("not scheduled")),
    sourceView(nest.source),
    obstacles.length > 0 && part("Obstacles", remarksView(obstacles)),
    html("div", { class: "pair" }, part("Loops", loopsView(nest.loops)), part("Cells that each access moves with a trip", stridesView(nest))),
    part("Dependences", dependencesView(nest)),
    nest.isCut && html("p", { class: "dim" }, "These lists are cut short."),
    nest.before && html("div", { class: "pair" },
      part(nest.after ? "Before" : "As a tree", html("pre", {}, nest.before)), nest.after && part("After", html("pre", {}, nest.after))),
    nest.steps && part("Steps", html("pre", {}, nest.steps.join("\n"))),
    nest.assumed && part(nest.after ? "Checked at run time; else the old nest runs" : "Assumed", html("p", {}, code(nest.assumed))),
    others.length > 0 && part("Remarks", remarksView(others)));
}
