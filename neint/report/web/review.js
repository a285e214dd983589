// The review page. A stop is one output to judge for one entity, or a sentence with no entity left.

const $ = (query) => document.querySelector(query);
let sentences = [];
let here = { sentence: 0, entity: 0, output: 0 };
let queue = Promise.resolve();

function stops() {
  return sentences.flatMap(({ entities }, sentence) =>
    entities.length
      ? entities.flatMap(({ verdicts }, entity) =>
          verdicts.map((verdict, output) => ({ sentence, entity, output, open: verdict === null })),
        )
      : [{ sentence, entity: 0, output: 0, open: false }],
  );
}

const order = (a, b) => a.sentence - b.sentence || a.entity - b.entity || a.output - b.output;

function goToNextOpen() {
  const open = stops().filter((stop) => stop.open);
  here = open.find((stop) => order(stop, here) >= 0) ?? open[0] ?? here;
}

function move(by) {
  const all = stops();
  here = all[all.findIndex((stop) => order(stop, here) >= 0) + by] ?? here;
}

async function ask(path, options) {
  const response = await fetch(path, options);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function act(action) {
  const body = JSON.stringify({ ...action, sentence: here.sentence });
  sentences[here.sentence] = await ask("actions", { method: "POST", body });
}

async function judge(kind) {
  const entity = sentences[here.sentence].entities[here.entity];
  if (!entity) return;
  await act({ kind, start: entity.start, end: entity.end, output: here.output });
  if (kind === "reject") {
    const left = sentences[here.sentence].entities.length;
    here = { ...here, entity: Math.max(0, Math.min(here.entity, left - 1)), output: 0 };
  }
  if (kind === "reject" || entity.verdicts[here.output] === null) goToNextOpen();
  else move(1);
}

// Offsets count code points, as Python does.
function selected() {
  const selection = getSelection();
  if (selection.isCollapsed || !$("#source").contains(selection.anchorNode)) return null;
  const before = document.createRange();
  before.setStart($("#source"), 0);
  before.setEnd(selection.getRangeAt(0).startContainer, selection.getRangeAt(0).startOffset);
  const text = selection.getRangeAt(0).toString();
  const start = Array.from(before.toString() + text.match(/^\s*/)[0]).length;
  const length = Array.from(sentences[here.sentence].source).length;
  return { start, end: Math.min(length, start + Array.from(text.trim()).length) };
}

async function add(type) {
  const span = selected() ?? { start: 0, end: 0 };
  await act({ kind: "add", type, ...span });
  const entity = sentences[here.sentence].entities.findIndex(({ start }) => start === span.start);
  here = { ...here, entity, output: 0 };
}

// Keys can come faster than the disk, so each waits for the one before it.
function run(work) {
  queue = queue.then(async () => {
    try {
      await work();
      $("#error").hidden = true;
      show();
    } catch (error) {
      $("#error").textContent = `Not saved. ${error.message}`;
      $("#error").hidden = false;
    }
  });
}

function sourceParts({ source, entities }) {
  const characters = Array.from(source);
  const parts = [];
  let at = 0;
  entities.forEach(({ start, end, type }, entity) => {
    const className = entity === here.entity ? "entity current" : "entity";
    const onclick = () => getSelection().isCollapsed && run(() => (here = { ...here, entity, output: 0 }));
    const name = characters.slice(start, end).join("");
    parts.push(characters.slice(at, start).join(""), element("span", { className, title: type, onclick }, name));
    at = end;
  });
  return [...parts, characters.slice(at).join("")];
}

function outputCard(text, output, entity) {
  const buttons = [["right", "Right", true], ["wrong", "Wrong", false]].map(([kind, label, verdict]) => {
    const onclick = () => run(() => ((here = { ...here, output }), judge(kind)));
    const button = element("button", { className: kind, onclick, disabled: !entity }, label);
    button.setAttribute("aria-pressed", entity?.verdicts[output] === verdict);
    return button;
  });
  return element(
    "div",
    { className: `card output${entity && output === here.output ? " current" : ""}` },
    element("b", { className: "soft" }, String(output + 1)),
    element("span", { lang: document.body.dataset.target, dir: "auto" }, text),
    ...buttons,
  );
}

function show() {
  const sentence = sentences[here.sentence];
  const entity = sentence.entities[here.entity];
  const verdicts = sentences.flatMap(({ entities }) => entities.flatMap(({ verdicts }) => verdicts));
  const done = verdicts.filter((verdict) => verdict !== null).length;
  $("#status").textContent = `${done} of ${verdicts.length} verdicts saved`;
  $("progress").value = done / (verdicts.length || 1);
  $("#notice").hidden = done < verdicts.length;
  $("#place").textContent = `Sentence ${here.sentence + 1} of ${sentences.length}`;
  $("#source").replaceChildren(...sourceParts(sentence));
  $("#references").replaceChildren(...sentence.references.map((text) => element("div", {}, text)));
  const name = entity && Array.from(sentence.source).slice(entity.start, entity.end).join("");
  $("h1").replaceChildren(
    ...(entity ? ["Is ", element("b", {}, name), " translated correctly?"] : ["No name is marked here."]),
  );
  $("#outputs").replaceChildren(...sentence.outputs.map((text, output) => outputCard(text, output, entity)));
  $(".output.current")?.scrollIntoView({ block: "nearest" });
}

const KEYS = new Map([
  ["y", () => judge("right")],
  ["n", () => judge("wrong")],
  ["x", () => judge("reject")],
  ["p", () => add("PER")],
  ["l", () => add("LOC")],
  ["o", () => add("ORG")],
  ["arrowleft", () => move(-1)],
  ["arrowright", () => move(1)],
]);

document.onkeydown = (event) => {
  const work = KEYS.get(event.key.toLowerCase());
  const isHeldVerdict = event.repeat && !event.key.startsWith("Arrow");
  if (!work || isHeldVerdict || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  run(work);
};
for (const button of document.querySelectorAll("[data-key]")) {
  button.onmousedown = (event) => event.preventDefault(); // keeps the selection
  button.onclick = () => run(KEYS.get(button.dataset.key));
}
run(async () => {
  sentences = await ask("sentences");
  goToNextOpen();
});
