// The questions about one conversation, and what each click and key does to them.
import { highlight, selectedQuotes } from "./conversation.js";
import { $, h } from "./dom.js";
import { Question } from "./question.js";
import { call, save, unsaved } from "./saving.js";

export class Form {
  // `asked` names the rater, round and task. `onDraw` follows every change, and `onGone` a task that cannot be saved.
  constructor(task, asked, onDraw, onGone) {
    Object.assign(this, { task, asked, onDraw, onGone });
    this.all = task.criteria.map((criterion) => new Question(criterion, asked.rater, this));
    for (const question of this.all) {
      question.element.onpointerdown = ({ target }) => this.touch(question, target);
      question.element.addEventListener("focusin", ({ target }) => target === question.element || this.touch(question, target));
    }
    const instructions = h("details", {}, h("summary", {}, "Instructions"), h("p", { dir: "auto" }, task.instructions));
    $("questions").replaceChildren(...this.all.map(({ element }) => element), task.instructions ? instructions : "");
  }

  // In adjudication, an earlier question on which the raters agreed is not in the list.
  get arising() {
    const shown = [];
    const meets = ([id, values]) => {
      const earlier = this.all.find(({ criterion }) => criterion.id === id);
      return !earlier || (shown.includes(earlier) && values.includes(earlier.value));
    };
    for (const question of this.all) if (Object.entries(question.criterion.when).every(meets)) shown.push(question);
    return shown;
  }

  get open() {
    return this.arising.filter(({ isOpen }) => isOpen);
  }

  // What needs the rater before they go on. Missing evidence is pointed out once.
  get wanting() {
    return this.open[0] ?? this.arising.find(({ lacksEvidence, reminded }) => lacksEvidence && !reminded);
  }

  draw() {
    const shown = this.arising;
    if (!shown.includes(this.current)) this.current = this.open[0] ?? shown[0];
    if (!shown.includes(this.last)) this.last = this.current;
    for (const question of this.all) question.draw(shown.indexOf(question), question === this.current);
    highlight(shown.flatMap(({ draft, criterion }) => [draft, ...criterion.firstRound]).flatMap(({ evidence }) => evidence));
    this.onDraw();
  }

  // An answer key goes to `current`, and always moves it on. A comment or evidence goes to `last`, the one just answered.
  touch(question, target) {
    this.last = question;
    if (!target.matches("textarea, .mark")) this.current = question;
    this.draw();
  }

  goTo(question = this.current) {
    this.current = this.last = question;
    question.reminded ||= question.lacksEvidence;
    this.draw();
    this.reveal();
  }

  step(by) {
    this.goTo(this.arising[this.arising.indexOf(this.current) + by]);
  }

  reveal(scroll = true) {
    const { element, hint } = this.current;
    element.focus({ preventScroll: true });
    if (!scroll) return;
    const pane = $("questions");
    // As little as shows the whole card, but never past its top, unless that is needed to show a reminder.
    pane.scrollTop = Math.min(element.offsetTop - 8, Math.max(pane.scrollTop, element.offsetTop + element.offsetHeight - pane.clientHeight));
    if (this.current.reminded) hint.scrollIntoView({ block: "nearest" });
  }

  answer(question, value, byKey) {
    const { needEvidence } = question.criterion;
    // Marked sentences are the faults, and an answer that finds none leaves nothing for them to show.
    const faultless = needEvidence.length && !needEvidence.includes(value) && value !== "unsure";
    this.change(question, faultless && value !== question.draft.value ? { value, evidence: [] } : { value });
    this.last = question;
    this.current = this.arising[this.arising.indexOf(question) + 1] ?? question;
    this.draw();
    this.reveal(byKey);
  }

  withdraw(question) {
    if (question.draft.value) this.change(question, { value: null });
    this.goTo(question);
  }

  replace(question) {
    question.replacing = true;
    this.goTo(question);
  }

  mark(question) {
    const quotes = selectedQuotes();
    question.askedHow = !quotes.length;
    getSelection().removeAllRanges();
    if (quotes.length) this.change(question, { evidence: [...new Set([...question.draft.evidence, ...quotes])] });
    this.draw();
    (quotes.length ? question.quotes : question.hint).scrollIntoView({ block: "nearest" });
  }

  change(question, edit, delay) {
    if (question.isLocked) return;
    Object.assign(question.draft, edit);
    save(question, () => this.request(question), delay);
    this.draw();
  }

  request(question) {
    const { criterion, draft, version } = question;
    return {
      body: { ...this.asked, criterion: criterion.id, ...draft, seen: version },
      accepted: ({ criteria }) => {
        // If the rater has gone on typing, the next request builds on this one.
        question.version = criteria.find(({ id }) => id === criterion.id).version;
        this.adopt(criteria);
      },
      refused: async (error) => {
        const words = [question.draft.comment, ...question.draft.evidence].filter(Boolean).map((text) => `“${text}”`);
        await call("task", this.asked).then(({ criteria }) => this.adopt(criteria), this.onGone);
        const lost = words.length ? ` You had written or marked: ${words.join(" ")}` : "";
        return `Your change to “${criterion.question}” was not saved. ${error.message}${lost}`;
      },
    };
  }

  adopt(criteria) {
    for (const question of this.all) {
      const stored = criteria.find(({ id }) => id === question.criterion.id);
      if (stored && !unsaved(question)) question.adopt(stored);
    }
    this.draw();
  }
}
