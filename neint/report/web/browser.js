// The sentence browser. Its data has the shape of neint.evaluation.details.Details.

const LINES_AT_FIRST = 10;
const LINES_MORE = 40;
const TYPE = /PER|LOC|ORG/;

// Without case and accents.
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[’‘]/g, "'");

// The places of the characters that spell the query.
function found(characters, query) {
  const owners = characters.flatMap((one, at) => Array(fold(one).length).fill(at));
  const text = characters.map(fold).join("");
  const places = new Set();
  for (let at = query ? text.indexOf(query) : -1; at >= 0; at = text.indexOf(query, at + 1)) {
    for (let place = owners[at]; place <= owners[at + query.length - 1]; place++) places.add(place);
  }
  return places;
}

// Spans count code points, as Python does. Where two overlap, the first wins.
function marked([text, spans], language, query) {
  const [lang, dir] = language.split(" ");
  const characters = Array.from(text);
  const owners = [];
  for (const span of spans) {
    for (let at = span[0]; at < span[1]; at++) owners[at] ??= span;
  }
  const sought = found(characters, query);
  const runs = (start, stop, key) => {
    const all = [];
    for (let end = start; start < stop; start = end) {
      while (end < stop && key(end) === key(start)) end++;
      all.push([start, end]);
    }
    return all;
  };
  const withFound = (start, stop) =>
    runs(start, stop, (at) => sought.has(at)).map(([first, end]) => {
      const part = characters.slice(first, end).join("");
      return sought.has(first) ? element("mark", { className: "found" }, part) : part;
    });
  const parts = runs(0, characters.length, (at) => owners[at]).flatMap(([start, end]) => {
    if (!owners[start]) return withFound(start, end);
    const kind = owners[start][2];
    const mark = element("mark", { className: kind }, ...withFound(start, end));
    if (TYPE.test(kind)) mark.dataset.type = kind.match(TYPE)[0];
    return mark;
  });
  return element("span", { className: "text", lang, dir }, ...parts);
}

// What a system did to a line's names of one type, or of any.
function changes(line, system, type) {
  const [, baseHits, baseMisses] = line.systems[0];
  const [, hits, misses] = line.systems[system];
  const ofType = (all) => all.filter((miss) => !type || miss[1] === type);
  return {
    all: !type || line.types.includes(type),
    mended: ofType(baseMisses).some(([name]) => hits.includes(name)),
    broken: ofType(misses).some(([name]) => baseHits.includes(name)),
    missed: ofType(misses).length > 0,
  };
}

function browse(root) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const one = (query) => root.querySelector(query);
  const [search, jump, select, more] = ["[type=search]", "[type=number]", "select", ".more"].map(one);
  const filters = [...root.querySelectorAll("button[data-filter]")];
  const types = [...root.querySelectorAll("button[data-type]")];
  const lines = data.lines.map(([source, references, , systems], index) => {
    const texts = [source ?? ["", []], ...references, ...systems.map(([output]) => output)];
    const kinds = texts.flatMap(([, spans]) => spans.map((span) => span[2]));
    const text = fold(texts.map(([words]) => words).join("\n"));
    return { number: index + 1, source, references, systems, text, types: kinds.join() };
  });
  let filter = "all";
  let type = "";
  let waiting = [];
  const query = () => fold(search.value.trim());

  function output(line, index) {
    const [text, , misses] = line.systems[index];
    const badges = [["mended", "up"], ["broken", "down"]]
      .filter(([change]) => changes(line, index, type)[change])
      .map(([change, style]) => element("span", { className: `badge ${style}` }, change));
    const chips = misses.map(([name, kind, why]) =>
      element(
        "span",
        { className: "miss" },
        element("bdi", {}, name),
        " ",
        element("span", { className: "type" }, kind),
        element("small", {}, why),
      ),
    );
    return element(
      "div",
      {},
      element("span", { className: "soft" }, data.systems[index]),
      ...badges,
      element("p", {}, marked(text, root.dataset.target, query())),
      ...chips,
    );
  }

  function card(line) {
    const label = (text) => element("span", { className: "soft" }, text);
    const source = line.source ? marked(line.source, root.dataset.source, query()) : element("span");
    const references = line.references.flatMap((text) => [
      label("Reference"),
      marked(text, root.dataset.target, query()),
    ]);
    return element(
      "article",
      { className: "card line" },
      element("div", { className: "given" }, label(`Line ${line.number}`), source, ...references),
      element("div", { className: "outputs" }, ...line.systems.map((_, index) => output(line, index))),
    );
  }

  function showMore(count) {
    one(".lines").append(...waiting.splice(0, count).map(card));
    more.hidden = !waiting.length;
  }

  function show() {
    const systems = select.value === "" ? [...data.systems.keys()] : [Number(select.value)];
    const passes = (line, kind) => systems.some((system) => changes(line, system, type)[kind]);
    const sought = query();
    const matching = lines.filter((line) => line.text.includes(sought));
    for (const button of filters) {
      const kind = button.dataset.filter;
      const count = matching.filter((line) => passes(line, kind)).length;
      button.textContent = `${kind[0].toUpperCase()}${kind.slice(1)} ${count.toLocaleString("en")}`;
      button.setAttribute("aria-pressed", kind === filter);
    }
    for (const button of types) button.setAttribute("aria-pressed", button.dataset.type === type);
    const chosen = matching.filter((line) => passes(line, filter));
    const from = Number(jump.value) > 1 ? `, from line ${jump.value} on` : "";
    one(".count").textContent = `${chosen.length} of ${lines.length} lines${from}.`;
    waiting = chosen.filter((line) => line.number >= Number(jump.value));
    one(".lines").replaceChildren();
    showMore(LINES_AT_FIRST);
  }

  function choose(change) {
    change();
    jump.value = "";
    show();
  }

  select.append(new Option("Any system", ""), ...data.systems.map((name, index) => new Option(name, index)));
  search.oninput = select.onchange = () => choose(() => {});
  jump.oninput = show;
  for (const button of filters) button.onclick = () => choose(() => (filter = button.dataset.filter));
  for (const button of types) {
    button.onclick = () => choose(() => (type = type === button.dataset.type ? "" : button.dataset.type));
  }
  more.onclick = () => showMore(LINES_MORE);
  addEventListener("pageshow", show); // after Back, the browser may have filled the controls again
  show();
}

document.querySelectorAll(".browser").forEach(browse);
