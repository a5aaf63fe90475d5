// The drawing. Only what is in view is in the document, and from afar it is a few outlines.
const MOST_DETAILED = 700, LEAST_DETAILED_SCALE = 0.15, LINE_HEIGHT = 14;
const byId = (id) => document.getElementById(id);
const graph = byId("graph"), view = byId("view");

const boxes = plan.boxes.map(([name, shape, emphasis, lines, x, y, width, height]) => (
  { name, shape, emphasis, lines, x, y, width, height, leaving: [] }));
const arrows = plan.arrows.map(([source, target, emphasis, path, lines, x, y]) => (
  { source: boxes[source], target: boxes[target], emphasis, path, lines, x, y }));
for (const arrow of arrows) arrow.source.leaving.push(arrow);
const homes = new Map(
  boxes.filter((box) => box.shape !== "tag").map((box) => [box.name, box]));

const camera = { x: 0, y: 0, scale: 1 };
const marks = { here: null, taken: null, selected: null, matches: new Set() };

function shape(tag, attributes, ...children) {
  const element = document.createElementNS(graph.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const textLines = ({ lines, x, y }) => lines.map((line, row) => (
  shape("text", { x, y: y + (row - (lines.length - 1) / 2) * LINE_HEIGHT }, line)));

const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");

function drawBox(box) {
  const { width, height } = box;
  const rx = box.shape === "box" ? 6 : height / 2;
  const flags = { box: true, [box.shape]: true, [box.emphasis]: true, match: marks.matches.has(box),
                  selected: box === marks.selected, here: box === marks.here };
  const frame = shape("rect", { x: box.x - width / 2, y: box.y - height / 2, width, height, rx });
  return shape("g", { class: classes(flags), "data-name": box.name }, frame, ...textLines(box));
}

function drawArrow(arrow) {
  const flags = { arrow: true, [arrow.emphasis]: true, here: arrow === marks.taken };
  return shape("g", { class: classes(flags) }, shape("path", { d: arrow.path }), ...textLines(arrow));
}

function outline(kind, listed) {
  const d = listed.map((box) => `M${box.x - box.width / 2} ${box.y}h${box.width}`).join("");
  return shape("path", { class: `outline ${kind}`, d });
}

function draw() {
  const { x, y, scale } = camera, width = graph.clientWidth, height = graph.clientHeight;
  const [across, down] = axisScales();
  const reachX = width / 2 / across + 400, reachY = height / 2 / down + 200;
  const spans = (a, b) => Math.min(a.x, b.x) < x + reachX && Math.max(a.x, b.x) > x - reachX
                       && Math.min(a.y, b.y) < y + reachY && Math.max(a.y, b.y) > y - reachY;
  const isSmall = boxes.length < MOST_DETAILED;
  const seen = boxes.filter((box) => isSmall || spans(box, box));
  const lines = arrows.filter((arrow) => isSmall || spans(arrow.source, arrow.target));
  const shift = `${width / 2 - x * across} ${height / 2 - y * down}`;
  view.setAttribute("transform", `translate(${shift}) scale(${across} ${down})`);
  if (seen.length < MOST_DETAILED && scale >= LEAST_DETAILED_SCALE) {
    view.replaceChildren(...lines.map(drawArrow), ...seen.map(drawBox));
  } else {
    view.replaceChildren(
      shape("path", { class: "outline", d: lines.map((arrow) => arrow.path).join("") }),
      ...["box", "goal"].map((kind) => outline(kind, seen.filter((box) => box.shape === kind))),
      outline("loop", seen.filter((box) => box.emphasis === "loop")),
      outline("match", seen.filter((box) => marks.matches.has(box))),
      outline("here", [marks.here]));
  }
}

let frame = 0;
function redraw() {
  frame ||= requestAnimationFrame(() => { frame = 0; draw(); });
}

const bounds = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
for (const { x, y, lines, width, height = 20 } of [...boxes, ...arrows]) {
  const half = (width ?? 6 * Math.max(0, ...lines.map((line) => line.length))) / 2 + 24;
  bounds.left = Math.min(bounds.left, x - half);
  bounds.right = Math.max(bounds.right, x + half);
  bounds.top = Math.min(bounds.top, y - height - 12);
  bounds.bottom = Math.max(bounds.bottom, y + height + 12);
}

const fittingScales = () => [(graph.clientWidth - 24) / (bounds.right - bounds.left),
                             (graph.clientHeight - 24) / (bounds.bottom - bounds.top)];
const fittingScale = () => Math.min(1.5, ...fittingScales());

// From afar an axis stops shrinking once it fits, or a wide plan would be a flat line.
const axisScales = () => fittingScales().map((fitting) => (
  camera.scale < LEAST_DETAILED_SCALE ? Math.max(camera.scale, Math.min(fitting, 1)) : camera.scale));

function fit() {
  camera.x = (bounds.left + bounds.right) / 2;
  camera.y = (bounds.top + bounds.bottom) / 2;
  camera.scale = fittingScale();
  redraw();
}

function pan(right, down) {
  const scales = axisScales();
  camera.x += right / scales[0];
  camera.y += down / scales[1];
  redraw();
}

// The point at (right, down) from the centre stays where it is.
function zoom(factor, right = 0, down = 0) {
  pan(right, down);
  camera.scale = Math.min(4, Math.max(fittingScale() / 2, camera.scale * factor));
  pan(-right, -down);
}

// Make a box readable, moving only if it is not.
function reveal(box) {
  const isOutside = Math.abs(box.x - camera.x) * camera.scale > graph.clientWidth / 2 - 40
                 || Math.abs(box.y - camera.y) * camera.scale > graph.clientHeight / 2 - 20;
  const isTiny = camera.scale < 0.6;
  if (isTiny) camera.scale = 1;
  if (isOutside || isTiny) [camera.x, camera.y] = [box.x, box.y + graph.clientHeight / 5 / camera.scale];
  redraw();
}

function listenToPointer(onPick) {
  let drag = null;
  graph.addEventListener("pointerdown", (event) => {
    const name = event.target.closest("[data-name]")?.dataset.name;
    drag = { name, x: event.clientX, y: event.clientY, distance: 0 };
    graph.setPointerCapture(event.pointerId);
  });
  graph.addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
    if (!drag) return;
    pan(drag.x - x, drag.y - y);
    drag = { ...drag, x, y, distance: drag.distance + Math.hypot(drag.x - x, drag.y - y) };
  });
  graph.addEventListener("lostpointercapture", () => {
    if (drag?.distance < 4) onPick(drag.name === "goal" ? undefined : homes.get(drag.name));
    drag = null;
  });
  graph.addEventListener("wheel", (event) => {
    event.preventDefault();
    const { x, y, width, height } = graph.getBoundingClientRect();
    zoom(2 ** (-event.deltaY / 300), event.clientX - x - width / 2, event.clientY - y - height / 2);
  }, { passive: false });
  new ResizeObserver(redraw).observe(graph);
}
