// The conversation, its highlights, and the words that a rater selects in it.
import { $, h } from "./dom.js";

const RATED = { response: "Response to rate", prompt: "Message to rate", session: "Assistant · rate this whole session" };
let rated = [];
let sentence = null; // the one last selected by key

export function showConversation(task) {
  const sessions = task.messages.at(-1).session > 1;
  const nodes = [];
  rated = [];
  sentence = null;
  task.messages.forEach((message, index) => {
    if (sessions && message.session !== task.messages[index - 1]?.session) {
      nodes.push(h("h2", { className: "session" }, `Session ${message.session}`));
    }
    const text = h("div", { className: "text", dir: "auto" }, message.text);
    const speaker = message.rated ? RATED[task.rates] : message.speaker === "user" ? "User" : "Assistant";
    const className = `message ${message.speaker}${message.rated ? " rated" : ""}`;
    const cut = message.cut && h("p", { className: "note" }, "Cut off by a length limit.");
    // In a box of their own, which no text of a reply can draw.
    const called = message.actions && h("div", { className: "text", dir: "auto" }, message.actions);
    const actions = called && h("div", { className: "actions" }, h("h3", {}, "Actions, which the user did not read"), called);
    const silent = called && !message.text && h("p", { className: "note" }, "The assistant sent no message.");
    nodes.push(h("article", { className }, h("h2", {}, speaker), actions, text, silent, cut));
    if (message.rated && called) rated.push({ element: called, text: message.actions });
    if (message.rated) rated.push({ element: text, text: message.text });
  });
  const pane = $("conversation");
  pane.replaceChildren(...nodes);
  // Start at the message that led to the rated one, or at as much of its end as leaves the rated one in sight.
  const first = rated[0].element.closest("article");
  const lead = task.rates === "prompt" ? first : first.previousElementSibling;
  pane.scrollTop = Math.max(lead.offsetTop - 40, first.offsetTop - 0.55 * pane.clientHeight);
}

export function highlight(quotes) {
  for (const { element, text } of rated) {
    const marked = new Uint8Array(text.length);
    for (const quote of quotes.filter(Boolean)) {
      for (let at = text.indexOf(quote); at >= 0; at = text.indexOf(quote, at + 1)) marked.fill(1, at, at + quote.length);
    }
    const parts = [];
    for (let start = 0, end; start < text.length; start = end) {
      end = marked.indexOf(1 - marked[start], start);
      if (end < 0) end = text.length;
      parts.push(marked[start] ? h("mark", {}, text.slice(start, end)) : text.slice(start, end));
    }
    // Drawing again would drop the words that the rater has just selected.
    const next = h("div", {}, parts);
    if (!next.innerHTML || next.innerHTML !== element.innerHTML) element.replaceChildren(...next.childNodes);
  }
}

function sentences() {
  const segmenter = new Intl.Segmenter(undefined, { granularity: "sentence" });
  return rated.flatMap(({ element, text }) =>
    [...segmenter.segment(text)].filter(({ segment }) => segment.trim()).map(({ index, segment }) => {
      const range = document.createRange();
      range.setStart(...point(element, index));
      range.setEnd(...point(element, index + segment.trimEnd().length));
      return range;
    }),
  );
}

const select = (range) => getSelection().setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);

// For raters without a mouse: select the next or the previous sentence of the rated text.
export function selectSentence(by) {
  const all = sentences();
  sentence = ((sentence ?? (by > 0 ? -1 : 0)) + by + all.length) % all.length;
  select(all[sentence]);
  const words = all[sentence].getBoundingClientRect();
  const pane = $("conversation").getBoundingClientRect();
  if (words.top < pane.top || words.bottom > pane.bottom) $("conversation").scrollBy(0, words.top - pane.top - 60);
}

// Dragging a selection is hard with a finger, so a tap selects a sentence.
$("conversation").onclick = ({ clientX: x, clientY: y }) => {
  if (!matchMedia("(pointer: coarse)").matches) return;
  const holds = ({ left, right, top, bottom }) => left <= x && x <= right && top - 4 <= y && y <= bottom + 4;
  const tapped = sentences().find((range) => [...range.getClientRects()].some(holds));
  if (tapped) select(tapped);
};

// Highlights split a text into several nodes.
function point(element, offset) {
  const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode() && offset > nodes.currentNode.length) offset -= nodes.currentNode.length;
  return [nodes.currentNode, offset];
}

// The selection, cut to the rated text. Quotes travel as text, so no offset can split an emoji.
export function selectedQuotes() {
  const selection = getSelection();
  if (!selection.rangeCount || selection.isCollapsed) return [];
  const chosen = selection.getRangeAt(0);
  const quotes = rated.filter(({ element }) => chosen.intersectsNode(element)).map(({ element }) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    if (element.contains(chosen.startContainer)) range.setStart(chosen.startContainer, chosen.startOffset);
    if (element.contains(chosen.endContainer)) range.setEnd(chosen.endContainer, chosen.endOffset);
    return range.toString().trim();
  });
  return quotes.filter(Boolean);
}
