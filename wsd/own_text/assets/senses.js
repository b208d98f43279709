// A card per sense: its name, share, typical words and best examples.

function rename(sense, name) {
  data.senses[sense].name = $("sense").options[sense + 1].text = name;
  $(`branch-${sense}`).textContent = name;
  drawRows();
}

function linesButton(sense, size) {
  return element("button", { className: "show quiet", onclick: () => showLines({ sense }) },
    `${thousands(size)} ${size === 1 ? "line" : "lines"}`);
}

function card({ name, size, words, examples }, sense) {
  const title = element("input", { value: name, ariaLabel: "The sense's name", dir: "auto", spellcheck: false });
  title.oninput = () => rename(sense, title.value.trim() || name);
  const share = size / lines.length;
  return coloured(element("article", { className: "sense panel" },
    element("div", { className: "heading" }, title, element("b", {}, percent(share)), linesButton(sense, size)),
    element("div", { className: "share", style: `width: ${100 * share}%` }),
    ...words.map((word) =>
      element("button", { className: "word", onclick: () => showLines({ sense, word }) }, data.words[word])),
    ...examples.map((line) => element("p", { dir: "auto" }, ...markedUp(lines[line], 75).flat())),
  ), sense);
}

$("senses").append(...data.senses.map(card));
const undecided = lines.filter((line) => line.sense === NO_EVIDENCE).length;
$("undecided").hidden = !undecided;
$("undecided").append(linesButton(NO_EVIDENCE, undecided));
