// Changes go to the server one at a time and in order. One that does not arrive is kept, shown and sent again.
import { $, h } from "./dom.js";

const waiting = new Map(); // for each changed question, a function that gives its request
const state = { sending: false, timer: null, saved: false, trouble: null, refusals: [] };
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

export class Refused extends Error {}

export async function call(route, query, body) {
  const secret = sessionStorage.getItem("secret");
  const headers = { "Content-Type": "application/json", ...(secret && { Authorization: `Bearer ${secret}` }) };
  const options = { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body) };
  const address = `api/${route}?${new URLSearchParams(query)}`;
  const response = await fetch(address, { ...options, signal: AbortSignal.timeout(30000) }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (!reply) throw new Error("The labelling server cannot be reached.");
  if (response.ok) return reply;
  throw Object.assign(new (response.status < 500 ? Refused : Error)(reply.error), { status: response.status });
}

export const unsaved = (question) => (question ? waiting.has(question) : waiting.size > 0 || state.sending);

// `prepare` gives the request when its turn comes, with what to do once it is accepted or refused.
export function save(question, prepare, delay = 0) {
  waiting.set(question, prepare);
  clearTimeout(state.timer);
  state.timer = setTimeout(send, delay);
  show();
}

// Resolves to whether every change was saved, once they are or one has failed.
export async function settled() {
  const refused = state.refusals.length;
  send();
  while (unsaved() && !state.trouble) await pause(20);
  return !unsaved() && state.refusals.length <= refused;
}

export function complain(trouble) {
  state.trouble = trouble;
  show();
}

// The status is worked out here alone, so that it cannot say "Saved" beside a refusal.
function show() {
  const { trouble, refusals, saved } = state;
  const failed = refusals.length || (trouble && unsaved());
  const [className, textContent] = failed ? ["failed", "Not saved"] : unsaved() ? ["", "Saving…"] : saved ? ["good", "Saved"] : ["", ""];
  Object.assign($("saved"), { className, textContent });
  const problems = [...refusals, trouble].filter(Boolean);
  if (problems.join("") !== $("problems").textContent) $("problems").replaceChildren(...problems.map((text) => h("p", {}, text)));
  $("problem").hidden = !problems.length;
  $("dismiss").hidden = !refusals.length;
}

async function deliver(body) {
  for (;;) {
    try {
      return await call("answer", {}, body);
    } catch (error) {
      if (error instanceof Refused) throw error;
      complain(`Your last answer is not saved yet. ${error.message} Keep this page open: it keeps trying.`);
      await pause(1000);
    }
  }
}

async function send() {
  if (state.sending) return;
  state.sending = true;
  for (const [question, prepare] of waiting) {
    waiting.delete(question);
    const { body, accepted, refused } = prepare();
    await deliver(body).then(accepted, async (error) => {
      waiting.delete(question);
      state.refusals.push(await refused(error));
    });
    Object.assign(state, { saved: true, trouble: null });
  }
  state.sending = false;
  show();
}

$("dismiss").onclick = () => {
  Object.assign(state, { refusals: [], saved: false });
  show();
};
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
// A phone may close a page that is out of sight without asking.
document.addEventListener("visibilitychange", send);
