// The concordance. Only the rows in view exist, so its length costs nothing.

const ROW_HEIGHT = 28;
const SPARE_ROWS = 10;
const SORTED_WORDS = 3;
const SHOWN_COLUMNS = 2;
const MOST_VALUES = 1000;
const collator = new Intl.Collator(data.language, { numeric: true });
/** The columns that tell lines apart. `data.by` is the first. */
const metadata = [...data.columns, data.source].filter(({ name, values }) => values.length > 1 || name === data.by);

const sortedBy = (keys) => lines.toSorted((one, other) => keys[one.row] - keys[other.row]);

/** Collating is slow, so each distinct word is ranked once, and the lines are sorted by numbers. */
function alphabetical(wordsOf) {
  const words = lines.map((line) => wordsOf(line).slice(0, SORTED_WORDS));
  const distinct = new Set();
  for (const own of words) for (const word of own) distinct.add(word);
  const rank = new Map([...distinct].sort(collator.compare).map((word, place) => [word, place + 1]));
  return sortedBy(words.map((own) => own.reduce((key, word, place) => key + rank.get(word) / (rank.size + 1) ** place, 0)));
}

const wordsIn = (text) => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
const ORDERS = {
  input: () => lines,
  doubtful: () => sortedBy(data.lines.confidence),
  surest: () => sortedBy(data.lines.confidence.map((confidence) => -confidence)),
  left: () => alphabetical(({ text, start }) => wordsIn(text.slice(Math.max(0, start - 40), start)).reverse()),
  right: () => alphabetical(({ text, end }) => wordsIn(text.slice(end, end + 40))),
  ...metadata.map((column) => () => sortedBy(column.codes)),
};
const sorted = {};
let shown = [];
let shownColumns = [];
let pattern = null;
let requiredWord = null;
let chosen = new Set();
/** Places in `shown`: the line that is open, and the one from which Shift extends the choice. */
let [cursor, anchor] = [-1, -1];

/** A match that the row has no room for is shown in place of the deciding words. */
function sideNote(line, found) {
  if (!found.length) return [[...new Set(spans(line.marks).map((span) => line.text.slice(...span)))].join(", ")];
  const [from, to] = found[0];
  return ["…", ...stretch({ ...line, marks: [] }, Math.max(0, from - 10), Math.min(line.text.length, to + 30), found)];
}

function row(line, place) {
  const found = matches(line, pattern);
  const [before, target, after] = markedUp(line, 130, found);
  return element("div", {
    id: `row-${place}`, className: `line ${colour(line.sense)}${place === cursor ? " open" : ""}`, role: "option",
    ariaSelected: chosen.has(line), ariaPosInSet: place + 1, ariaSetSize: shown.length,
    onclick: (event) => choose(place, event.shiftKey, event.ctrlKey || event.metaKey),
  },
  element("span", { className: "name" }, ...labelled(line.sense)),
  element("span", { className: "number confidence" }, line.checked ? "✓" : line.sense < 0 ? "" : percent(line.confidence)),
  element("span", { className: "kwic", dir: direction(line) },
    element("span", { className: "before" }, element("span", {}, ...before)), target, element("span", {}, ...after)),
  element("span", { className: "note", dir: direction(line) }, ...sideNote(line, found)),
  ...shownColumns.map((column) => element("bdi", { className: "column" }, cell(column, line))));
}

function drawRows() {
  const { scrollTop, clientHeight } = $("lines");
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
  const last = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
  $("rows").style.transform = `translateY(${first * ROW_HEIGHT}px)`;
  $("rows").replaceChildren(...shown.slice(first, last).map((line, place) => row(line, first + place)));
  $("lines").ariaActiveDescendantElement = $(`row-${cursor}`);
}

function drawDetail() {
  const line = shown[cursor];
  if (!line) {
    $("detail").replaceChildren(element("span", { className: "quiet", lang: "en" },
      "Click a line, or use the arrow keys, to read all of it. Shift and Ctrl choose several lines, and Ctrl+A all. ",
      "A sense's number moves them to that sense, and Enter marks them as checked."));
    return;
  }
  const number = data.lines.line[line.row];
  const origin = [cell(data.source, line), number && `line ${number}`, `id ${data.lines.id[line.row]}`];
  const filled = data.columns.filter((column) => cell(column, line));
  const facts = [origin.filter(Boolean).join(", "), ...filled.map((column) => `${column.name}: ${cell(column, line)}`)];
  const [before, target, after] = markedUp(line, Infinity, matches(line, pattern));
  $("detail").replaceChildren(
    element("span", { className: "quiet" }, facts.join(" · ")),
    element("p", { dir: direction(line) }, ...before, target, ...after));
  $("detail").scrollTop = Math.max(0, target.offsetTop + 2 * target.offsetHeight - $("detail").clientHeight);
}

function drawMoves() {
  const button = (id, onclick, ...label) => element("button", { id, onclick, disabled: !chosen.size }, ...label);
  $("move").replaceChildren(
    element("span", {}, `Move ${chosen.size > 1 ? counted(chosen.size) : "the line"} to`),
    ...[...senses.keys(), ...APART.keys()].map((sense) => button(`move-${sense}`, () => move(sense), ...labelled(sense))),
    button("move-new", () => addSense([...chosen]), "a new sense"));
  oneTabStop($("move"));
}

function drawChoice() {
  drawRows();
  drawDetail();
  drawMoves();
}

function choose(place, extending = false, toggling = false) {
  const line = shown[cursor = place];
  if (!extending || anchor < 0) anchor = place;
  if (!toggling) chosen = new Set(shown.slice(Math.min(anchor, place), Math.max(anchor, place) + 1));
  else if (!chosen.delete(line)) chosen.add(line);
  const { scrollTop, clientHeight } = $("lines");
  $("lines").scrollTop = Math.min(place * ROW_HEIGHT, Math.max(scrollTop, (place + 1) * ROW_HEIGHT - clientHeight));
  drawChoice();
  $("detail").parentNode.scrollIntoView({ block: "nearest" });
}

function move(sense) {
  setEdits([...edits, moveEdit(chosen, sense)], `Moved ${counted(chosen.size)} to “${senseName(sense)}”.`);
}

function onKey(event) {
  const { key, shiftKey } = event;
  const page = Math.floor($("lines").clientHeight / ROW_HEIGHT) - 1;
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[key];
  if (event.altKey || !shown.length) return;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "a") return;
    chosen = new Set(shown);
    drawChoice();
  } else if (step) {
    const place = Math.max(0, Math.min(cursor + step, shown.length - 1));
    // At either end the key scrolls the page, as it does elsewhere.
    if (place === cursor) return;
    choose(place, shiftKey);
  } else if (key === "Escape") {
    [chosen, cursor, anchor] = [new Set(), -1, -1];
    drawChoice();
  } else if (chosen.size && key === "Enter") setEdits([...edits, moveEdit(chosen)], `Checked ${counted(chosen.size)}.`);
  else if (chosen.size && /^\d$/.test(key) && (key === "0" || senses.has(key - 1))) move(key - 1);
  else return;
  event.preventDefault();
}

/** Work out the lines to show. Those that were chosen stay so; if they have gone, the next line takes their place. */
function refresh() {
  const [sense, value, order] = ["sense", "value", "order"].map((id) => $(id).value);
  const [column, onlyChecked] = [metadata[$("column").value], $("only-checked").checked];
  const firstChosen = shown.findIndex((line) => chosen.has(line));
  const open = shown[cursor];
  pattern = searchPattern($("search").value);
  shown = (sorted[order] ??= ORDERS[order]()).filter((line) =>
    (sense === "" || line.sense === Number(sense))
    && (value === "" || column.codes[line.row] === Number(value))
    && (!onlyChecked || line.checked)
    && (requiredWord === null || line.words.includes(requiredWord))
    && (!pattern || line.text.search(pattern) >= 0));
  chosen = new Set(shown.filter((line) => chosen.has(line)));
  anchor = cursor = chosen.size ? shown.indexOf(open) : Math.min(firstChosen, shown.length - 1);
  if (!chosen.size && cursor >= 0) chosen.add(shown[cursor]);

  shownColumns = [...new Set([metadata[order], value && column, ...metadata.filter((one) => one !== data.source)])]
    .filter(Boolean).slice(0, SHOWN_COLUMNS);
  $("concordance").style.setProperty("--columns", shownColumns.map(() => "92px").join(" ") || " ");
  $("titles").replaceChildren(
    element("span", { className: "name" }, element("bdi", {}, "Sense")),
    element("span", { className: "number confidence" }, "Confidence"), element("span", {}),
    element("span", { className: "note" }, pattern ? "First match" : "Tinted words"),
    ...shownColumns.map(({ name }) => element("bdi", { className: "column" }, name)));
  $("word-filter").hidden = requiredWord === null;
  $("word-filter").textContent = `with “${data.words[requiredWord]}” ✕`;
  $("count").value = `${thousands(shown.length)} of ${counted(lines.length)}`;
  $("export").disabled = !shown.length;
  $("extent").style.height = `${shown.length * ROW_HEIGHT}px`;
  drawChoice();
}

function filter() {
  chosen = new Set();
  $("lines").scrollTop = 0;
  refresh();
}

function offerValues() {
  const values = metadata[$("column").value]?.values ?? [];
  $("value").replaceChildren(new Option("all", ""), ...values.map((value, code) => new Option(value ?? "(none)", code)));
}

/** Go to the lines of a sense, of one of `data.words`, or of a value of the column `data.by`. */
function showLines({ sense = "", word = null, group = "" }) {
  $("filters").reset();
  offerValues();
  [$("sense").value, $("value").value, requiredWord] = [sense, group, word];
  filter();
  $("lines").focus({ preventScroll: true });
  $("concordance").scrollIntoView({ block: "nearest" });
}

// A spreadsheet would run a cell that starts like a formula; after an apostrophe it stays text.
function csvCell(value) {
  const text = String(value ?? "");
  return `"${(/^'*\s*[=+\-@]/.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
}

// A spreadsheet would save true and false in its own language.
const yesOrNo = (flag) => flag ? "yes" : "no";

function exportCsv() {
  const nowCalled = new Map([...senses.values()].flatMap(({ name, parts }) => parts.map((part) => [part, name])));
  const renamed = data.senses.map(({ name }, sense) => [name, nowCalled.get(sense)]).filter(([was, is]) => was !== is);
  const own = {
    id: ({ row }) => data.lines.id[row],
    word: () => data.word,
    sense: ({ sense }) => senses.get(sense)?.name,
    confidence: (line) => line.checked ? 1 : line.confidence,
    checked: (line) => yesOrNo(line.checked),
    source: (line) => cell(data.source, line),
    line: ({ row }) => data.lines.line[row],
    left: ({ text, start }) => text.slice(0, start),
    form: ({ text, start, end }) => text.slice(start, end),
    right: ({ text, end }) => text.slice(end),
    text: (line) => line.text,
    target_start: ({ row }) => data.lines.start[row],
    target_end: ({ row }) => data.lines.end[row],
    is_name: (line) => yesOrNo(line.sense === PROPER_NAME),
    induced_sense: ({ induced }) => data.senses[induced]?.name,
    page_sense: ({ induced }) => nowCalled.get(induced),
    // The filters may leave no line of a renamed sense.
    renamed_senses: (line) => line === shown[0] && renamed.length ? JSON.stringify(Object.fromEntries(renamed)) : "",
  };
  const header = [...Object.keys(own), ...data.columns.map(({ name }) => Object.hasOwn(own, name) ? `${name}_in_source` : name)];
  const getters = [...Object.values(own), ...data.columns.map((column) => (line) => cell(column, line))];
  const rows = [header, ...shown.map((line) => getters.map((get) => get(line)))];
  // Without the byte-order mark, Excel does not read UTF-8.
  download(`${data.word}-concordance.csv`, "text/csv", ["\ufeff", rows.map((cells) => `${cells.map(csvCell)}\r\n`).join("")]);
}

views.push(() => {
  const before = $("sense").value;
  const offered = [...senses.keys(), ...APART.keys()];
  $("sense").replaceChildren(new Option("all", ""), ...offered.map((sense) => new Option(senseName(sense), sense)));
  $("sense").value = offered.some((sense) => String(sense) === before) ? before : "";
  refresh();
});
metadata.forEach(({ name, values }, place) => {
  $("order").append(new Option(name, place));
  if (values.length <= MOST_VALUES || name === data.by) $("column").append(new Option(name, place));
});
offerValues();
$("where").hidden = !$("column").length;
$("filters").oninput = ({ target }) => {
  if (target === $("column")) offerValues();
  filter();
};
$("filters").onsubmit = (event) => { event.preventDefault(); $("lines").focus(); };
$("word-filter").onclick = () => { requiredWord = null; filter(); $("search").focus(); };
$("export").onclick = exportCsv;
$("lines").onscroll = drawRows;
$("lines").onkeydown = onKey;
new ResizeObserver(drawRows).observe($("lines"));
