// Appended to a report by plot_page.c. It uses the page as a reader would, and replaces the document
// with what it found, one fact a line.
"use strict";

(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const place = (name) => all("#headings button").findIndex((button) => button.textContent === name);
  const cellsOf = (name) => all("#rows tr").map((row) => row.children[place(name)].textContent);
  const counter = () => document.getElementById("count").textContent;
  const total = () => Number(/of (\d+)/.exec(counter())?.[1] ?? 0);

  function enter(control, value) {
    control.value = value;
    control.dispatchEvent(new Event("input"));
  }

  function seconds(text) {
    const [number, unit] = text.split(" ");
    return number * { s: 1, ms: 1e-3, us: 1e-6, ns: 1e-9 }[unit];
  }

  // A line's box is a little taller than its letters.
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;

  const inside = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;

  // Sets an image as part of the document, where the browser can say where its text lies.
  function flawsOf(url) {
    const source = decodeURIComponent(url.slice(url.indexOf(",") + 1));
    const parsed = new DOMParser().parseFromString(source, "image/svg+xml");
    if (parsed.querySelector("parsererror")) return ["not well-formed"];
    const svg = document.body.appendChild(document.importNode(parsed.documentElement, true));
    const edge = svg.getBoundingClientRect();
    const texts = all("text", svg).map((t) => ({ text: t.textContent, box: t.getBoundingClientRect() }));
    svg.remove();
    return texts.flatMap(({ text, box }, i) => [
      ...(inside(box, edge) ? [] : [`clipped: ${text}`]),
      ...texts.slice(i + 1).filter((t) => overlap(box, t.box)).map((t) => `${text} overlaps ${t.text}`),
    ]);
  }

  function* lookAtFigures() {
    const images = all("figure img");
    yield `figures: ${images.length}`;
    yield `not shown: ${images.filter((image) => !image.complete || image.naturalWidth === 0).length}`;
    yield `narrow: ${images.every((image) => image.naturalWidth < 400)}`;
    yield `scrolls sideways: ${document.documentElement.scrollWidth > window.innerWidth}`;
    const urls = [...images.map((image) => image.getAttribute("src")), ...all("source").map((s) => s.srcset)];
    yield `flaws: [${urls.flatMap(flawsOf).join("; ")}]`;
  }

  function* useTable() {
    yield `rows: ${total()}, ${all("#rows tr").length} in the document`;
    for (const sign of [1, -1]) {
      all("#headings button")[place("fit_s")].click();
      const times = cellsOf("fit_s").filter(Boolean).map(seconds);
      const ordered = times.every((time, i) => i === 0 || sign * (time - times[i - 1]) >= 0);
      yield `${sign > 0 ? "ascending" : "descending"}: ${ordered} from ${cellsOf("fit_s")[0]}`;
    }
    const algorithm = document.querySelector("[name=algorithm]");
    enter(algorithm, [...algorithm.options].find((option) => option.text === "smo")?.value ?? "");
    yield `smo: ${total()} rows of ${[...new Set(cellsOf("algorithm"))]}`;
    enter(algorithm, "");
    for (const [selector, query] of [["[name=fit_s]", "> 50 ms"], ["#search", "POCKET"]]) {
      enter(document.querySelector(selector), query);
      yield `${query.replace(">", "over")}: ${total()}`;
      enter(document.querySelector(selector), "");
    }
    document.getElementById("next").click();
    yield `next: ${counter()}`;
  }

  window.addEventListener("load", () => {
    const facts = [
      ...lookAtFigures(),
      ...useTable(),
      `markup from data: ${all("main b, main i").length}`,
      ...all("#machines th[scope=col]").map((heading) => `machine: ${heading.textContent}`),
    ];
    document.body.textContent = `${facts.join("\n")}\n`;
    document.head.remove();
  });
})();
