// The page's data, and how a line of it is shown. Users' text only ever becomes text nodes.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const NO_EVIDENCE = -1;

const lines = data.lines.map(([id, file, line, sense, confidence, before, target, after, marks, words]) => (
  { id, file: data.files[file], line, sense, confidence, before, target, after, marks, words }
));

const senseName = (sense) => data.senses[sense]?.name ?? "no evidence";
const wholeText = (line) => line.before + line.target + line.after;
const thousands = (number) => number.toLocaleString("en");
const percent = (fraction) => `${Math.round(100 * fraction)}%`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function coloured(node, sense) {
  node.style.setProperty("--sense", data.senses[sense]?.colour ?? "var(--quiet)");
  return node;
}

// Spans count code points, as Python does, and JavaScript's strings do not.
const span = (line) => [[...line.before].length, [...line.before + line.target].length];

function markedWords(line) {
  const characters = [...wholeText(line)];
  return [...new Set(line.marks.map(([start, end]) => characters.slice(start, end).join("")))];
}

/** The nodes before the target, the target, and those after it: at most `reach` characters a side. */
function markedUp(line, reach = Infinity) {
  const characters = [...wholeText(line)];
  const [start, end] = span(line);
  const text = (from, to) => {
    const piece = characters.slice(from, to).join("");
    return reach === Infinity ? piece : piece.replace(/\s+/g, " ");
  };
  const nodes = (from, to) => {
    const found = [];
    for (const [markStart, markEnd] of line.marks) {
      if (markStart < from || markEnd > to) continue;
      found.push(text(from, markStart), element("mark", {}, text(markStart, markEnd)));
      from = markEnd;
    }
    return [...found, text(from, to)];
  };
  const before = start <= reach ? nodes(0, start)
    : ["…", ...nodes(Math.min(start, Math.max(start - reach, characters.indexOf(" ", start - reach))), start)];
  const after = characters.length - end <= reach ? nodes(end, characters.length)
    : [...nodes(end, Math.max(characters.lastIndexOf(" ", end + reach), end + 1)), "\u00a0…"];
  return [before, element("b", {}, text(start, end)), after];
}
