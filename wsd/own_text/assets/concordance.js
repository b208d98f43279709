// The concordance. Only the rows in view exist, so its length costs nothing.

const ROW_HEIGHT = 28;
const SPARE_ROWS = 10;
const SORTED_WORDS = 3;
const collator = new Intl.Collator(data.language);
const folded = (text) => text.normalize().toLowerCase().replace(/\s+/g, " ");
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

function alphabetical(keyOf) {
  return lines.map((line) => [keyOf(line).slice(0, SORTED_WORDS).join(" "), line])
    .sort(([one], [other]) => collator.compare(one, other))
    .map(([, line]) => line);
}

const ORDERS = {
  input: () => lines,
  surest: () => lines.toSorted((one, other) => other.confidence - one.confidence),
  doubtful: () => lines.toSorted((one, other) => one.confidence - other.confidence),
  left: () => alphabetical((line) => wordsOf(line.before.slice(-60)).reverse()),
  right: () => alphabetical((line) => wordsOf(line.after.slice(0, 60))),
};
const sorted = {};
let shown = lines;
let chosen = null;
let requiredWord = null;

function row(line) {
  const [before, target, after] = markedUp(line, 130);
  return coloured(element("div", { className: line === chosen ? "line chosen" : "line", onclick: () => choose(line) },
    element("span", { className: "name" }, element("span", { className: "dot" }), senseName(line.sense)),
    element("span", { className: "number quiet", title: "Confidence" },
      line.sense === NO_EVIDENCE ? "" : percent(line.confidence)),
    element("span", { className: "kwic", dir: "auto" },
      element("span", { className: "before" }, element("span", {}, ...before)), target, element("span", {}, ...after)),
    element("span", { className: "quiet" }, markedWords(line).join(", ")),
  ), line.sense);
}

function drawRows() {
  const { scrollTop, clientHeight } = $("lines");
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
  const last = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
  $("rows").style.transform = `translateY(${first * ROW_HEIGHT}px)`;
  $("rows").replaceChildren(...shown.slice(first, last).map(row));
}

function choose(line) {
  chosen = line;
  $("detail").hidden = !line;
  if (line) {
    const place = [line.file, line.line && `line ${line.line}`, `id ${line.id}`].filter(Boolean).join(", ");
    coloured($("detail"), line.sense).replaceChildren(
      element("span", { className: "quiet" }, place), element("p", { dir: "auto" }, ...markedUp(line).flat()));
  }
  drawRows();
}

function step(event) {
  const place = shown.indexOf(chosen) + { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!shown[place]) return;
  event.preventDefault();
  const { scrollTop, clientHeight } = $("lines");
  const top = place * ROW_HEIGHT;
  $("lines").scrollTop = Math.min(top, Math.max(scrollTop, top + ROW_HEIGHT - clientHeight));
  choose(shown[place]);
}

function filter() {
  const sense = $("sense").value;
  const query = folded($("search").value).trim();
  const order = $("order").value;
  shown = (sorted[order] ??= ORDERS[order]()).filter((line) =>
    (sense === "" || line.sense === Number(sense))
    && (requiredWord === null || line.words.includes(requiredWord))
    && (!query || (line.folded ??= folded(wholeText(line))).includes(query)));
  $("word-filter").hidden = requiredWord === null;
  $("word-filter").textContent = `with “${data.words[requiredWord]}” ✕`;
  $("count").value = `${thousands(shown.length)} of ${thousands(lines.length)} lines`;
  $("extent").style.height = `${shown.length * ROW_HEIGHT}px`;
  $("lines").scrollTop = 0;
  choose(null);
}

/** Bring the concordance into view, with the lines of one sense, or those that hold one of `data.words`. */
function showLines({ sense = "", word = null }) {
  $("sense").value = sense;
  $("search").value = "";
  requiredWord = word;
  filter();
  $("concordance").scrollIntoView({ behavior: "smooth", block: "nearest" });
}

// A spreadsheet would run a cell that starts like a formula; after an apostrophe it stays text.
function csvCell(value) {
  const text = String(value ?? "");
  return `"${(/^'*\s*[=+\-@]/.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
}

function exportCsv() {
  const header = ["id", "word", "sense", "confidence", "source", "line", "left", "form", "right", "text",
    "target_start", "target_end"];
  const rows = shown.map((line) => [line.id, data.word, data.senses[line.sense]?.name, line.confidence,
    line.file, line.line, line.before, line.target, line.after, wholeText(line),
    ...(line.target ? span(line) : ["", ""])]);
  const csv = [header, ...rows].map((cells) => `${cells.map(csvCell).join(",")}\r\n`);
  // Without the byte-order mark, Excel does not read UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", ...csv], { type: "text/csv" }));
  element("a", { href, download: `${data.word}-concordance.csv` }).click();
  URL.revokeObjectURL(href);
}

$("sense").append(new Option("all", ""), ...data.senses.map(({ name }, sense) => new Option(name, sense)));
if (lines.some((line) => line.sense === NO_EVIDENCE)) $("sense").append(new Option("no evidence", NO_EVIDENCE));
$("sense").onchange = $("order").onchange = $("search").oninput = filter;
$("word-filter").onclick = () => { requiredWord = null; filter(); };
$("export").onclick = exportCsv;
$("lines").onscroll = window.onresize = drawRows;
$("lines").onkeydown = step;
filter();
