// One question's card. It is built once and then updated, so that nothing moves or loses the focus under a rater's hand.
import { button, h } from "./dom.js";

const spoken = (value) => value.replaceAll("_", " ");

function choices({ scale }) {
  const values = scale.map(({ value }) => value);
  const yesNo = values.length === 2 && values.includes("yes") && values.includes("no");
  // A number is its own key, and 10 is on 0. Named values are counted off.
  const digits = values.every((value) => /^\d$/.test(value) || (value === "10" && !values.includes("0")));
  const numbers = values.some((value) => /^-?\d/.test(value));
  const key = (value, index) => {
    if (yesNo) return value[0];
    if (digits) return value.at(-1);
    return numbers || index > 8 ? (/^\d$/.test(value) ? value : "") : String(index + 1);
  };
  return [
    ...scale.map(({ value, anchor }, index) => ({ value, anchor, key: key(value, index) })),
    { value: "unsure", key: "u", aside: true },
    { value: "not_applicable", key: "x", aside: true },
  ];
}

function example({ text, value, why }) {
  return h("div", { className: "example" }, h("q", { dir: "auto" }, text), h("p", {}, h("b", {}, `${value}: `), why));
}

function othersAnswer({ rater, value, comment, evidence }, lead = "") {
  return h(
    "div",
    { className: "other" },
    h("p", {}, h("span", {}, lead, h("bdi", {}, rater)), h("span", { className: "given" }, spoken(value))),
    comment && h("p", { className: "said", dir: "auto" }, comment),
    evidence.map((quote) => h("q", { dir: "auto" }, quote)),
  );
}

export class Question {
  constructor(criterion, rater, act) {
    Object.assign(this, { criterion, rater, act, choices: choices(criterion) });
    const { id, question, definition, firstRound, examples } = criterion;
    for (const choice of this.choices) {
      const { value, anchor, key } = choice;
      const label = [h("kbd", { ariaHidden: "true" }, key.toUpperCase()), h("strong", { className: key === value ? "same" : "" }, spoken(value))];
      // A click that came from the keyboard has no count.
      choice.button = button([...label, anchor && h("span", { dir: "auto" }, anchor)], ({ detail }) => act.answer(this, value, !detail));
      choice.button.dataset.value = value;
    }
    const buttons = (aside) => this.choices.filter((each) => !each.aside === !aside).map((each) => each.button);
    const oninput = () => act.change(this, { comment: this.comment.value }, 700);
    const box = { rows: 1, maxLength: 20000, placeholder: "Comment (optional)", ariaLabel: `Comment on: ${question}`, dir: "auto" };
    this.number = h("span", { className: "number" });
    this.given = h("span", { className: "given" });
    this.element = h(
      "div",
      { className: "question", role: "group", ariaLabel: question, tabIndex: -1 },
      h("h2", {}, this.number, h("span", { className: "ask", dir: "auto" }, question), this.given),
      definition && h("p", { className: "definition", dir: "auto" }, definition),
      firstRound.length > 0 && h("div", { className: "first-round" }, firstRound.map((each) => othersAnswer(each))),
      (this.settled = h("div", { className: "ruling" })),
      (this.locked = h("p", { className: "note" }, "This question has gone to adjudication, so the first round stays as it was.")),
      (this.fields = h(
        "fieldset",
        {},
        h("div", { className: this.choices.some(({ anchor }) => anchor) ? "choices" : "choices row" }, buttons(false)),
        h("div", { className: "choices row aside" }, buttons(true)),
        (this.comment = h("textarea", { ...box, oninput })),
        h(
          "div",
          { className: "row tools" },
          // Pressing it must not clear the selection.
          button("Mark as evidence", () => act.mark(this), { className: "mark", onmousedown: (event) => event.preventDefault() }),
          (this.undo = button("Take back answer", () => act.withdraw(this))),
        ),
        (this.hint = h("p", { className: "wanted" }, "Select each sentence that counts in the rated text, and mark it as evidence.")),
        (this.quotes = h("ul", { className: "evidence" })),
      )),
      examples.length > 0 && (this.examples = h("details", {}, h("summary", {}, "Examples"), examples.map(example))),
    );
    this.element.dataset.criterion = id;
    this.adopt(criterion);
  }

  // Take over what the server holds. Another adjudicator's ruling is shown, and never becomes this rater's draft.
  adopt({ answer, withdrawn, frozen, version }) {
    const own = answer?.rater === this.rater ? answer : withdrawn;
    if (version !== this.version) this.replacing = false;
    Object.assign(this, { frozen, version, ruling: answer === own ? null : answer });
    this.draft = { value: own?.value ?? null, comment: own?.comment ?? "", evidence: own?.evidence ?? [] };
    if (this.comment.value.trim() !== this.draft.comment) this.comment.value = this.draft.comment;
    const replace = button("Replace this ruling", () => this.act.replace(this));
    this.settled.replaceChildren(...(this.ruling ? [othersAnswer(this.ruling, "Settled by "), replace] : []));
  }

  get value() {
    return this.draft.value ?? this.ruling?.value;
  }

  get isLocked() {
    return this.frozen || Boolean(this.ruling && !this.replacing);
  }

  get isOpen() {
    return !this.value && !this.frozen;
  }

  get lacksEvidence() {
    return !this.isLocked && this.criterion.needEvidence.includes(this.draft.value) && !this.draft.evidence.length;
  }

  draw(index, isCurrent) {
    const { value, evidence } = this.draft;
    this.element.hidden = index < 0;
    this.element.classList.toggle("current", isCurrent);
    this.element.classList.toggle("answered", Boolean(this.value));
    this.number.textContent = index + 1;
    this.given.textContent = spoken(this.value ?? "");
    this.locked.hidden = !this.frozen;
    this.fields.disabled = this.isLocked;
    this.undo.disabled = !value;
    this.hint.hidden = !this.lacksEvidence && !this.askedHow;
    for (const choice of this.choices) choice.button.ariaPressed = String(choice.value === value);
    if (evidence === this.drawn) return;
    const remove = (quote) => () => this.act.change(this, { evidence: evidence.filter((each) => each !== quote) });
    const item = (quote) => h("li", {}, h("q", { dir: "auto" }, quote), button("×", remove(quote), { ariaLabel: "Remove this evidence" }));
    this.quotes.replaceChildren(...(this.drawn = evidence).map(item));
  }
}
