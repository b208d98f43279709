// The page's data, and how a line of it is shown. Users' text only ever becomes text nodes.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const [NO_SENSE, PROPER_NAME] = [-1, -2];
const APART = new Map([[NO_SENSE, "no sense"], [PROPER_NAME, "proper name"]]);
const RIGHT_TO_LEFT = /^\P{L}*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** Spans count code points, as Python does, and JavaScript's strings do not. */
const inUnits = (text, offsets) =>
  /[\ud800-\udbff]/.test(text) ? offsets.map((offset) => [...text].slice(0, offset).join("").length) : offsets;

// `sense` and `checked` follow the user's edits. `marks` holds the starts and ends of the deciding words, in turn.
const lines = data.lines.text.map((text, row) => {
  const { start, end, marks, sense, confidence, words } = data.lines;
  const [first, last, ...others] = inUnits(text, [start[row] ?? 0, end[row] ?? 0, ...marks[row]]);
  return {
    row, text, start: first, end: last, marks: others, words: words[row], confidence: confidence[row],
    induced: sense[row], sense: sense[row], checked: false,
  };
});

const cell = (column, line) => column.values[column.codes[line.row]] ?? "";
const thousands = (number) => number.toLocaleString("en");
const counted = (number, noun = "line") => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (fraction) => `${Math.round(100 * fraction)}%`;
const colour = (sense) => sense < 0 ? "apart" : `colour-${sense % data.colours}`;
const spans = (offsets) => offsets.flatMap((start, place) => place % 2 ? [] : [[start, offsets[place + 1]]]);

/** By the target's script, since a line may begin with a foreign word. */
const direction = (line) => RIGHT_TO_LEFT.test(line.text.slice(line.start, line.end) || line.text) ? "rtl" : "ltr";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A sense's number on its colour, so that nobody has to go by the colour alone. */
const badge = (sense) => element("span", { className: `badge ${colour(sense)}` }, sense < 0 ? "–" : sense + 1);
const labelled = (sense) => [badge(sense), element("bdi", {}, senseName(sense))];

const ALIKE = [["'", "’", "‘", "ʼ"], ['"', "“", "”", "„", "«", "»"], ["-", "‐", "‑", "–"], ["е", "ё", "е\u0308"], ["i", "İ"]];
// Soft hyphens, stress marks, and the vowel points of Hebrew and Arabic.
const UNTYPED = "[\\u00ad\\u0301\\u0591-\\u05bd\\u05c1\\u05c2\\u064b-\\u0652]*";

/** What finds a query in the text as it stands, so that matches can be marked and no folded copy is needed. */
function searchPattern(query) {
  const parts = [...query.trim().normalize().replace(/\s+/g, " ")].map((character) => {
    if (character === " ") return "\\s+";
    const spellings = ALIKE.find((group) => group.includes(character.toLowerCase())) ?? [character, character.normalize("NFD")];
    return `(?:${[...new Set(spellings)].map((one) => one.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|")})`;
  });
  return parts.length ? new RegExp(parts.join(UNTYPED), "giu") : null;
}

const matches = (line, pattern) =>
  pattern ? [...line.text.matchAll(pattern)].map((match) => [match.index, match.index + match[0].length]) : [];

/** A stretch of a line as nodes, with the deciding words tinted and the `found` spans marked. */
function stretch(line, from, to, found = []) {
  const deciding = spans(line.marks);
  const inside = [...deciding, ...found].flat().filter((edge) => from < edge && edge < to);
  const edges = [...new Set([from, ...inside, to])].sort((one, other) => one - other);
  return edges.slice(1).map((end, place) => {
    const holds = ([first, last]) => first < end && end <= last;
    const text = line.text.slice(edges[place], end).toWellFormed();
    if (found.some(holds)) return element("mark", {}, text);
    return deciding.some(holds) ? element("span", { className: `deciding ${colour(line.induced)}` }, text) : text;
  });
}

/** The nodes before the target, the target, and those after it: about `reach` characters a side, in whole words. */
function markedUp(line, reach = Infinity, found = []) {
  const { text, start, end } = line;
  const [opening, closing] = [text.indexOf(" ", start - reach), text.lastIndexOf(" ", end + reach)];
  const from = start <= reach ? 0 : opening >= 0 && opening < start ? opening : start - reach;
  const to = text.length - end <= reach ? text.length : closing > end ? closing : end + reach;
  return [
    [from ? "…" : "", ...stretch(line, from, start, found)],
    element("b", {}, ...stretch(line, start, end, found)),
    [...stretch(line, end, to, found), to < text.length ? "\u00a0…" : ""],
  ];
}

/** Make a group of controls one stop of the Tab key, within which the arrow keys move. */
function oneTabStop(group) {
  const controls = [...group.querySelectorAll("button, [role=button]")];
  const offer = (chosen) => controls.forEach((control) => { control.tabIndex = control === chosen ? 0 : -1; });
  offer(controls[0]);
  for (const control of controls) control.addEventListener("focus", () => offer(control));
  group.onkeydown = (event) => {
    const place = controls.indexOf(event.target);
    const next = controls[{
      ArrowRight: place + 1, ArrowDown: place + 1, ArrowLeft: place - 1, ArrowUp: place - 1, Home: 0, End: controls.length - 1,
    }[event.key]];
    if (!next || event.altKey) return;
    event.preventDefault();
    next.focus();
  };
  return group;
}

function download(name, type, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
