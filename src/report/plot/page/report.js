// The table of cells. Only one page of it is ever in the document, so any number of rows is quick.
// Data reaches the document as text alone, never as markup.
"use strict";

const PAGE_ROWS = 50;
const MOST_CHOICES = 40;
const SUFFIXES = { "": 1, s: 1, ms: 1e-3, us: 1e-6, ns: 1e-9, "%": 0.01, k: 1e3, m: 1e6 };

const byId = (id) => document.getElementById(id);
const columns = JSON.parse(byId("columns").textContent);
const statuses = columns.find((column) => column.name === "status");
const everyRow = Array.from(statuses.cells.keys());
const filters = new Map(); // from a control to its test of a row
let sorted = everyRow;
let shown = everyRow;
let firstShown = 0;

function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function secondsText(seconds) {
  const rounded = Number(seconds.toPrecision(3));
  const unit = ["s", "ms", "us"].find((suffix) => rounded >= SUFFIXES[suffix]) ?? "ns";
  return `${Number((rounded / SUFFIXES[unit]).toPrecision(3))} ${unit}`;
}

function cellText(column, row) {
  const cell = column.cells[row];
  if (column.texts) return column.texts[cell];
  if (cell === null) return "";
  if (column.unit === "seconds") return secondsText(cell);
  return column.unit === "share" ? `${(100 * cell).toFixed(1)}%` : String(cell);
}

const numberIn = (text) => (text === "" ? NaN : Number(text));

// NaN for an empty cell and for a word.
function cellNumber(column, row) {
  const cell = column.cells[row];
  return column.texts ? numberIn(column.texts[cell]) : (cell ?? NaN);
}

// The indices of a column's texts: numbers by value, then words.
function textOrder({ texts }) {
  const numbers = texts.map((text) => (Number.isNaN(numberIn(text)) ? Infinity : Number(text)));
  return Array.from(texts.keys()).sort(
    (a, b) => numbers[a] - numbers[b] || texts[a].localeCompare(texts[b]));
}

// A number for each row to sort by, and null for an empty cell.
function sortKeys(column) {
  if (!column.texts) return column.cells;
  const ranks = new Array(column.texts.length);
  textOrder(column).forEach((text, rank) => { ranks[text] = column.texts[text] ? rank : null; });
  return column.cells.map((text) => ranks[text]);
}

// Empty cells go last either way. The sort is stable, so the previous order breaks ties.
function sortBy(column, heading) {
  const descending = heading.getAttribute("aria-sort") === "ascending";
  for (const other of byId("headings").children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const keys = sortKeys(column);
  const sign = descending ? -1 : 1;
  sorted = [...sorted].sort(
    (a, b) => (keys[a] === null) - (keys[b] === null) || sign * (keys[a] - keys[b]));
  applyFilters();
}

function containsTest(column, query) {
  const has = (text) => text.toLowerCase().includes(query);
  if (!column.texts) return (row) => has(cellText(column, row));
  const matching = column.texts.map(has);
  return (row) => matching[column.cells[row]];
}

// "> 10 ms" compares numbers; anything else is text to look for.
function queryTest(column, query) {
  const parts = /^([<>]=?|=)\s*(-?[\d.]+(?:e[-+]?\d+)?)\s*(|[mun]?s|[%km])$/.exec(query);
  if (!parts) return containsTest(column, query);
  const [, relation, number, suffix] = parts;
  const percent = column.unit === "share" && !suffix && Number(number) > 1;
  const bound = Number((number * SUFFIXES[percent ? "%" : suffix]).toPrecision(12));
  return (row) => {
    const value = cellNumber(column, row);
    return !Number.isNaN(value) && relation.includes(value < bound ? "<" : value > bound ? ">" : "=");
  };
}

// Every word must be in some text column.
function searchTest(query) {
  const textColumns = columns.filter((column) => column.texts);
  const words = query.split(/\s+/).map((word) => textColumns.map((c) => containsTest(c, word)));
  return (row) => words.every((tests) => tests.some((test) => test(row)));
}

function filterWith(control, testFor) {
  control.addEventListener("input", () => {
    const query = control.value.trim().toLowerCase();
    if (query) filters.set(control, testFor(query));
    else filters.delete(control);
    applyFilters();
  });
}

function applyFilters() {
  const tests = [...filters.values()];
  shown = sorted.filter((row) => tests.every((test) => test(row)));
  showPage(0);
}

function showPage(first) {
  firstShown = first;
  const page = shown.slice(first, first + PAGE_ROWS);
  byId("rows").replaceChildren();
  for (const row of page) {
    const finished = ["converged", "limit"].includes(cellText(statuses, row));
    const line = append(byId("rows"), "tr", { className: finished ? "" : "unfinished" });
    for (const column of columns) {
      append(line, "td", { textContent: cellText(column, row), className: column.texts ? "" : "number" });
    }
  }
  byId("count").textContent =
    page.length ? `${first + 1} to ${first + page.length} of ${shown.length}` : "No cell matches";
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE_ROWS >= shown.length;
}

function addColumn(column) {
  const heading = append(byId("headings"), "th", { scope: "col", className: column.texts ? "" : "number" });
  append(heading, "button", { type: "button", textContent: column.name, title: column.meaning })
    .addEventListener("click", () => sortBy(column, heading));

  const listed = column.texts && column.texts.length <= MOST_CHOICES;
  const control = append(append(byId("filters"), "td"), listed ? "select" : "input");
  control.name = column.name;
  control.setAttribute("aria-label", `Filter by ${column.name}`);
  if (!listed) {
    filterWith(control, (query) => queryTest(column, query));
    return;
  }
  append(control, "option", { value: "", textContent: "any" });
  for (const text of textOrder(column)) {
    append(control, "option", { value: text, textContent: column.texts[text] || "(empty)" });
  }
  filterWith(control, (choice) => (row) => column.cells[row] === Number(choice));
}

columns.forEach(addColumn);
filterWith(byId("search"), searchTest);
byId("previous").addEventListener("click", () => showPage(firstShown - PAGE_ROWS));
byId("next").addEventListener("click", () => showPage(firstShown + PAGE_ROWS));
showPage(0);
