// The review page. A stop is one output to judge for one entity, or a sentence with no entity left.

const $ = (query) => document.querySelector(query);
const TYPES = { PER: "person", LOC: "place", ORG: "organisation" };
const MILLISECONDS_TO_TYPE_AHEAD = 300; // a key that waited longer was meant for another item
const MILLISECONDS_TO_SAVE = 1500;
let sentences = [];
let revision = 0;
let here = { sentence: 0, entity: 0, output: 0 };
let queue = Promise.resolve();
let failures = 0;

function stops() {
  return sentences.flatMap(({ entities }, sentence) =>
    entities.length
      ? entities.flatMap(({ verdicts, skipped }, entity) =>
          verdicts.map((verdict, output) => ({
            sentence,
            entity,
            output,
            open: verdict === null && !skipped[output],
            skipped: skipped[output],
          })),
        )
      : [{ sentence, entity: 0, output: 0 }],
  );
}

const order = (a, b) => a.sentence - b.sentence || a.entity - b.entity || a.output - b.output;

function goToNext(kind, leastStep = 0) {
  const all = stops().filter((stop) => stop[kind]);
  here = all.find((stop) => order(stop, here) >= leastStep) ?? all[0] ?? here;
}

function move(by) {
  const all = stops();
  here = all[all.findIndex((stop) => order(stop, here) >= 0) + by] ?? here;
}

function goTo({ sentence, start, output }) {
  const { entities } = sentences[sentence];
  const next = entities.findIndex((entity) => entity.end > start);
  here = { sentence, entity: next < 0 ? Math.max(0, entities.length - 1) : next, output };
}

function warn(message) {
  $("#error").textContent = message;
  $("#error").hidden = false;
}

async function ask(path, options) {
  const slow = setTimeout(warn, MILLISECONDS_TO_SAVE, "Not saved yet. Waiting for neint to answer.");
  try {
    const response = await fetch(path, options).catch(() => {
      throw new Error("neint has stopped. Start the same command again, and go on here.");
    });
    if (response.ok) return await response.json();
    if (response.status === 409) await load();
    throw new Error(await response.text());
  } finally {
    clearTimeout(slow);
  }
}

async function load() {
  const whole = await ask("sentences");
  ({ sentences, revision } = whole);
  here = { sentence: 0, entity: 0, output: 0 };
  if (whole.last) goTo(whole.last);
  goToNext("open");
}

async function act(action) {
  const body = JSON.stringify({ ...action, sentence: here.sentence, revision });
  const saved = await ask("actions", { method: "POST", body });
  sentences[saved.place.sentence] = saved.view;
  revision = saved.revision;
  $("#error").hidden = true;
  goTo(saved.place);
}

async function judge(kind) {
  const entity = sentences[here.sentence].entities[here.entity];
  if (!entity) return;
  const wasOpen = entity.verdicts[here.output] === null;
  await act({ kind, start: entity.start, end: entity.end, output: here.output });
  if (kind === "reject" || wasOpen) goToNext("open");
  else move(1);
}

async function skip() {
  const entity = sentences[here.sentence].entities[here.entity];
  if (entity?.verdicts[here.output] === null && !entity.skipped[here.output]) {
    await act({ kind: "skip", start: entity.start, end: entity.end, output: here.output });
  }
  move(1);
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

const add = (type) => act({ kind: "add", type, ...(selected() ?? { start: 0, end: 0 }) });

// Keys can come faster than the disk, so each waits for the one before it, though not for long.
function run(work) {
  const [pressed, failuresBefore] = [performance.now(), failures];
  queue = queue.then(async () => {
    if (performance.now() - pressed > MILLISECONDS_TO_TYPE_AHEAD || failures > failuresBefore) return;
    try {
      await work();
    } catch (error) {
      failures++;
      warn(`Not saved. ${error.message}`);
    }
    if (sentences.length) show();
  });
}

// The second click of a double one would land on the next item.
const clicked = (work) => (event) => event.detail < 2 && run(work);

function sourceParts({ source, entities }) {
  const characters = Array.from(source);
  const parts = [];
  let at = 0;
  entities.forEach(({ start, end }, entity) => {
    const className = entity === here.entity ? "entity current" : "entity";
    const onclick = () => getSelection().isCollapsed && run(() => (here = { ...here, entity, output: 0 }));
    const name = characters.slice(start, end).join("");
    parts.push(characters.slice(at, start).join(""), element("span", { className, onclick }, name));
    at = end;
  });
  return [...parts, characters.slice(at).join("")];
}

function outputCard(text, output, entity) {
  const buttons = [["right", "Right", true], ["wrong", "Wrong", false]].map(([kind, label, verdict]) => {
    const onclick = clicked(() => {
      here = { ...here, output };
      return judge(kind);
    });
    const button = element("button", { className: kind, onclick, disabled: !entity }, label);
    button.setAttribute("aria-pressed", entity?.verdicts[output] === verdict);
    return button;
  });
  const { lang, dir } = $("#references");
  return element(
    "div",
    { className: `card output${entity && output === here.output ? " current" : ""}` },
    element("b", { className: "soft" }, String(output + 1)),
    element("span", { className: "text", lang, dir }, text),
    ...buttons,
  );
}

function showProgress() {
  const all = stops().filter((stop) => "open" in stop);
  const [open, skipped] = ["open", "skipped"].map((kind) => all.filter((stop) => stop[kind]).length);
  const done = all.length - open - skipped;
  $("#status").textContent = `${done} of ${all.length} verdicts saved`;
  $("#skipped").textContent = `${skipped} skipped`;
  $("[data-key=s]").disabled = !skipped;
  $("progress").value = done / (all.length || 1);
  $("#notice").hidden = open > 0;
  $("#notice").textContent = skipped
    ? "Only skipped ones are left. Press S to go to them."
    : "All judged. Press Ctrl-C in the terminal to see the scores and which system was which.";
}

function show() {
  const sentence = sentences[here.sentence];
  const entity = sentence.entities[here.entity];
  showProgress();
  $("#place").textContent = `Sentence ${here.sentence + 1} of ${sentences.length}`;
  $("#source").replaceChildren(...sourceParts(sentence));
  $("#help").hidden = !sentence.references.length;
  $("#references").replaceChildren(...sentence.references.map((text) => element("div", {}, text)));
  const name = entity && Array.from(sentence.source).slice(entity.start, entity.end).join("");
  const question = entity && [`Is the ${TYPES[entity.type]} `, element("bdi", {}, name), " translated correctly?"];
  $("h1").replaceChildren(...(question ?? ["No name is marked here."]));
  $("#outputs").replaceChildren(...sentence.outputs.map((text, output) => outputCard(text, output, entity)));
  $("#source .current")?.scrollIntoView({ block: "nearest" });
  $(".output.current")?.scrollIntoView({ block: "nearest" });
}

const KEYS = new Map([
  ["y", () => judge("right")],
  ["n", () => judge("wrong")],
  ["x", () => judge("reject")],
  ["p", () => add("PER")],
  ["l", () => add("LOC")],
  ["o", () => add("ORG")],
  ["u", () => act({ kind: "undo" })],
  ["s", () => goToNext("skipped", 1)],
  ["arrowleft", () => move(-1)],
  ["arrowright", skip],
]);

// A layout without Latin letters goes by where the key is.
const letter = (event) => (/^[\x20-\x7e]+$/.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();

document.onkeydown = (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && letter(event) === "z";
  const work = KEYS.get(isUndo ? "u" : letter(event));
  const isHeld = event.repeat && event.key !== "ArrowLeft";
  if (!work || isHeld || (!isUndo && (event.ctrlKey || event.metaKey || event.altKey))) return;
  event.preventDefault();
  run(work);
};
for (const button of document.querySelectorAll("[data-key]")) {
  button.onmousedown = (event) => event.preventDefault(); // keeps the selection
  button.onclick = clicked(KEYS.get(button.dataset.key));
}
run(load);
