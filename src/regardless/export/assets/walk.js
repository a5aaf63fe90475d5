// A run through the plan. Literal 2a says that atom a is true, and 2a + 1 that it is false.
// A moment of the run is {step, from, state, changes}. Its step is null at the goal, and undefined
// before the start is settled. Its state has a value for each atom.
const FALSE = 0, TRUE = 1, UNKNOWN = 2;
const derived = new Set(plan.rules.flat().map(([atom]) => atom));

const valueOf = (literal) => (literal & 1 ? FALSE : TRUE);
const literalText = (literal) => (literal & 1 ? "not " : "") + plan.atoms[literal >> 1];
const testText = (branch) => branch.seen ?? branch.if.map(literalText).join(" and ");

function holds([every, literals, parts], state) {
  const passes = (literal) => state[literal >> 1] === valueOf(literal);
  const partHolds = (part) => holds(part, state);
  return every ? literals.every(passes) && parts.every(partHolds)
               : literals.some(passes) || parts.some(partHolds);
}

function applied(literals, before) {
  const state = before.slice();
  for (const literal of literals) if (literal & 1) state[literal >> 1] = FALSE;
  for (const literal of literals) if (!(literal & 1)) state[literal >> 1] = TRUE;
  for (const atom of derived) state[atom] = FALSE;
  for (const stratum of plan.rules) {
    for (let grew = true; grew; ) {
      grew = false;
      for (const [atom, body] of stratum) {
        if (state[atom] === FALSE && holds(body, state)) [state[atom], grew] = [TRUE, true];
      }
    }
  }
  return state;
}

// The literals that an effect sets, given the picks made so far, and the first choice left open.
function fire(effect, state, picks) {
  const literals = [], stack = [effect];
  let open = null;
  while (stack.length) {
    const node = stack.pop();
    if (node.oneof) {
      const part = node.parts[node.parts.length === 1 ? 0 : picks.get(node)];
      if (part) stack.push(part);
      else open ??= node;
    } else if (!node.if || holds(node.if, state)) {
      for (const literal of node.set ?? []) literals.push(literal);
      for (const part of (node.parts ?? []).toReversed()) stack.push(part);
    }
  }
  return { literals, open };
}

function differences(before, after) {
  const changes = [];
  after.forEach((value, atom) => {
    if (value !== before[atom]) changes.push({ value, text: plan.atoms[atom] });
  });
  return changes;
}

function moved(moment, branch, state) {
  const changes = branch.seen ? [{ text: branch.seen }] : differences(moment.state, state);
  return { step: branch.goto, from: moment.step, state, changes };
}

const branchesAt = (moment) => plan.steps[moment.step]?.then ?? plan.start;
const effectAt = (moment) => plan.effects[plan.steps[moment.step]?.do] ?? {};

// With full observation the user picks outcomes, one `oneof` at a time.
function outcomeOptions(moment, picks) {
  const effect = effectAt(moment), { state } = moment;
  const finish = (literals) => {
    const after = applied(literals, state);
    const branch = branchesAt(moment).find((branch) => holds([1, branch.if, []], after));
    return moved(moment, branch, after);
  };
  const { literals, open } = fire(effect, state, picks);
  if (!open) return [{ text: "", take: () => finish(literals) }];
  const news = (listed) => (
    listed.filter((literal) => state[literal >> 1] !== valueOf(literal)).map(literalText).join(", "));
  const settled = news(literals), nothing = settled ? "nothing more" : "no change";
  return open.parts.map((part, index) => {
    const own = fire(part, state, picks), more = new Map(picks).set(open, index);
    const said = news(own.literals) || (own.open ? "a further choice" : nothing);
    const take = () => {
      const all = fire(effect, state, more);
      return all.open ? { ...moment, picks: more } : finish(all.literals);
    };
    return { text: open.oneof[index] ? `${open.oneof[index]}: ${said}` : said, settled, take };
  });
}

// Otherwise the user picks what is observed. An atom that only may have changed becomes unknown.
function observationOptions(moment) {
  const effect = effectAt(moment), branches = branchesAt(moment);
  const known = applied(effect.set ?? [], moment.state);
  for (const stack = [...(effect.parts ?? [])]; stack.length; ) {
    const node = stack.pop();
    for (const literal of node.set ?? []) {
      if (known[literal >> 1] !== valueOf(literal)) known[literal >> 1] = UNKNOWN;
    }
    for (const part of node.parts ?? []) stack.push(part);
  }
  return branches.map((branch, index) => {
    const failed = branches.slice(0, index).filter((earlier) => earlier.if.length === 1);
    const learned = [...new Set([...failed.map((earlier) => earlier.if[0] ^ 1), ...branch.if])];
    const text = branch.seen ?? learned.map(literalText).join(" and ");
    return {
      text: text || (branches.length > 1 ? "anything else" : ""),
      take: () => moved(moment, branch, applied(learned, known)),
    };
  });
}

function optionsAt(moment) {
  if (moment.step === null) return [];
  if (plan.observability !== "full") return observationOptions(moment);
  return outcomeOptions(moment, moment.picks ?? new Map());
}

function firstMoment() {
  const state = new Uint8Array(plan.atoms.length);
  for (const atom of plan.initial) state[atom] = TRUE;
  for (const atom of plan.uncertain) state[atom] = UNKNOWN;
  const outset = { step: undefined, state: applied([], state), changes: [] };
  const options = optionsAt(outset);
  return options.length === 1 ? options[0].take() : outset;
}
