// Run by plot_page.c. It uses a report in a frame as a reader would, and replaces its own document
// with what it found, one fact a line.
"use strict";

(() => {
  const frame = document.querySelector("iframe");
  const all = (selector, within = frame.contentDocument) => [...within.querySelectorAll(selector)];
  const one = (selector) => all(selector)[0];
  const loaded = (action) => new Promise((resolve) => { frame.onload = () => setTimeout(resolve); action(); });
  const place = (name) => all("#headings button").findIndex((button) => button.textContent === name);
  const cellsOf = (name) => all("#rows tr").map((row) => row.children[place(name)].textContent);
  const counter = () => one("#count").textContent;
  const total = () => Number(/of (\d+)/.exec(counter())?.[1] ?? 0);

  function enter(control, value) {
    control.value = value;
    control.dispatchEvent(new Event("input"));
  }

  const choose = (name, text) =>
    enter(one(`[name=${name}]`), [...one(`[name=${name}]`).options].find((option) => option.text === text).value);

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
    yield `scrolls sideways: ${one("html").scrollWidth > frame.contentWindow.innerWidth}`;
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
    choose("algorithm", "smo");
    yield `smo: ${total()} rows of ${[...new Set(cellsOf("algorithm"))]}`;
    one("#clear").click();
    const queries = [["fit_s", "> 50 ms"], ["fit_s", "= 1.87 µs"], ["fit_s", "fast"], ["search", "POCKET"],
      ["search", "100k"], ["search", "Rows >= 10k"], ["search", "size = 3"]];
    for (const [name, query] of queries) {
      enter(one(`[name=${name}]`), query);
      yield `${query.replace(">", "over")}: ${total()} ${one("#complaint").textContent}`.trim();
      one("#clear").click();
    }
    one("#next").click();
    yield `next: ${counter()}`;
  }

  // A list is clipped if it is narrower than it would be on its own.
  function* lookAtTable() {
    const box = (element) => element.getBoundingClientRect();
    yield `status on screen: ${box(all("#headings th")[place("status")]).right < frame.contentWindow.innerWidth}`;
    const free = (list) => Object.assign(one("#cells").appendChild(list.cloneNode(true)), { name: "" });
    const copies = all("#filters select").filter((list) => list.name !== "machine").map((list) => [list, free(list)]);
    yield `clipped choices: ${copies.filter(([list, copy]) => list.offsetWidth < Math.min(copy.offsetWidth, 200) * 0.85).length}`;
    for (const [, copy] of copies) copy.remove();
    const scroller = one("#cells .scrolls");
    scroller.scrollTop = 500;
    yield `headings in view: ${scroller.scrollTop === 500 && Math.abs(box(one("#headings")).top - box(scroller).top) < 1}`;
  }

  async function goAwayAndBack() {
    choose("algorithm", "pla");
    enter(one("[name=fit_s]"), "< 72 us");
    all("#headings button")[place("fit_s")].click();
    const before = one("#rows").textContent;
    await loaded(() => frame.contentWindow.location.assign(new URL("away.html", location.href)));
    await loaded(() => history.back());
    const same = one("#rows").textContent === before && one("[name=fit_s]").value === "< 72 us";
    return `after Back: ${same ? "the same" : "other"} ${total()} rows, first ${cellsOf("fit_s")[0]}`;
  }

  // What the page hands to the browser to save.
  async function saved(button) {
    const { URL: url, HTMLAnchorElement: link } = frame.contentWindow;
    let blob;
    url.createObjectURL = (content) => { blob = content; return "blob:"; };
    const name = await new Promise((resolve) => {
      link.prototype.click = function click() { resolve(this.download); };
      button.click();
    });
    const lines = (await blob.text()).trimEnd().split("\n");
    if (name === "cells.csv") return `${name}: ${lines.length} lines, then ${lines[1]}`;
    return `${name}: ${lines[0].replace(/^\uFFFD/, "").trim()}`;
  }

  // The browser's clock runs ahead while nothing is loading, and would end the test too soon.
  const keepBusy = setInterval(() => fetch("away.html"), 10);

  (async () => {
    await loaded(() => { frame.src = "report/index.html"; });
    const facts = [...lookAtFigures(), ...useTable(), ...lookAtTable(), await goAwayAndBack()];
    for (const button of [one("#save"), ...all("button", one("figure"))]) facts.push(await saved(button));
    facts.push(`markup from data: ${all("main b, main i").length}`);
    facts.push(...all("#machines .machine td").map((heading) => `machine: ${heading.textContent}`));
    clearInterval(keepBusy);
    document.body.textContent = `${facts.join("\n")}\n`;
  })();
})();
