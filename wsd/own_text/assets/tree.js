// The hub tree: the target in the middle, its senses on either side, and their hubs and words further out.
// It lies in a panel that scrolls, so that touch, the wheel and the keyboard move it as they move anything else.

const LEAF_HEIGHT = 22;
const LEVEL_GAP = 24;
const MARGIN = 14;
const NARROW = 700;
const LEAST_FITTED_SCALE = 0.8;
const LONGEST_LABEL = 28;
const [svg, treeView] = [$("tree"), $("tree-view")];
let extent = { width: 0, height: 0 };
let zoomed = 1;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS(svg.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

let tipOwner = null;
function showTip(group, text) {
  [tipOwner, $("tip").textContent, $("tip").hidden] = [group, text, false];
  placeTip();
}

function placeTip() {
  if ($("tip").hidden) return;
  const [tip, { left, width, top }] = [$("tip"), tipOwner.getBoundingClientRect()];
  const furthest = document.documentElement.clientWidth - tip.offsetWidth - 4;
  tip.style.left = `${scrollX + Math.max(4, Math.min(left + (width - tip.offsetWidth) / 2, furthest))}px`;
  tip.style.top = `${scrollY + Math.max(4, top - tip.offsetHeight - 4)}px`;
}

const hideTip = () => { $("tip").hidden = true; };

function vertex(kind, label, sense, radius, tip, action) {
  const characters = [...label];
  const text = shape("text", {}, characters.length > LONGEST_LABEL ? `${characters.slice(0, LONGEST_LABEL).join("")}…` : label);
  const group = shape("g", { class: `${kind} ${colour(sense)}` }, shape("circle", { r: radius }), text);
  if (action) {
    [group.role, group.onclick] = ["button", action];
    group.onkeydown = (event) => {
      if (event.key === "Escape") hideTip();
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      action();
    };
    group.onpointerenter = ({ buttons }) => { if (!buttons) showTip(group, tip()); };
    group.onfocus = () => { if (group.matches(":focus-visible")) showTip(group, tip()); };
    group.onpointerleave = group.onblur = hideTip;
  }
  return { group, text, sense, radius, children: [] };
}

function wordTip(word, sense) {
  const holding = lines.filter((line) => line.words.includes(word));
  const own = holding.filter((line) => line.sense === sense).length;
  return `In ${counted(holding.length)}, ${own === holding.length ? "all" : thousands(own)} of sense ${sense + 1}`;
}

/** A branch per sense, with the hubs of all the induced senses that it is made of. */
function branches() {
  const commonest = Math.max(...data.tree.map(({ frequency }) => frequency));
  const bySense = Map.groupBy(data.tree, ({ sense }) => sense);
  return [...senses].map(([sense, { name, parts, lines: own }]) => {
    const branch = vertex("branch", name, sense, 7, () => `Sense ${sense + 1}: ${counted(own.length)}`, () => showLines({ sense }));
    for (const words of parts.map((part) => bySense.get(part) ?? [])) {
      const nodes = new Map(words.map(({ word, parent, frequency }) => [word, vertex(
        parent === null ? "hub" : "leaf", data.words[word], sense, 2 + 4 * Math.sqrt(frequency / commonest),
        () => wordTip(word, sense), () => showLines({ word }))]));
      for (const { word, parent } of words) (nodes.get(parent) ?? branch).children.push(nodes.get(word));
    }
    return branch;
  });
}

const descendants = (node) => [node, ...node.children.flatMap(descendants)];
const bandHeight = (node) => node.children.reduce((sum, child) => sum + bandHeight(child), 0) || LEAF_HEIGHT;

/** Lay out `node` in the band that starts at `top`, going out from `start` to the right (side 1) or left (-1). */
function place(node, start, top, side) {
  const [x, y] = [start.x + side * LEVEL_GAP, top + bandHeight(node) / 2];
  const bend = (start.x + x) / 2;
  svg.prepend(shape("path", { class: colour(node.sense), d: `M${start.x},${start.y}C${bend},${start.y} ${bend},${y} ${x},${y}` }));
  node.group.setAttribute("transform", `translate(${x},${y})`);
  node.text.setAttribute("x", side * (node.radius + 4));
  node.text.setAttribute("text-anchor", side > 0 ? "start" : "end");
  for (const child of node.children) {
    place(child, { x: x + side * (node.radius + node.width + 8), y }, top, side);
    top += bandHeight(child);
  }
}

function drawTree() {
  const { scrollLeft, scrollTop, offsetWidth } = treeView;
  const root = vertex("root", data.word, NO_SENSE, 0);
  root.text.setAttribute("text-anchor", "middle");
  root.children = branches();
  const nodes = descendants(root);
  svg.replaceChildren(...nodes.map(({ group }) => group));
  // Labels are measured at their own size, since small type is not drawn to scale.
  svg.removeAttribute("viewBox");
  for (const node of nodes) node.width = node.text.getComputedTextLength();

  const height = (side) => side.reduce((sum, branch) => sum + bandHeight(branch) + LEAF_HEIGHT / 2, -LEAF_HEIGHT / 2);
  const [left, right] = [[], []];
  for (const branch of root.children) (offsetWidth > NARROW && height(left) < height(right) ? left : right).push(branch);
  if (offsetWidth <= NARROW) root.group.remove();
  for (const [members, side] of [[left, -1], [right, 1]]) {
    let top = -height(members) / 2;
    for (const branch of members) {
      place(branch, { x: side * (root.width / 2 + 6), y: 0 }, top, side);
      top += bandHeight(branch) + LEAF_HEIGHT / 2;
    }
  }
  const { x, y, width, height: drawn } = svg.getBBox();
  extent = { width: width + 2 * MARGIN, height: drawn + 2 * MARGIN };
  svg.setAttribute("viewBox", `${x - MARGIN} ${y - MARGIN} ${extent.width} ${extent.height}`);
  treeView.style.height = `${Math.ceil(extent.height * fittedScale()) + 4}px`;
  zoom(1);
  treeView.scrollTo(scrollLeft, scrollTop);
  oneTabStop(svg);
}

const fittedScale = () => Math.max(LEAST_FITTED_SCALE, Math.min(1, (treeView.offsetWidth - 20) / extent.width));

/** About the middle of the panel. */
function zoom(factor) {
  const { scrollLeft, scrollTop, clientWidth, clientHeight, scrollWidth, scrollHeight } = treeView;
  zoomed = Math.max(0.3, Math.min(zoomed * factor, 4));
  for (const side of ["width", "height"]) svg.setAttribute(side, extent[side] * fittedScale() * zoomed);
  treeView.scrollTo(
    (scrollLeft + clientWidth / 2) * treeView.scrollWidth / scrollWidth - clientWidth / 2,
    (scrollTop + clientHeight / 2) * treeView.scrollHeight / scrollHeight - clientHeight / 2);
  treeView.classList.toggle("movable", treeView.scrollWidth > treeView.clientWidth || treeView.scrollHeight > treeView.clientHeight);
  hideTip();
}

let grip = null;
treeView.onpointerdown = ({ pointerType, button, target, clientX: x, clientY: y }) => {
  const isOnTree = pointerType === "mouse" && button === 0 && svg.contains(target);
  grip = isOnTree ? { x, y, left: treeView.scrollLeft, top: treeView.scrollTop } : null;
};
treeView.onpointermove = ({ buttons, pointerId, clientX, clientY }) => {
  if (buttons !== 1) grip = null;
  if (!grip || (!treeView.hasPointerCapture(pointerId) && Math.hypot(clientX - grip.x, clientY - grip.y) < 5)) return;
  // With the pointer captured, the drag goes on outside the panel, and its end is no click on a word.
  treeView.setPointerCapture(pointerId);
  treeView.scrollTo(grip.left + grip.x - clientX, grip.top + grip.y - clientY);
};
// Pinching arrives as the wheel with Ctrl.
treeView.onwheel = (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoom(Math.exp(-event.deltaY / 300));
};
treeView.onscroll = placeTip;
$("zoom-in").onclick = () => zoom(1.3);
$("zoom-out").onclick = () => zoom(1 / 1.3);
$("zoom-fit").onclick = () => zoom(1 / zoomed);
addEventListener("resize", drawTree);
views.push(drawTree);
