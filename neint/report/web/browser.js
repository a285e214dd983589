// The sentence browser. Its data has the shape of neint.evaluation.details.Details.

const LINES_A_PAGE = 10;

// Spans count code points, as Python does. Where two overlap, the first wins.
function marked([text, spans], lang) {
  const characters = Array.from(text);
  const kinds = [];
  for (const [start, end, kind] of spans) {
    for (let at = start; at < end; at++) kinds[at] ??= kind;
  }
  const made = element("span", { lang, dir: "auto" });
  for (let start = 0, end = 0; start < characters.length; start = end) {
    while (end < characters.length && kinds[end] === kinds[start]) end++;
    const part = characters.slice(start, end).join("");
    const kind = kinds[start];
    made.append(kind ? element("mark", { className: kind, title: kind }, part) : part);
  }
  return made;
}

function changes([, baseHits, baseMisses], [, hits, misses]) {
  return {
    all: true,
    mended: baseMisses.some(([name]) => hits.includes(name)),
    broken: misses.some(([name]) => baseHits.includes(name)),
    missed: misses.length > 0,
  };
}

function browse(root) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const [search, select, more] = ["input", "select", ".more"].map((q) => root.querySelector(q));
  const buttons = [...root.querySelectorAll("[data-filter]")];
  const fold = (text) => text.normalize("NFC").toLowerCase();
  const lines = data.lines.map(([source, references, , systems], index) => ({
    number: index + 1,
    source,
    references,
    systems,
    changes: systems.map((shown) => changes(systems[0], shown)),
    text: fold([source ?? [""], ...references, ...systems.map(([o]) => o)].map(([t]) => t).join("\n")),
  }));
  let filter = "all";
  let limit = LINES_A_PAGE;

  function output(line, index) {
    const [text, , misses] = line.systems[index];
    const badges = [["mended", "up"], ["broken", "down"]]
      .filter(([change]) => line.changes[index][change])
      .map(([change, style]) => element("span", { className: `badge ${style}` }, change));
    return element(
      "div",
      {},
      element("span", { className: "soft" }, data.systems[index]),
      ...badges,
      element("p", {}, marked(text, root.dataset.target)),
      ...misses.map(([name, type, why]) =>
        element("span", { className: "miss", title: type }, name, element("small", {}, why)),
      ),
    );
  }

  function card(line) {
    const label = (text) => element("span", { className: "soft" }, text);
    const source = line.source ? marked(line.source, root.dataset.source) : element("span");
    const references = line.references.flatMap((one) => [label("Reference"), marked(one, root.dataset.target)]);
    return element(
      "article",
      { className: "card line" },
      element("div", { className: "given" }, label(`Line ${line.number}`), source, ...references),
      element("div", { className: "outputs" }, ...line.systems.map((_, index) => output(line, index))),
    );
  }

  function show() {
    const query = fold(search.value.trim());
    const passes = (line, kind) =>
      select.value === "" ? line.changes.some((one) => one[kind]) : line.changes[select.value][kind];
    const found = lines.filter((line) => line.text.includes(query));
    for (const button of buttons) {
      const kind = button.dataset.filter;
      const count = found.filter((line) => passes(line, kind)).length;
      button.textContent = `${kind[0].toUpperCase()}${kind.slice(1)} ${count.toLocaleString("en")}`;
      button.setAttribute("aria-pressed", kind === filter);
    }
    const chosen = found.filter((line) => passes(line, filter));
    root.querySelector(".count").textContent = `${chosen.length} of ${lines.length} lines.`;
    root.querySelector(".lines").replaceChildren(...chosen.slice(0, limit).map(card));
    more.hidden = chosen.length <= limit;
  }

  function restart() {
    limit = LINES_A_PAGE;
    show();
  }

  select.append(new Option("Any system", ""), ...data.systems.map((name, index) => new Option(name, index)));
  search.oninput = select.onchange = restart;
  for (const button of buttons) {
    button.onclick = () => {
      filter = button.dataset.filter;
      restart();
    };
  }
  more.onclick = () => {
    limit += 4 * LINES_A_PAGE;
    show();
  };
  show();
}

document.querySelectorAll(".browser").forEach(browse);
