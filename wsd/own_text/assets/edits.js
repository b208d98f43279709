// The user's edits. They are kept as a list, and all that the page shows or exports is worked out from that list.
//   { add: name }   { rename: sense, to: name }   { merge: sense, to: sense }   { move: gaps between rows, to: sense }
// A move without `to` only marks its lines as checked.

const undrawn = document.documentElement.cloneNode(true);
const saved = JSON.parse($("saved").textContent);
const STORAGE_KEY = `wsd-senses-${saved.key}`;
const views = [];
let edits = saved.edits;
/** By number: its `name`, its `lines`, and the induced senses that it is made of as `parts`. Merged ones are gone. */
let senses = new Map();
let nextSense = 0;

const senseName = (sense) => APART.get(sense) ?? senses.get(sense).name;
const senseNamed = (name) => [...senses.keys()].find((sense) => senseName(sense) === name);

function replay() {
  senses = new Map(data.senses.map(({ name }, sense) => [sense, { name, parts: [sense], lines: [] }]));
  nextSense = senses.size;
  for (const line of lines) [line.sense, line.checked] = [line.induced, false];
  for (const edit of edits) {
    if ("add" in edit) senses.set(nextSense++, { name: edit.add, parts: [], lines: [] });
    if ("rename" in edit) senses.get(edit.rename).name = edit.to;
    if ("merge" in edit) {
      senses.get(edit.to).parts.push(...senses.get(edit.merge).parts);
      senses.delete(edit.merge);
      for (const line of lines) if (line.sense === edit.merge) line.sense = edit.to;
    }
    let row = 0;
    for (const gap of edit.move ?? []) {
      row += gap;
      [lines[row].sense, lines[row].checked] = [edit.to ?? lines[row].sense, true];
    }
  }
  for (const line of lines) senses.get(line.sense)?.lines.push(line);

  const focused = document.activeElement.id;
  for (const draw of views) draw();
  if (focused) $(focused)?.focus({ preventScroll: true });
  $("undo").disabled = $("start-again").disabled = !edits.length;
  $("kept").textContent = edits.length ? counted(edits.length, "edit") + ($("not-kept").hidden ? ", kept in this browser" : "") : "";
}

function restoreEdits() {
  try {
    edits = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? edits;
  } catch {
    // Storage is switched off. The first edit will say so.
  }
  replay();
}

function setEdits(list, news = "") {
  edits = list;
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(edits));
    $("not-kept").hidden = true;
  } catch {
    $("not-kept").hidden = false;
  }
  replay();
  say(news);
}

let silence;
function say(news) {
  $("said").textContent = news;
  clearTimeout(silence);
  silence = setTimeout(() => { $("said").textContent = ""; }, 5000);
}

function ask(question, answers) {
  $("question").textContent = question;
  $("answers").replaceChildren(
    ...answers.map(([label, onclick]) => element("button", { onclick: () => { $("dialog").close(); onclick(); } }, ...label)),
    element("button", { className: "quiet" }, "Cancel"));
  $("dialog").showModal();
}

function moveEdit(moved, to) {
  const rows = Int32Array.from(moved, (line) => line.row).sort();
  // Gaps are short numbers, so that many large moves fit in the browser's storage.
  return { move: Array.from(rows, (row, place) => row - (rows[place - 1] ?? 0)), to };
}

/** With any lines that it is to start with. The user is left typing its name. */
function addSense(moved = []) {
  const sense = nextSense;
  let name = `sense ${sense + 1}`;
  while (senseNamed(name) !== undefined) name += "+";
  setEdits([...edits, { add: name, ...moved.length && moveEdit(moved, sense) }], `Added “${name}”. Type its name.`);
  $(`name-${sense}`).focus();
  $(`name-${sense}`).select();
}

function undo() {
  if (edits.length) setEdits(edits.slice(0, -1), "Undid the last edit.");
}

function saveCopy() {
  // Its own key keeps the copy's later edits apart from this page's.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  undrawn.querySelector("#saved").textContent = JSON.stringify({ key, edits }).replaceAll("<", "\\u003c");
  undrawn.querySelector("header a")?.remove();
  download(`${data.word}-senses.html`, "text/html", ["<!doctype html>\n", undrawn.outerHTML]);
}

$("add").onclick = () => addSense();
$("undo").onclick = undo;
$("save-copy").onclick = saveCopy;
$("start-again").onclick = () =>
  ask(`Discard ${counted(edits.length, "edit")}? That cannot be undone.`, [[["Discard"], () => setEdits([])]]);
addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
  if (isUndo && !event.target.matches("input") && !$("dialog").open) undo();
});
// Another tab may have edited the same page, also while this one waited behind the Back button.
addEventListener("storage", ({ key }) => key === STORAGE_KEY && restoreEdits());
addEventListener("pageshow", ({ persisted }) => persisted && $("not-kept").hidden && restoreEdits());
addEventListener("beforeunload", (event) => $("not-kept").hidden || event.preventDefault());
