// The side panel, the search box and the keys. Names only ever enter the page as text.
const MOST_LISTED = 200;
const run = [firstMoment()];
const now = () => run.at(-1);
const nameOf = (step) => (step === undefined ? "start" : step === null ? "goal" : `s${step}`);
const stepOf = (box) => (box?.shape === "box" ? Number(box.name.slice(1)) : undefined);

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function fill(id, items, toElement = (text) => element("li", text)) {
  const rest = items.length - MOST_LISTED;
  const note = rest > 0 ? [`and ${rest} more`] : items.length ? [] : ["nothing"];
  byId(id).replaceChildren(
    ...items.slice(0, MOST_LISTED).map(toElement), ...note.map((text) => element("li", text)));
}

function changeItem({ value, text }) {
  const [sign, className] = [["− ", "removed"], ["+ ", "added"], ["? ", ""]][value] ?? ["", ""];
  return element("li", sign + text, className);
}

function showRun() {
  const moment = now(), options = optionsAt(moment);
  const done = run.slice(1).filter((past) => !past.picks && past.from !== undefined).length;
  const isOver = moment.step === null;
  byId("progress").textContent = `After ${done} action${done === 1 ? "" : "s"}`;
  byId("action").textContent = isOver ? "Goal reached" : plan.steps[moment.step]?.do ?? "Start";
  byId("question").textContent = options.length < 2 ? ""
    : plan.observability === "partial" ? "What is observed?"
    : options[0].settled ? `It gives ${options[0].settled}. What else?` : "How does it turn out?";
  const hadFocus = byId("choices").contains(document.activeElement);
  byId("choices").replaceChildren(...options.map(({ text }, index) => Object.assign(
    element("button", `${index + 1}. ${text || "Do it"}`), { onclick: () => choose(index) })));
  if (hadFocus) (byId("choices").firstChild ?? byId("restart")).focus();
  byId("back").disabled = run.length === 1;
  byId("skip").disabled = options.length !== 1;
  fill("changes", moment.changes, changeItem);
  byId("state").parentElement.hidden = plan.observability === "python";
  byId("state-title").textContent = plan.observability === "full" ? "True now" : "Known to be true";
  fill("state", plan.atoms.filter((_, atom) => moment.state[atom] === TRUE).sort());

  const name = nameOf(moment.step);
  marks.taken = homes.get(nameOf(moment.from)).leaving.find((arrow) => arrow.target.name === name);
  marks.here = isOver ? marks.taken.target : homes.get(name);
  reveal(marks.here);
}

function choose(index) {
  const option = optionsAt(now())[index];
  if (option) run.push(option.take());
  showRun();
}

function skip() {
  // Where the outcomes are hidden, one option may go round a loop for ever.
  for (let left = plan.steps.length; left > 0; left--) {
    const options = optionsAt(now());
    if (options.length !== 1) break;
    run.push(options[0].take());
  }
  showRun();
}

function rewindTo(length) {
  run.length = Math.max(1, length);
  showRun();
}

function describe(step) {
  const target = (goto) => (goto === null ? "stop" : `step ${goto}, ${plan.steps[goto].do}`);
  return [
    ...(step.when.length ? [`when ${step.when.map(literalText).join(" and ")}`] : []),
    ...step.then.map((branch, index) => {
      const test = testText(branch);
      return `${test ? `if ${test}` : index ? "else" : "then"}: ${target(branch.goto)}`;
    }),
  ];
}

function select(box) {
  const step = plan.steps[stepOf(box)];
  marks.selected = step && box;
  byId("details").hidden = !step;
  if (!step) return redraw();
  byId("selected").textContent = `Step ${stepOf(box)}: ${step.do}`;
  fill("facts", describe(step));
  reveal(box);
}

let matches = [], matchIndex = 0;

function showMatch(offset) {
  const { length } = matches;
  matchIndex = length && (matchIndex + offset + length) % length;
  byId("matches").value = length ? `${matchIndex + 1} of ${length}` : byId("search").value && "no match";
  select(matches[matchIndex]);
}

function search() {
  const wanted = byId("search").value.trim().toLowerCase();
  const having = (textOf) => boxes.filter((box) => (
    wanted && box.shape === "box" && textOf(plan.steps[stepOf(box)]).toLowerCase().includes(wanted)));
  marks.matches = new Set(
    [...having((step) => step.do), ...having((step) => step.then.map(testText).join("\n"))]);
  [matches, matchIndex] = [[...marks.matches], 0];
  showMatch(0);
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark"
                                   : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

const commands = [
  ["back", ["b", "Backspace"], () => rewindTo(run.length - 1)],
  ["skip", ["n"], skip],
  ["restart", ["r"], () => rewindTo(1)],
  ["zoom-in", ["+", "="], () => zoom(1.5)],
  ["zoom-out", ["-"], () => zoom(1 / 1.5)],
  ["fit", ["0"], fit],
  ["theme", ["t"], switchTheme],
  [null, ["/"], () => byId("search").select()],
  [null, ["ArrowLeft"], () => pan(-120, 0)],
  [null, ["ArrowRight"], () => pan(120, 0)],
  [null, ["ArrowUp"], () => pan(0, -120)],
  [null, ["ArrowDown"], () => pan(0, 120)],
  ...[..."123456789"].map((key, index) => [null, [key], () => choose(index)]),
];
for (const [id, , command] of commands) if (id) byId(id).onclick = command;

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === byId("search")) {
    if (event.key === "Enter") showMatch(event.shiftKey ? -1 : 1);
    if (event.key === "Escape") graph.focus();
    return;
  }
  if (event.key.startsWith("Arrow") && event.target.closest("aside")) return;
  const command = commands.find(([, keys]) => keys.includes(event.key))?.[2];
  if (command) {
    event.preventDefault();
    command();
  }
});
byId("search").addEventListener("input", search);
listenToPointer(select);
fit();
showRun();
