// A card per sense, with its name, share, typical words and best examples; and the senses' shares in each group.

const MOST_WORDS = 15;
const MOST_EXAMPLES = 3;
const MOST_SHARES = 1500;

/** The first of each list, then the second of each, and so on. */
const interleaved = (lists) =>
  [...new Set(lists.flatMap((list) => [...list.entries()]).sort(([one], [other]) => one - other).map(([, item]) => item))];

function linesButton(sense, size) {
  return element("button", { id: `show-${sense}`, className: "link", onclick: () => showLines({ sense }) }, counted(size));
}

/** Each keystroke is kept, so that a reload in mid-word loses nothing. Together they are one edit. */
function nameField(sense) {
  const field = element("input", {
    id: `name-${sense}`, ariaLabel: `The name of sense ${sense + 1}`, dir: "auto", spellcheck: false, autocomplete: "off",
  });
  let original, typed;
  field.onfocus = () => { [original, typed] = [senseName(sense), null]; };
  field.oninput = () => {
    const name = field.value.trim();
    const isTaken = (senseNamed(name) ?? sense) !== sense;
    const earlier = edits.filter((edit) => edit !== typed);
    typed = name && name !== original && !isTaken ? { rename: sense, to: name } : null;
    setEdits(typed ? [...earlier, typed] : earlier, isTaken ? `Another sense is named “${name}”. Merge them to make them one.` : "");
  };
  field.onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) $(`show-${sense}`).focus();
  };
  field.onblur = () => { if (senses.has(sense)) field.value = senseName(sense); };
  return field;
}

function askToMerge(sense) {
  const name = senseName(sense);
  ask(`Merge “${name}” into which sense?`, [...senses.keys()].filter((to) => to !== sense).map((to) => [labelled(to), () => {
    setEdits([...edits, { merge: sense, to }], `Merged “${name}” into “${senseName(to)}”.`);
    $(`show-${to}`).focus();
  }]));
}

function newCard(sense) {
  return element("article", { id: `card-${sense}`, className: `sense panel ${colour(sense)}` },
    element("div", { className: "title" }, badge(sense), nameField(sense), element("b", { className: "share" })),
    element("div", { className: "bar" }), element("div", { className: "about", lang: data.language }),
    element("footer", {}, linesButton(sense, 0),
      element("button", { id: `merge-${sense}`, className: "link", onclick: () => askToMerge(sense) }, "Merge into…")));
}

function fillCard(card, sense, { name, parts, lines: own }, total) {
  const part = (selector) => card.querySelector(selector);
  const induced = (field) => interleaved(parts.map((number) => data.senses[number][field]));
  if (document.activeElement !== part("input")) part("input").value = name;
  part(".share").textContent = percent(own.length / total);
  part(".bar").style.setProperty("--share", `${100 * own.length / total}%`);
  $(`show-${sense}`).textContent = counted(own.length);
  $(`merge-${sense}`).hidden = senses.size === 1;

  const substitutes = induced("substitutes").slice(0, MOST_WORDS).join(", ");
  const words = induced("words").slice(0, MOST_WORDS).map((word) =>
    element("button", { className: "word", onclick: () => showLines({ sense, word }) }, data.words[word]));
  const best = induced("examples").map((row) => lines[row]).filter((line) => line.sense === sense);
  const examples = [...new Set([...best, ...own.slice(0, MOST_EXAMPLES)])].slice(0, MOST_EXAMPLES);
  part(".about").replaceChildren(
    substitutes && element("p", { className: "substitutes", dir: "auto", title: "Words that could stand in its place" }, `≈ ${substitutes}`),
    oneTabStop(element("div", { role: "toolbar", ariaLabel: "Typical words", dir: direction(lines[0]) }, ...words)),
    ...examples.map((line) => element("p", { dir: direction(line) }, ...markedUp(line, 75).flat())),
    own.length ? "" : element("p", { className: "quiet", lang: "en" }, "Choose lines in the concordance, and move them here."));
}

/** Cards are filled in place, since the user may be typing in one. */
function drawCards() {
  const numbers = [...senses.keys()];
  const sizeOf = (sense) => lines.reduce((sum, line) => sum + (line.sense === sense), 0);
  const total = lines.length - sizeOf(PROPER_NAME) || 1;
  for (const card of [...$("senses").children]) if (!senses.has(Number(card.id.slice("card-".length)))) card.remove();
  numbers.forEach((sense, place) => {
    const card = $(`card-${sense}`) ?? $("senses").insertBefore(newCard(sense), $("senses").children[place] ?? null);
    fillCard(card, sense, senses.get(sense), total);
  });
  $("apart").replaceChildren(...[[PROPER_NAME, "Proper names, set apart: "], [NO_SENSE, "No evidence for any sense: "]].map(([sense, label]) => {
    const size = sizeOf(sense);
    return size ? element("span", {}, label, linesButton(sense, size)) : "";
  }));
  if ($("one-sense")) $("one-sense").hidden = senses.size > 1;
}

/** Wilson's 95% interval, as in groups.parquet. It is worked out here so that it follows the edits. */
function interval(size, total) {
  const squared = 1.959964 ** 2;
  const reach = Math.sqrt(squared * (size * (total - size) / total + squared / 4));
  return [-reach, reach].map((side) => Math.max(0, size + squared / 2 + side) / (total + squared));
}

function shareCell(sense, group, size, total) {
  const [low, high] = interval(size, total);
  const style = `--share: ${100 * size / total}%; --low: ${100 * low}%; --high: ${100 * high}%`;
  return element("td", { className: colour(sense) },
    element("button", { style, title: counted(size), onclick: () => showLines({ sense, group }) },
      element("span", { className: "bar interval" }), element("b", {}, percent(size / total)),
      element("small", {}, `${Math.round(100 * low)}–${Math.round(100 * high)}`)));
}

function drawGroups() {
  const [{ values, codes }] = data.columns;
  const sizes = [...senses].map(([sense, { lines: own }]) => {
    const counts = values.map(() => 0);
    for (const line of own) counts[codes[line.row]]++;
    return { sense, counts };
  });
  const groups = values.map((name, group) => ({ name, group, total: sizes.reduce((sum, { counts }) => sum + counts[group], 0) }))
    .filter(({ name, total }) => total && name !== null);
  const drawn = groups.toSorted((one, other) => other.total - one.total).slice(0, Math.ceil(MOST_SHARES / senses.size))
    .sort((one, other) => one.group - other.group);
  $("groups").replaceChildren(
    drawn.length < groups.length ? element("caption", {}, `The ${thousands(drawn.length)} largest of ${counted(groups.length, "group")}`) : "",
    element("thead", {}, element("tr", {}, element("th", {}, data.by), element("th", { className: "number" }, "Lines"),
      ...sizes.map(({ sense }) => element("th", {}, ...labelled(sense))))),
    element("tbody", {}, ...drawn.map(({ name, group, total }) => element("tr", {},
      element("th", { scope: "row" }, element("bdi", {}, name)), element("td", { className: "number quiet" }, thousands(total)),
      ...sizes.map(({ sense, counts }) => shareCell(sense, group, counts[group], total))))));
  oneTabStop($("groups"));
}

views.push(drawCards, ...data.by ? [drawGroups] : []);
