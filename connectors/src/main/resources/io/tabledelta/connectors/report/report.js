"use strict";
// Shows the rows. Users' text reaches the page only as text nodes, through element().

const PAGE_ROWS = 100;
const collator = new Intl.Collator(undefined, { numeric: true });
const count = (number) => number.toLocaleString("en-US");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Pairs up two lists' common items, and returns runs of [old text, new text]. */
function align(left, right) {
  if (left.length * right.length > 40000) return [[left.join(""), right.join("")]];
  const common = Array.from({ length: left.length + 1 }, () => new Uint16Array(right.length + 1));
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      common[i][j] =
        left[i] === right[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const runs = [["", ""]];
  for (let i = 0, j = 0; i < left.length || j < right.length; ) {
    if (left[i] === right[j]) runs.push([left[i++], right[j++]], ["", ""]);
    else if (j === right.length || (i < left.length && common[i + 1][j] >= common[i][j + 1])) runs.at(-1)[0] += left[i++];
    else runs.at(-1)[1] += right[j++];
  }
  return runs;
}

/** Old above new. Words are aligned first; in words that are mostly alike, only the rest is marked. */
function marked(older, newer) {
  const words = (text) => text.match(/[\p{L}\p{M}\p{N}]+|[^]/gu) ?? [];
  const sides = [element("del"), element("ins")];
  for (const run of align(words(older), words(newer))) {
    const [left, right] = run.map((text) => [...text]);
    const shorter = Math.min(left.length, right.length);
    let head = 0;
    let tail = 0;
    while (head < shorter && left[head] === right[head]) head++;
    while (head + tail < shorter && left.at(-1 - tail) === right.at(-1 - tail)) tail++;
    if (2 * (head + tail) < shorter) head = tail = 0;
    [left, right].forEach((letters, side) => {
      const middle = letters.slice(head, letters.length - tail).join("");
      const end = letters.slice(letters.length - tail).join("");
      sides[side].append(letters.slice(0, head).join(""), middle && element("mark", {}, middle), end);
    });
  }
  return sides;
}

const isChange = Array.isArray;
const current = (cell) => (isChange(cell) ? cell[1] : cell);
const contains = (cell, part) => (isChange(cell) ? cell.join("\n") : cell).toLowerCase().includes(part);

function sorted(rows, column, direction) {
  const keyed = rows.map((row) => ({ row, text: current(row[column]), number: Number(current(row[column])) }));
  const order = (a, b) =>
    isNaN(a.number) - isNaN(b.number) || a.number - b.number || collator.compare(a.text, b.text);
  return keyed.sort((a, b) => direction * order(a, b)).map((entry) => entry.row);
}

/** One stream's rows, with its own search, filters, order and page. */
function grid(stream, data) {
  const columns = stream.style === "rejected" ? [...data.columns, "reason"] : data.columns;
  const changed = new Set();
  for (const row of stream.rows) row.forEach((cell, column) => isChange(cell) && changed.add(column));
  // The key comes first, then the columns that have changes, so that they are in view.
  const rank = (column) => (column < data.keys ? 0 : changed.has(column) ? 1 : 2);
  const shown = [...columns.keys()].sort((a, b) => rank(a) - rank(b));
  let ordered = stream.rows;
  let found = ordered;
  let page = 0;

  const field = (label, placeholder) =>
    element("input", { type: "search", ariaLabel: label, placeholder, size: 1, oninput: filter });
  const search = Object.assign(field("Search rows", "Search rows  ( / )"), { size: 32, className: "search" });
  const filters = columns.map((name) => field(`Filter ${name}`, "Filter"));
  const changedIn = element(
    "select",
    { ariaLabel: "Changed column", hidden: changed.size === 0, onchange: filter },
    new Option("Changed in any column", ""),
    ...shown.filter((column) => changed.has(column)).map((column) => new Option(`Changed in ${columns[column]}`, column)),
  );
  const headers = columns.map((name, column) =>
    element("th", { scope: "col" }, element("button", { onclick: () => sort(column) }, name)),
  );
  const body = element("tbody");
  const status = element("span", { role: "status", className: "muted" });
  const previous = element("button", { onclick: () => show(page - 1) }, "Previous");
  const next = element("button", { className: "next", onclick: () => show(page + 1) }, "Next");
  const head = element(
    "thead",
    {},
    element("tr", {}, ...shown.map((column) => headers[column])),
    element("tr", {}, ...shown.map((column) => element("th", {}, filters[column]))),
  );
  const frame = element(
    "div",
    { className: "frame", tabIndex: 0, role: "group", ariaLabel: `${stream.name} rows` },
    element("table", {}, head, body),
  );

  function sort(column) {
    const way = { ascending: "descending", descending: null }[headers[column].ariaSort];
    headers.forEach((header) => (header.ariaSort = null));
    headers[column].ariaSort = way === undefined ? "ascending" : way;
    ordered = way === null ? stream.rows : sorted(stream.rows, column, way ? -1 : 1);
    filter();
  }

  function filter() {
    const anywhere = search.value.toLowerCase();
    const parts = filters.map((input, column) => [column, input.value.toLowerCase()]).filter(([, part]) => part);
    const column = changedIn.value;
    found = ordered.filter(
      (row) =>
        (column === "" || isChange(row[column])) &&
        parts.every(([at, part]) => contains(row[at], part)) &&
        (!anywhere || row.some((cell) => contains(cell, anywhere))),
    );
    show(0);
  }

  function cell(value, column) {
    const made = element("td", {}, ...(isChange(value) ? marked(...value) : [value]));
    made.classList.toggle("key", column < data.keys);
    made.classList.toggle("null", value === "NULL");
    made.classList.toggle("long", [value].flat().some((text) => text.length > 60));
    return made;
  }

  function show(wanted) {
    page = wanted;
    const first = page * PAGE_ROWS;
    const rows = found.slice(first, first + PAGE_ROWS);
    body.replaceChildren(...rows.map((row) => element("tr", {}, ...shown.map((at) => cell(row[at], at)))));
    frame.scrollTop = 0;
    previous.disabled = page === 0;
    next.disabled = first + rows.length >= found.length;
    const held = stream.rows.length;
    status.textContent =
      (rows.length ? `Rows ${count(first + 1)}–${count(first + rows.length)} of ${count(found.length)}` : "No rows") +
      (found.length < held ? " found." : ".") +
      (held < stream.count ? ` This report holds the first ${count(held)} of ${count(stream.count)}; --out writes them all.` : "");
  }

  show(0);
  return element(
    "div",
    { role: "tabpanel", ariaLabel: stream.name },
    element("div", { className: "tools" }, search, changedIn),
    frame,
    element("div", { className: "tools" }, status, previous, next),
  );
}

/** Turns a section's JSON into a tab for each stream. A grid is made when its tab is first chosen. */
function open(section) {
  const source = section?.querySelector("script");
  if (!source) return;
  const data = JSON.parse(source.textContent);
  const holder = element("div");
  const grids = [];
  const tabs = data.streams.map((stream, index) =>
    element(
      "button",
      { role: "tab", className: stream.style, onclick: () => choose(index) },
      `${stream.name} `,
      element("span", { className: "muted" }, count(stream.count)),
    ),
  );

  function choose(index) {
    tabs.forEach((tab, other) => Object.assign(tab, { ariaSelected: other === index, tabIndex: other === index ? 0 : -1 }));
    holder.replaceChildren((grids[index] ??= grid(data.streams[index], data)));
  }

  function move(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) {
      const index = (tabs.indexOf(event.target) + step + tabs.length) % tabs.length;
      choose(index);
      tabs[index].focus();
    }
  }

  source.replaceWith(element("div", { role: "tablist", onkeydown: move }, ...tabs), holder);
  choose(Math.max(0, data.streams.findIndex((stream) => stream.style.startsWith("changed"))));
}

function followLink() {
  const table = document.getElementById(location.hash.slice(1));
  if (table) table.open = true;
}

open(document.querySelector("main > article .rows"));
for (const table of document.querySelectorAll("details")) {
  table.ontoggle = () => open(table.querySelector(".rows"));
}
addEventListener("hashchange", followLink);
followLink();

addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input")) {
    event.preventDefault();
    (event.target.closest("details") ?? document).querySelector(".search")?.focus();
  }
});

Object.assign(document.getElementById("theme"), {
  hidden: false,
  onclick() {
    const style = document.documentElement.style;
    const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = dark ? "light" : "dark";
  },
});
