// Who is rating, which screen they are on, and how they get to the next.
import { selectSentence, showConversation } from "./conversation.js";
import { $, button, counted, h } from "./dom.js";
import { Form } from "./form.js";
import { call, complain, Refused, settled } from "./saving.js";

// Which conversations "Next" stops at.
const OPEN = ({ done, skipped }) => !done && !skipped;
const SKIPPED = ({ skipped }) => skipped;
const ANY = () => true;

const state = { rater: null, round: "independent", tasks: [], parts: {}, part: null, form: null, among: OPEN };
const briefed = new Set();
let rights = null; // of an invitation
let moving = false;

const inPart = () => state.tasks.filter(({ part }) => part === state.part);
const place = () => inPart().findIndex(({ id }) => id === state.form?.task.id);

// Every move to another screen comes through here, so that none leaves unsaved work behind.
async function move(action) {
  if (moving) return;
  moving = true;
  try {
    if (!(await settled())) return;
    complain(null);
    $("menu-button").ariaExpanded = "false";
    $("work").inert = true;
    await action();
  } catch (error) {
    if (error.status === 401 || (error instanceof Refused && $("welcome").hidden)) interrupted(error);
    else complain(error.message);
  } finally {
    moving = $("work").inert = false;
    drawBar();
    state.form?.reveal();
  }
}

function view(name, form = null) {
  for (const id of ["welcome", "rest", "work"]) $(id).hidden = id !== name;
  Object.assign(state, { form, finished: false });
}

// The bar is drawn from the state alone, so it cannot name anything but what is on the screen.
function drawBar() {
  const { rater, round, parts, part, form } = state;
  const tasks = inPart();
  const done = tasks.filter((task, index) => (index === place() ? !form.open.length : task.done)).length;
  $("bar").hidden = !rater;
  Object.assign($("who"), { textContent: rights ? rater : `${rater} (change)`, disabled: Boolean(rights) });
  $("rounds").hidden = rights?.length < 2;
  for (const id of ["independent", "adjudication"]) $(id).ariaCurrent = id === round ? "page" : null;
  $("rubric").replaceChildren(...Object.entries(parts).map(([value, { title }]) => h("option", { value }, title)));
  Object.assign($("rubric"), { value: part, hidden: !tasks.length });
  Object.assign($("progress"), { max: tasks.length || 1, value: done });
  $("count").textContent = tasks.length ? `${done} of ${tasks.length} done` : "";
  $("enlarge").hidden = !form;
  if (!form) return;
  $("position").textContent = `Conversation ${place() + 1} of ${tasks.length}`;
  $("previous").disabled = place() < 1;
  $("skip").disabled = !form.open.length;
  $("next").className = form.wanting ? "" : "primary";
  $("next").textContent = form.open.length ? "Next question" : form.wanting ? "Add evidence" : "Next";
}

function rest(title, text, ...actions) {
  $("rest-title").textContent = title;
  $("rest-text").textContent = text;
  const buttons = actions.filter(Boolean).map(([label, action], index) => button(label, () => move(action), { className: index ? "" : "primary" }));
  $("rest-actions").replaceChildren(...buttons);
  view("rest");
  (buttons[0] ?? $("rest-title")).focus({ preventScroll: true });
}

function interrupted(error) {
  if (error.status !== 401) return rest("Your work was interrupted", error.message, ["Go on", welcome]);
  state.rater = null;
  $("conversation").replaceChildren();
  rest("This page needs your private link", error.message);
  drawBar();
}

async function welcome() {
  const { raters, invited } = await call("raters", {});
  rights = invited;
  const remembered = sessionStorage.getItem("rater");
  sessionStorage.removeItem("rater"); // until the server has accepted it again
  state.rater = null;
  if (remembered) return begin(remembered, sessionStorage.getItem("round"));
  view("welcome");
  $("greeting").textContent = invited ? `Welcome, ${raters[0]}` : "Welcome";
  $("name").value = invited ? raters[0] : "";
  $("naming").hidden = Boolean(invited);
  const resume = (name) => button(name, () => move(() => begin(name, "independent")));
  $("known").replaceChildren(...(raters.length && !invited ? [h("span", {}, "Or continue as"), ...raters.map(resume)] : []));
  $(invited ? "start" : "name").focus({ preventScroll: true });
}

async function fetchWork(rater = state.rater, round = state.round) {
  Object.assign(state, await call("work", { rater, round }), { round });
  sessionStorage.setItem("rater", state.rater);
  sessionStorage.setItem("round", round);
}

async function begin(name, round, part) {
  await fetchWork(name, round);
  state.part = Object.hasOwn(state.parts, part) ? part : (state.tasks.find(OPEN) ?? state.tasks[0])?.part;
  state.among = OPEN;
  view("rest");
  const open = inPart().filter(OPEN).length;
  if (round === "independent" || !open) return onward();
  // Seeing the others' answers ends a rater's first round on that question, so nobody gets there by one stray click.
  rest(
    `${counted(open, "conversation")} to settle`,
    "You will see only the questions on which the raters disagreed, with what each of them said. Your answer " +
      "settles the question, and theirs are kept. Once you have seen a question here, you can no longer label it.",
    ["Start adjudicating", onward],
  );
}

function onward(after = -1) {
  const tasks = inPart();
  const next = tasks.slice(after + 1).find(state.among) ?? tasks.find(OPEN);
  if (!next) return finish();
  const { title, instructions } = state.parts[state.part];
  if (!instructions || briefed.has(state.part) || !tasks.every(OPEN)) return load(next);
  briefed.add(state.part);
  rest(title, instructions, ["Start", () => load(next)]);
}

function finish() {
  const { rater, round, tasks, parts, decidedAudits } = state;
  const lookAt = (among) => () => ((state.among = among), onward());
  const skipped = inPart().filter(SKIPPED).length;
  const more = [skipped && [`Return to the ${skipped} skipped`, lookAt(SKIPPED)], inPart().length && ["Look through the answers", lookAt(ANY)]];
  const elsewhere = tasks.find(OPEN)?.part;
  if (elsewhere) {
    const text = `Every answer is saved. The next part is “${parts[elsewhere].title}”.`;
    return rest("This part is done", text, ["Go on", () => begin(rater, round, elsewhere)], ...more);
  }
  const left = tasks.filter(SKIPPED).length;
  if (round === "independent" && decidedAudits) {
    rest("The audit is decided. Thank you.", "No more answers are needed, and yours are saved. You can close this page.", ...more);
  } else if (left) {
    rest("You have reached the end. Thank you.", `Every answer is saved. You skipped ${counted(left, "conversation")}.`, ...more);
  } else if (round === "adjudication") {
    rest("No disagreement is open", "A question appears here when two raters have answered it differently.", ...more);
  } else if (tasks.length) {
    rest("All done. Thank you.", "Every answer is saved. You can close this page.", ...more);
  } else {
    rest("Nothing to label yet", "Ask the person who runs the study for a share of the work.");
  }
  state.finished = true;
}

async function load(listed) {
  const asked = { rater: state.rater, round: state.round, task: listed.id };
  const task = await call("task", asked);
  if (OPEN(listed)) state.among = OPEN;
  view("work", new Form(task, asked, drawBar, interrupted));
  enlarge(false);
  showConversation(task);
  $("questions").scrollTop = 0;
  state.form.draw();
}

// Any label, by any rater, can decide an audit, and its remaining conversations then leave the list.
async function leave() {
  const { decidedAudits } = state;
  await fetchWork();
  if (!inPart().length) return begin(state.rater, state.round);
  const at = place();
  if (state.decidedAudits <= decidedAudits || !inPart().some(OPEN)) return onward(at);
  const text = "Its remaining conversations have left your list. Those that are still there are needed for other work.";
  rest("An audit is decided", text, ["Go on", () => onward(at)]);
}

function enlarge(reading) {
  $("enlarge").ariaPressed = String($("work").classList.toggle("reading", reading));
}

function next() {
  enlarge(false);
  if (state.form.wanting) state.form.goTo(state.form.wanting);
  else move(leave);
}

function back() {
  if (place() < 1) return;
  state.among = ANY;
  move(async () => {
    const { id } = inPart()[place() - 1];
    await fetchWork();
    await load(state.tasks.find((task) => task.id === id) ?? { id });
  });
}

const written = () => state.form.open.map(({ draft }) => draft.comment).filter(Boolean).join("\n") || state.form.task.note;

function askToSkip() {
  $("note").value = written();
  $("skipping").showModal();
}

const scroll = (pages) => $("conversation").scrollBy(0, pages * 0.8 * $("conversation").clientHeight);
const KEYS = {
  arrowup: (form) => form.step(-1),
  arrowdown: (form) => form.step(1),
  arrowleft: back,
  arrowright: (form) => (form.open.length ? askToSkip() : move(leave)),
  pageup: () => scroll(-1),
  pagedown: () => scroll(1),
  enter: next,
  backspace: (form) => form.withdraw(form.last),
  c: (form) => form.last.comment.focus(),
  d: ({ current: { examples } }) => examples?.toggleAttribute("open") && examples.scrollIntoView({ block: "nearest" }),
  e: (form) => form.mark(form.last),
  s: (form, { shiftKey }) => selectSentence(shiftKey ? -1 : 1),
};

document.addEventListener("keydown", (event) => {
  const { form } = state;
  const key = event.key?.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || moving || document.querySelector("dialog[open]")) return;
  if (event.target.matches("textarea, input, select")) return key === "escape" && form?.reveal();
  if (key === "?") return $("help").showModal();
  // Enter belongs to a control that the rater has moved to, and Shift with an arrow to the selection.
  if (!form || (key === "enter" && event.target.matches("button, summary")) || (event.shiftKey && key.startsWith("arrow"))) return;
  const choice = form.current.choices.find((each) => each.key === key);
  if (!choice && !Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  // A key held down must not answer or pass one question after another.
  if (event.repeat && !/up$|down$/.test(key)) return;
  if (choice) form.answer(form.current, choice.value, true);
  else KEYS[key](form, event);
});
// The second half of a double click would land on whatever the first half brought up.
const ignoreSecondClick = (event) => event.detail > 1 && event.target.closest("button") && (event.stopPropagation(), event.preventDefault());
document.addEventListener("click", ignoreSecondClick, true);

$("sign-in").onsubmit = (event) => {
  event.preventDefault();
  move(() => begin($("name").value, "independent"));
};
$("skip-form").onsubmit = ({ submitter }) => {
  if (submitter.value === "skip") move(() => call("skip", {}, { ...state.form.asked, note: $("note").value, seen: written() }).then(leave));
};
for (const round of ["independent", "adjudication"]) $(round).onclick = () => move(() => begin(state.rater, round));
$("rubric").onchange = ({ target: { value } }) => move(() => begin(state.rater, state.round, value));
$("who").onclick = () => move(() => (sessionStorage.removeItem("rater"), welcome()));
$("previous").onclick = back;
$("skip").onclick = askToSkip;
$("next").onclick = next;
$("enlarge").onclick = () => enlarge();
$("menu-button").onclick = () => ($("menu-button").ariaExpanded = String($("menu-button").ariaExpanded !== "true"));
$("help-button").onclick = () => $("help").showModal();

// A run, a draw or a colleague's skip can bring more work to a rater who had finished.
async function lookForWork() {
  if (!state.finished || document.hidden) return;
  const work = await call("work", { rater: state.rater, round: state.round }).catch(() => null);
  const open = work?.tasks.filter(OPEN).length;
  if (open && state.finished) rest("There is more to do", `You have ${counted(open, "new conversation")}.`, ["Go on", () => begin(state.rater, state.round)]);
}
setInterval(lookForWork, 15000);
document.addEventListener("visibilitychange", lookForWork);

// The link's secret leaves the address bar, where it could be seen or bookmarked, and lasts as long as the tab.
function enter() {
  if (location.hash) {
    sessionStorage.clear();
    sessionStorage.setItem("secret", location.hash.match(/[\w-]+/)?.[0] ?? "");
    history.replaceState(null, "", location.pathname);
  }
  return welcome();
}
addEventListener("hashchange", () => move(enter));
move(enter);
