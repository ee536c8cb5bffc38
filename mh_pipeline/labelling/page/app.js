// Who is rating, where they are, and what each click and key does.
import { highlight, offerMarking, selectedQuotes, selectSentence, showConversation } from "./conversation.js";
import { $, complain, h } from "./dom.js";
import { choices, instructions, instructionsRead, lacksEvidence, question } from "./questions.js";
import { call, save, settled, unsaved } from "./saving.js";

const state = { rater: null, round: "independent", rubric: null, tasks: [], index: 0, task: null, open: 0 };
let moving = false;
let typing = null;

const who = () => ({ rater: state.rater, round: state.round });
const current = () => state.task?.criteria[state.open];
const isOpen = ({ draft, frozen }) => !draft.value && !frozen;
const unanswered = () => state.task.criteria.findIndex(isOpen);
const dangling = () =>
  state.task?.criteria.findIndex(({ draft }) => !draft.value && (draft.comment || draft.evidence.length)) ?? -1;

function view(name) {
  for (const id of ["welcome", "rest", "work"]) $(id).hidden = id !== name;
  $("bar").hidden = name === "welcome";
  if (name !== "work") state.task = null;
}

// Every move to another screen comes through here, so that none leaves unsaved work behind.
async function move(action) {
  if (moving) return;
  moving = true;
  try {
    flush();
    if (dangling() >= 0) {
      act.open(dangling());
      complain("This question has a comment or evidence but no answer. Choose an answer so that they are saved.");
    } else if (await settled()) {
      if ($("saved").className !== "failed") complain(null);
      await action();
    }
  } catch (error) {
    complain(error.message);
  } finally {
    moving = false;
  }
}

async function welcome() {
  sessionStorage.removeItem("rater");
  view("welcome");
  $("name").value = "";
  $("name").focus();
  const { raters } = await call("raters", {});
  const resume = (name) => h("button", { type: "button", onclick: () => move(() => begin(name, "independent")) }, name);
  $("known").replaceChildren(...(raters.length ? [h("span", {}, "Or continue as"), ...raters.map(resume)] : []));
}

async function fetchWork(name, round, rubric) {
  const { rater, tasks, decidedAudits } = await call("work", { rater: name, round });
  const rubrics = [...new Set(tasks.map((task) => task.rubric))];
  if (!rubrics.includes(rubric)) rubric = (tasks.find((task) => !task.done) ?? tasks[0])?.rubric;
  Object.assign(state, { rater, round, rubric, decidedAudits, tasks: tasks.filter((task) => task.rubric === rubric) });
  state.elsewhere = tasks.find((task) => !task.done && task.rubric !== rubric)?.rubric;
  sessionStorage.setItem("rater", rater);
  sessionStorage.setItem("round", round);
  $("who").textContent = rater;
  $("rubric").replaceChildren(...rubrics.map((each) => h("option", { selected: each === rubric }, each)));
  $("rubric").hidden = rubrics.length < 2;
  $("title").textContent = rubrics.length === 1 ? rubric : "";
  for (const id of ["independent", "adjudication"]) $(id).ariaCurrent = id === round ? "page" : null;
}

async function begin(name, round, rubric = state.rubric) {
  await fetchWork(name, round, rubric);
  const open = state.tasks.filter((task) => !task.done).length;
  if (round === "independent" || !open) return nextOpen(0);
  // Seeing the others' answers ends a rater's first round on that question, so nobody gets there by one stray click.
  rest(
    `${open} conversation${open === 1 ? "" : "s"} to settle`,
    "You will see only the questions on which the raters disagreed, with what each of them said. Your answer " +
      "settles the question, and theirs are kept. Once you have seen a question here, you can no longer label it.",
    ["Start adjudicating", () => nextOpen(0)],
  );
}

function rest(title, text, [label, action] = []) {
  $("rest-title").textContent = title;
  $("rest-text").textContent = text;
  Object.assign($("go-on"), { hidden: !label, textContent: label, onclick: () => move(action) });
  $("review").hidden = !state.tasks.some((task) => task.done);
  view("rest");
  $("go-on").focus();
  showProgress();
}

async function nextOpen(from) {
  const order = [...state.tasks.keys()];
  const index = [...order.slice(from), ...order.slice(0, from)].find((each) => !state.tasks[each].done);
  if (index !== undefined) return load(index);
  if (state.elsewhere) {
    const nextPart = () => begin(state.rater, state.round, state.elsewhere);
    rest("This part is done", `Every answer is saved. The next part is “${state.elsewhere}”.`, ["Go on", nextPart]);
  } else if (state.round === "adjudication") {
    rest("No disagreement is open", "A question appears here when two raters have answered it differently.");
  } else if (state.decidedAudits) {
    rest("The audit is decided. Thank you.", "No more answers are needed, and yours are saved. You can close this page.");
  } else if (state.tasks.length) {
    rest("All done. Thank you.", "Every answer is saved. You can close this page.");
  } else {
    rest("Nothing to label yet", "Ask the person who runs the study to draw a sample.");
  }
}

async function load(index) {
  if (!state.tasks[index]) return;
  const task = await call("task", { ...who(), task: state.tasks[index].id });
  task.all = task.criteria;
  for (const criterion of task.all) criterion.draft = draftOf(criterion.answer);
  task.criteria = arising(task.all);
  instructionsRead(state.tasks.some((each) => each.done));
  Object.assign(state, { index, task });
  state.open = Math.max(0, unanswered());
  view("work");
  showConversation(task);
  $("conversation").focus({ preventScroll: true });
  $("questions").scrollTop = 0;
  draw();
}

// In adjudication, an earlier question on which the raters agreed is not in the list.
function arising(criteria) {
  const shown = [];
  const meets = ([id, values]) =>
    shown.some((each) => each.id === id && values.includes(each.draft.value)) || !criteria.some((each) => each.id === id);
  for (const criterion of criteria) if (Object.entries(criterion.when).every(meets)) shown.push(criterion);
  return shown;
}

function draftOf(answer) {
  return { value: answer?.value, comment: answer?.comment ?? "", evidence: [...(answer?.evidence ?? [])] };
}

function showProgress() {
  const done = state.tasks.filter((task) => task.done).length;
  Object.assign($("progress"), { max: state.tasks.length || 1, value: done });
  $("count").textContent = state.tasks.length ? `${done} of ${state.tasks.length} done` : "";
}

function draw() {
  const { task, index, tasks } = state;
  task.criteria = arising(task.all);
  const open = (state.open = Math.min(state.open, task.criteria.length - 1));
  const left = task.criteria.filter(isOpen).length;
  const focused = $("questions").contains(document.activeElement);
  const cards = task.criteria.map((criterion, number) => question(criterion, number, number === open, act));
  $("questions").replaceChildren(instructions(task), ...cards);
  if (focused) cards[open].firstChild.focus({ preventScroll: true });
  if (open > 0) cards[open].scrollIntoView({ block: "nearest" });
  highlight([current().draft, ...current().firstRound].flatMap(({ evidence }) => evidence));
  offerMarking(current());
  tasks[index].done = left === 0;
  $("position").textContent = `Conversation ${index + 1} of ${tasks.length}${left ? ` · ${left} to answer` : ""}`;
  $("previous").disabled = index === 0;
  $("next").className = left ? "" : "primary";
  $("next").replaceChildren(left ? "Skip for now " : "Next ", h("kbd", {}, left ? "→" : "Enter"));
  showProgress();
}

function send(criterion) {
  const { task } = state;
  if (!criterion.draft.value) return;
  const { value, comment, evidence } = criterion.draft;
  save({ ...who(), task: task.id, criterion: criterion.id, value, comment, evidence: [...evidence] }, (saved) => {
    if (saved) return (criterion.answer = { value });
    criterion.draft.value = criterion.answer?.value;
    if (state.task === task) draw();
  });
}

function flush() {
  if (!typing) return;
  clearTimeout(typing.timer);
  send(typing.criterion);
  typing = null;
}

function change(edit) {
  if (moving || current().frozen) return false;
  flush();
  edit(current().draft);
  state.task.criteria = arising(state.task.all);
  send(current());
  return true;
}

const act = {
  open(index) {
    flush();
    if (state.task.criteria[index]) state.open = index;
    draw();
  },
  answer(value, byKey) {
    if (!change((draft) => (draft.value = value))) return;
    // A question that wants marked sentences stays open, so that they are not filed under the next one.
    act.open(byKey && !lacksEvidence(current()) ? state.open + 1 : state.open);
  },
  comment(text) {
    current().draft.comment = text;
    clearTimeout(typing?.timer);
    typing = { criterion: current(), timer: setTimeout(flush, 700) };
  },
  mark() {
    const quotes = selectedQuotes();
    if (!quotes.length) return;
    change((draft) => (draft.evidence = [...new Set([...draft.evidence, ...quotes])]));
    getSelection().removeAllRanges();
    draw();
  },
  unmark(quote) {
    change((draft) => (draft.evidence = draft.evidence.filter((each) => each !== quote)));
    draw();
  },
};

// Any label, by any rater, can decide an audit, and its remaining conversations then leave the list.
async function goOn() {
  const { decidedAudits, task } = state;
  await fetchWork(state.rater, state.round, state.rubric);
  const onward = () => nextOpen(state.tasks.findIndex(({ id }) => id === task.id) + 1);
  if (state.decidedAudits <= decidedAudits || state.tasks.every(({ done }) => done)) return onward();
  const text = "Its remaining conversations have left your list. Those that are still there are needed for other work.";
  rest("An audit is decided", text, ["Go on", onward]);
}

const next = () => move(goOn);
const step = (by) => (by < 0 || state.tasks[state.index + by]?.done ? move(() => load(state.index + by)) : next());
const scroll = (pages) => $("conversation").scrollBy(0, pages * 0.8 * $("conversation").clientHeight);
const KEYS = {
  arrowup: () => act.open(state.open - 1),
  arrowdown: () => act.open(state.open + 1),
  arrowleft: () => step(-1),
  arrowright: () => step(1),
  pageup: () => scroll(-1),
  pagedown: () => scroll(1),
  enter: () => (unanswered() < 0 ? next() : act.open(unanswered())),
  c: () => $("comment").focus(),
  d: () => {
    const examples = document.querySelector("details.examples");
    if (examples?.toggleAttribute("open")) examples.scrollIntoView({ block: "nearest" });
  },
  e: () => act.mark(),
  s: ({ shiftKey }) => selectSentence(shiftKey ? -1 : 1),
};

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || $("help").open) return;
  if (event.target.matches("textarea, input, select")) {
    if (key === "escape" && state.task) $("conversation").focus({ preventScroll: true });
    return;
  }
  if (key === "?") return $("help").showModal();
  // Enter belongs to a control that the rater has moved to, and Shift with an arrow to the selection.
  const taken = key === "enter" && event.target.matches("button:not(.open .head), summary");
  if (!state.task || taken || (event.shiftKey && key.startsWith("arrow"))) return;
  const choice = choices(current()).find((each) => each.key === key);
  if (!choice && !Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  // A key held down must not answer one question after another.
  if (!choice) KEYS[key](event);
  else if (!event.repeat) act.answer(choice.value, true);
});
document.addEventListener("selectionchange", () => offerMarking(current()));
document.addEventListener("focusout", flush);
addEventListener("beforeunload", (event) => {
  flush();
  if (unsaved() || dangling() >= 0) event.preventDefault();
});

$("sign-in").onsubmit = (event) => {
  event.preventDefault();
  move(() => begin($("name").value, "independent"));
};
for (const round of ["independent", "adjudication"]) $(round).onclick = () => move(() => begin(state.rater, round));
$("rubric").onchange = () => move(() => begin(state.rater, state.round, $("rubric").value));
$("who").onclick = () => move(welcome);
$("review").onclick = () => move(() => load(0));
$("previous").onclick = () => step(-1);
$("next").onclick = next;
$("help-button").onclick = () => $("help").showModal();
$("conversation").onscroll = () => offerMarking(current());
$("mark").onpointerdown = (event) => event.preventDefault(); // or the click would clear the selection
$("mark").onclick = act.mark;

const remembered = sessionStorage.getItem("rater");
move(() => (remembered ? begin(remembered, sessionStorage.getItem("round")).catch(welcome) : welcome()));
