// The table of cells, and saving. Only one page of the table is in the document, except in print,
// so any number of rows is quick. Data reaches the document as text alone, never as markup.
"use strict";

const PAGE_ROWS = 50;
const MOST_CHOICES = 40;
const PAPER_WIDTH = 940; // of A4 or Letter in landscape, in pixels, less the margins
const UNITS = {
  seconds: { "": 1, s: 1, ms: 1e-3, us: 1e-6, ns: 1e-9, min: 60 },
  share: { "": 1, "%": 0.01 },
  number: { "": 1, k: 1e3, m: 1e6, g: 1e9 },
};

const byId = (id) => document.getElementById(id);
const columns = byId("columns").content.textContent.split("\n").map((line) => {
  const [name, meaning, type, ...cells] = line.split("\t");
  return { name, meaning, cells, unit: type === "text" ? "number" : type, texts: type === "text" && [...new Set(cells)] };
});
const statuses = columns.find((column) => column.name === "status");
const everyRow = Array.from(statuses.cells.keys());
const controls = new Map(); // from each to what turns its value into a test of a row
let sorts = []; // [name, descending], the latest last
let sorted = everyRow;
let shown = everyRow;
let firstShown = 0;

function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const numberIn = (text) => (text === "" ? NaN : Number(text));
const rounded = (number, digits) => Number(number.toPrecision(digits));
const settingText = (text) => (/^-?\d+\.\d{9,}$/.test(text) ? String(rounded(Number(text), 4)) : text);

function secondsText(seconds) {
  const short = rounded(seconds, 3);
  const unit = ["s", "ms", "us"].find((suffix) => short >= UNITS.seconds[suffix]) ?? "ns";
  return `${short >= 1000 ? short : (short / UNITS.seconds[unit]).toPrecision(3)} ${unit}`;
}

// Nearly all is not all.
function shareText(share) {
  const percent = (100 * share).toFixed(1);
  return `${percent === "100.0" && share < 1 ? Math.floor(1e5 * share) / 1e3 : percent}%`;
}

function cellText({ cells, unit }, row) {
  if (cells[row] === "" || unit === "number") return settingText(cells[row]);
  return (unit === "seconds" ? secondsText : shareText)(Number(cells[row]));
}

// Of "2.46 us", "93%" or "100k", in lower case. NaN if it is no quantity in the column's unit.
function quantityIn(text, { unit }) {
  const [, number, suffix] = /^(-?[\d.]+(?:e[-+]?\d+)?)\s*([a-z%]{0,3})$/.exec(text) ?? [];
  return rounded(number * UNITS[unit][unit === "share" && number > 1 ? suffix || "%" : suffix], 12);
}

// Compares two indices into some texts: numbers by value, then words.
function orderOf(texts) {
  const numbers = texts.map((text) => (Number.isNaN(numberIn(text)) ? Infinity : Number(text)));
  return (a, b) => numbers[a] - numbers[b] || (texts[a] === texts[b] ? 0 : texts[a].localeCompare(texts[b]));
}

// Empty cells go last either way. The sort is stable, so the previous order breaks ties.
function sortBy(name, descending) {
  const index = columns.findIndex((column) => column.name === name);
  if (index < 0) return;
  sorts = [...sorts.filter(([earlier]) => earlier !== name), [name, descending]];
  for (const heading of byId("headings").children) heading.removeAttribute("aria-sort");
  byId("headings").children[index].setAttribute("aria-sort", descending ? "descending" : "ascending");
  const { cells } = columns[index];
  const order = orderOf(cells);
  sorted = [...sorted].sort((a, b) => !cells[a] - !cells[b] || (descending ? -1 : 1) * order(a, b));
}

const plain = (text) => text.trim().toLowerCase().replace(/[µμ]/g, "u");
const containsTest = (column, query) => (row) => plain(cellText(column, row)).includes(query);

// A value equals the bound if it does so exactly, or as the table shows it.
function comparisonTest(column, relation, bound) {
  const accepted = { "": "=", "==": "=", "!=": "<>", "≠": "<>", "≤": "<=", "≥": ">=" }[relation] ?? relation;
  return (row) => {
    const value = numberIn(column.cells[row]);
    const equal = value === bound || quantityIn(plain(cellText(column, row)), column) === bound;
    return !Number.isNaN(value) && accepted.includes(equal ? "=" : value < bound ? "<" : ">");
  };
}

// "> 10 ms" and "100k" compare numbers, and other text is looked for. Null if it is not understood.
function queryTest(column, query) {
  const [, relation, rest] = /^([<>=!]=|[<>=≤≥≠]|)\s*(.*)$/.exec(query);
  const bound = quantityIn(rest, column);
  const hasNumbers = !column.texts || column.texts.some((text) => !Number.isNaN(numberIn(text)));
  if (hasNumbers && !Number.isNaN(bound)) return comparisonTest(column, relation, bound);
  if (column.texts && relation === "=") return (row) => plain(cellText(column, row)) === rest;
  const canShow = column.texts || Object.hasOwn(UNITS[column.unit], rest);
  return canShow && !relation ? containsTest(column, rest) : null;
}

// Every word must be in some column, as text or as a number such as 100k.
function wordsTest(query) {
  const words = query.split(/\s+/).map((word) => columns.flatMap((column) => [
    containsTest(column, word), ...(/^[\d.]+[a-z]+$/.test(word) ? [queryTest(column, word)] : [])]));
  return (row) => words.every((tests) => tests.some((test) => test?.(row)));
}

// "rows >= 10k" filters that column, and "> 10 ms" the fit time.
function searchTest(query) {
  const [, name, comparison] = /^(\w*)\s*([<>=!≤≥≠].*)$/.exec(query) ?? [];
  const column = comparison && columns.find((candidate) => plain(candidate.name) === (name || "fit_s"));
  const words = wordsTest(query);
  return (column && queryTest(column, comparison)) || (comparison && !everyRow.some(words) ? null : words);
}

const shownValue = (control) => control.selectedOptions?.[0].text ?? control.value.trim();
const activeControls = () => [...controls.keys()].filter((control) => control.value.trim());

function applyFilters(first = 0) {
  const tests = new Map(activeControls().map((control) => [control, controls.get(control)(plain(control.value))]));
  const unclear = [...tests.keys()].filter((control) => !tests.get(control));
  for (const control of controls.keys()) control.setAttribute("aria-invalid", unclear.includes(control));
  byId("complaint").textContent = unclear.map((control) =>
    `“${shownValue(control)}” is not understood for ${control.name}, and is not applied.`).join(" ");
  const understood = [...tests.values()].filter(Boolean);
  shown = sorted.filter((row) => understood.every((test) => test(row)));
  showPage(first);
}

// The browser hands this back after Back or a reload.
function remember() {
  const values = activeControls().map((control) => [control.name, shownValue(control)]);
  history.replaceState({ values, sorts, first: firstShown }, "");
}

function restore({ values = [], sorts: earlier = [], first = 0 }) {
  for (const [name, value] of values) {
    const control = [...controls.keys()].find((candidate) => candidate.name === name);
    const choice = [...(control?.options ?? [])].find((option) => option.text === value);
    if (control) control.value = control.options ? (choice?.value ?? "") : value;
  }
  for (const [name, descending] of earlier) sortBy(name, descending);
  applyFilters(first);
}

const classOf = (column) => (["note", "warnings"].includes(column.name) ? "prose" : column.texts ? "" : "number");

function showRows(first, count) {
  const page = shown.slice(first, first + count);
  byId("rows").replaceChildren();
  for (const row of page) {
    const finished = ["converged", "limit"].includes(cellText(statuses, row));
    const line = append(byId("rows"), "tr", { className: finished ? "" : "unfinished" });
    for (const column of columns) append(line, "td", { textContent: cellText(column, row), className: classOf(column) });
  }
  const filters = activeControls().filter((control) => control.getAttribute("aria-invalid") === "false")
    .map((control) => `${control.name}: ${shownValue(control)}`).join("; ");
  byId("count").textContent = (page.length ? `${first + 1} to ${first + page.length} of ${shown.length}` : "No cell matches") +
    (filters && `, from ${everyRow.length} cells filtered by ${filters}`);
}

function showPage(first) {
  firstShown = first < shown.length ? first : 0;
  showRows(firstShown, PAGE_ROWS);
  byId("previous").disabled = firstShown === 0;
  byId("next").disabled = firstShown + PAGE_ROWS >= shown.length;
  remember();
}

function prepareToPrint() {
  showRows(0, shown.length);
  byId("cells").classList.add("printing");
  byId("table").style.setProperty("--fit", Math.min(1, PAPER_WIDTH / byId("table").offsetWidth));
}

function save(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// As in a results file, text that a spreadsheet would run as a formula goes behind an apostrophe.
function csvField(text) {
  const guarded = Number.isNaN(Number(text)) ? text.replace(/(^|[;\t\n])(?=[\s"]*[=+\-@])/g, "$1'") : text;
  return /[",;\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

function saveTable() {
  const lines = [columns.map((column) => column.name), ...shown.map((row) => columns.map((column) => column.cells[row]))];
  save("cells.csv", lines.map((fields) => `${fields.map(csvField).join(",")}\n`).join(""), "text/csv");
}

// The wide image, whichever of the two is on screen, at three dots to a pixel.
async function savePng(figure) {
  const image = Object.assign(new Image(), { src: figure.querySelector("img").src });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 3 * image.width, height: 3 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((png) => save(`${figure.id}.png`, png, "image/png"));
}

function addSaveButtons(figure) {
  const source = figure.querySelector("img").getAttribute("src");
  const actions = {
    SVG: () => save(`${figure.id}.svg`, decodeURIComponent(source.slice(source.indexOf(",") + 1)), "image/svg+xml"),
    PNG: () => savePng(figure),
    CSV: () => save(`${figure.id}.csv`, figure.dataset.points, "text/csv"),
  };
  const buttons = append(figure.querySelector("figcaption"), "span");
  for (const [format, onclick] of Object.entries(actions)) {
    append(buttons, "button", { type: "button", textContent: `Save ${format}`, onclick });
  }
}

function addColumn(column) {
  const heading = append(byId("headings"), "th", { scope: "col", className: classOf(column) });
  const button = append(heading, "button", { type: "button", title: column.meaning });
  for (const word of column.name.split(/(?<=_)/)) button.append(word, document.createElement("wbr"));
  button.onclick = () => {
    sortBy(column.name, heading.getAttribute("aria-sort") === "ascending");
    applyFilters();
  };
  const listed = column.texts && column.texts.length <= MOST_CHOICES;
  const control = append(append(byId("filters"), "td"), listed ? "select" : "input", { name: column.name, autocomplete: "off" });
  control.setAttribute("aria-label", `Filter by ${column.name}`);
  controls.set(control, (query) => (listed ? (row) => column.cells[row] === column.texts[query] : queryTest(column, query)));
  if (!listed) return;
  append(control, "option", { value: "", textContent: "any" });
  for (const text of [...column.texts.keys()].sort(orderOf(column.texts))) {
    append(control, "option", { value: text, textContent: settingText(column.texts[text]) || "(empty)" });
  }
}

document.querySelectorAll("figure").forEach(addSaveButtons);
columns.forEach(addColumn);
controls.set(byId("search"), searchTest);
for (const control of controls.keys()) control.oninput = () => applyFilters();
byId("previous").onclick = () => showPage(firstShown - PAGE_ROWS);
byId("next").onclick = () => showPage(firstShown + PAGE_ROWS);
byId("save").onclick = saveTable;
byId("clear").onclick = () => {
  for (const control of controls.keys()) control.value = "";
  applyFilters();
};
window.onhashchange = remember;
window.onbeforeprint = prepareToPrint;
window.onafterprint = () => {
  byId("cells").classList.remove("printing");
  showPage(firstShown);
};
restore(history.state ?? {});
