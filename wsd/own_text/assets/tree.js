// The hub tree: the target in the middle, its senses on either side, and their hubs and words further out.

const LEAF_HEIGHT = 19;
const LEVEL_GAP = 26;
const svg = $("tree");

function shape(tag, attributes, ...children) {
  const made = document.createElementNS(svg.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const links = shape("g", {});
const canvas = svg.appendChild(shape("g", {}, links));

function vertex(kind, label, sense, tip, action) {
  const text = shape("text", {}, label);
  const group = coloured(shape("g", { class: kind }, shape("title", {}, tip), text), sense);
  if (action) {
    group.role = "button";
    group.tabIndex = 0;
    group.onclick = action;
    group.onkeydown = (event) => event.key === "Enter" && action();
  }
  canvas.append(group);
  return { group, text, sense, width: text.getComputedTextLength(), children: [] };
}

const leaves = (node) => node.children.reduce((sum, child) => sum + leaves(child), 0) || 1;

/** Lay out `node` in the band that starts at `top`, going out from `x` to the right (side 1) or left (-1). */
function place(node, parent, x, top, side) {
  const y = top + leaves(node) * LEAF_HEIGHT / 2;
  const bend = (parent.x + x) / 2;
  links.append(coloured(shape("path", { d: `M${parent.x},${parent.y}C${bend},${parent.y} ${bend},${y} ${x},${y}` }), node.sense));
  node.group.setAttribute("transform", `translate(${x},${y})`);
  node.group.append(shape("circle", { r: node.radius }));
  node.text.setAttribute("x", side * (node.radius + 4));
  node.text.setAttribute("text-anchor", side > 0 ? "start" : "end");
  const end = { x: x + side * (node.radius + node.width + 8), y };
  for (const child of node.children) {
    place(child, end, end.x + side * LEVEL_GAP, top, side);
    top += leaves(child) * LEAF_HEIGHT;
  }
}

function drawTree() {
  const root = vertex("root", data.word, NO_EVIDENCE, data.word);
  root.text.setAttribute("text-anchor", "middle");
  const branches = data.senses.map(({ name, size }, sense) => {
    const branch = vertex("branch", name, sense, `A sense: ${thousands(size)} lines`, () => showLines({ sense }));
    branch.text.id = `branch-${sense}`;
    return { ...branch, radius: 7 };
  });
  const commonest = Math.max(...data.tree.map(({ frequency }) => frequency));
  const nodes = new Map(data.tree.map(({ word, sense, parent, frequency }) => [word, {
    ...vertex(parent === null ? "hub" : "leaf", data.words[word], sense, `In ${thousands(frequency)} lines`,
      () => showLines({ word })),
    radius: 2 + 4 * Math.sqrt(frequency / commonest),
  }]));
  for (const { word, sense, parent } of data.tree) (nodes.get(parent) ?? branches[sense]).children.push(nodes.get(word));

  const height = (side) => side.reduce((sum, branch) => sum + (leaves(branch) + 1) * LEAF_HEIGHT, 0);
  const [left, right] = [[], []];
  for (const branch of branches) (height(left) <= height(right) ? left : right).push(branch);
  for (const [members, side] of [[left, -1], [right, 1]]) {
    const start = { x: side * (root.width / 2 + 6), y: 0 };
    let top = (LEAF_HEIGHT - height(members)) / 2;
    for (const branch of members) {
      place(branch, start, start.x + side * LEVEL_GAP, top, side);
      top += height([branch]);
    }
  }
}

let view;
function look(x, y, width, height) {
  view = { x, y, width, height };
  svg.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
}

function zoom(factor) {
  const { x, y, width, height } = view;
  look(x + width * (1 - factor) / 2, y + height * (1 - factor) / 2, width * factor, height * factor);
}

function fit() {
  const { x, y, width, height } = canvas.getBBox();
  look(x, y, width, height);
  // A small tree is not blown up to fill the panel.
  zoom(Math.max(1.06, Math.min(svg.clientWidth / width, svg.clientHeight / height)));
}

$("zoom-in").onclick = () => zoom(1 / 1.3);
$("zoom-out").onclick = () => zoom(1.3);
$("zoom-fit").onclick = fit;
svg.onpointermove = ({ buttons, movementX, movementY }) => {
  const scale = svg.getScreenCTM().a;
  if (buttons === 1) look(view.x - movementX / scale, view.y - movementY / scale, view.width, view.height);
};
// Pinching arrives as the wheel with Ctrl; the plain wheel still scrolls the page.
svg.onwheel = (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoom(Math.exp(event.deltaY / 300));
};
drawTree();
svg.style.height = `${canvas.getBBox().height + 2 * LEAF_HEIGHT}px`;
fit();
