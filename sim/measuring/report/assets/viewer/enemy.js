// Draws the enemy's mind: its goals, and why it made its latest choices.

/** Enough for a condition, the table that it led to, and a condition inside the act. */
const CHOICES_SHOWN = 3;

function drawGoals(duel, tick) {
  const goals = duel.stacks[duel.stack[tick]].map(({ label, depth, is_waiting }) =>
    tag("li", { class: is_waiting ? "muted" : "", style: `margin-left:${depth * 12}px` }, label, is_waiting ? " (waiting)" : ""));
  byId("goals").replaceChildren(...(goals.length ? goals.reverse() : [tag("li", { class: "muted" }, "empty")]));
}

/** A row of `.bars`. Its fate is `chosen`, `vetoed` or nothing. */
const optionRow = (name, share, fate, ...words) => [
  tag(fate === "chosen" ? "strong" : "span", {}, name),
  tag("span", { class: `track ${fate}` }, tag("i", { style: `width:${share * 100}%` })),
  tag("span", {}, ...words),
];
const choiceHeading = (title, tick) => tag("p", {}, tag("strong", {}, title), tag("span", { class: "muted" }, ` on tick ${tick}`));

function policyEntry(duel, decision) {
  const policy = duel.policies[decision.policy];
  const rows = decision.probabilities.flatMap((probability, action) => {
    const rule = decision.vetoes.find((veto) => veto[0] === action)?.[1];
    const fate = rule ? "vetoed" : decision.chosen === action ? "chosen" : "";
    const words = rule ? tag("span", { class: "bad" }, `✕ ${rule}`) : fate;
    return optionRow(policy.actions[action], probability, fate, `${(probability * 100).toFixed(1)}% `, words);
  });
  const seen = policy.features.map((name, place) => `${name}\u00a0${+decision.observation[place]?.toFixed(2)}`);
  const outcome = decision.chosen === null ? "falls back" : `picks ${policy.actions[decision.chosen]}`;
  return tag("div", { id: "policy" },
    choiceHeading(`policy ${policy.name} ${outcome}`, decision.tick),
    tag("div", { class: "bars" }, ...rows), tag("p", { class: "muted" }, `It saw ${seen.join(", ")}`));
}

function choiceEntry(duel, choice) {
  const { subject, outcome, tests, options } = duel.reasons[choice.reason];
  const rows = options.flatMap((it) => optionRow(it.name, it.share, it.is_chosen ? "chosen" : "", it.text));
  return tag("div", {},
    choiceHeading(`${subject} ${outcome}`, choice.tick),
    tag("div", { class: "bars" }, ...rows),
    tag("ul", {}, ...tests.map(({ holds, text }) => tag("li", { class: holds ? "" : "muted" }, holds ? "✓ " : "✕ ", text))),
    tag("p", { class: "muted" }, choice.saw && `It saw ${choice.saw}`));
}

/** The latest choice of each chooser, the newest first. */
function drawChoices(duel, tick) {
  const latest = new Map();
  for (let place = duel.choices.findLastIndex((it) => it.tick <= tick); place >= 0 && latest.size < CHOICES_SHOWN; place--) {
    const { subject } = duel.reasons[duel.choices[place].reason];
    if (!latest.has(subject)) latest.set(subject, duel.choices[place]);
  }
  const entries = [...latest.values()].map((it) => ({ tick: it.tick, element: choiceEntry(duel, it) }));
  const decision = duel.decisions.findLast((it) => it.tick <= tick);
  // On one tick a model is asked last, and the sort keeps the order of a tie.
  if (decision) entries.unshift({ tick: decision.tick, element: policyEntry(duel, decision) });
  entries.sort((left, right) => right.tick - left.tick);
  const nothing = tag("p", { class: "muted" }, "No choice by a model, a table or a condition is recorded so far.");
  byId("choices").replaceChildren(...(entries.length ? entries.map((it) => it.element) : [nothing]));
}
