// A card per sense: its name, share, typical words and best examples.

function rename(sense, name) {
  data.senses[sense].name = $("sense").options[sense + 1].text = name;
  $(`branch-${sense}`).textContent = name;
  drawRows();
}

function heading(title, sense, size) {
  return [
    element("div", { className: "heading" }, title,
      element("b", {}, percent(size / lines.length)),
      element("button", { className: "show quiet", onclick: () => showLines({ sense }) },
        `${thousands(size)} ${size === 1 ? "line" : "lines"}`)),
    element("div", { className: "share", style: `width: ${100 * size / lines.length}%` }),
  ];
}

function card({ name, size, words, examples }, sense) {
  const title = element("input", { value: name, ariaLabel: "The sense's name", dir: "auto", spellcheck: false });
  title.oninput = () => rename(sense, title.value.trim() || name);
  return coloured(element("article", { className: "sense panel" },
    ...heading(title, sense, size),
    ...words.map((word) =>
      element("button", { className: "word", onclick: () => showLines({ sense, word }) }, data.words[word])),
    ...examples.map((line) => element("p", { dir: "auto" }, ...markedUp(lines[line], 85).flat())),
  ), sense);
}

$("senses").append(...data.senses.map(card));
const undecided = lines.filter((line) => line.sense === NO_EVIDENCE).length;
if (undecided) {
  const title = element("span", { className: "quiet", style: "flex: 1" }, "No evidence for any sense");
  $("senses").append(element("div", { className: "sense panel" }, ...heading(title, NO_EVIDENCE, undecided)));
}
