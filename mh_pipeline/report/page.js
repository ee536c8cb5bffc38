// The page reads in full without this script. It adds the search boxes, and unfolds what a link or a printer needs.
const plain = (text) => text.toLowerCase().replaceAll("_", " ").trim();
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const names = (list, criterion) => plain(list).split("|").includes(criterion);

// A criterion's name finds the cases that fail on it. Other raters' flags and reasons would swell that count.
function search(section, wanted) {
  const criterion = all("option", section).find((one) => plain(one.value) === wanted);
  const cases = all(".case", section);
  for (const one of cases) {
    one.words ??= plain([one.dataset.fails, ...all(".name, .text, q, dd", one).map((part) => part.textContent)].join("\n"));
    one.hidden = !(criterion ? names(one.dataset.fails, wanted) : one.words.includes(wanted));
  }
  for (const group of all(".group", section)) {
    const found = all(".case:not([hidden])", group).length;
    group.hidden = wanted !== "" && !found;
    group.open = wanted !== "";
    group.querySelector("output").value = wanted && `· ${found} found`;
  }
  const found = cases.filter((one) => !one.hidden).length;
  const disputed = cases.filter((one) => one.hidden && names(one.dataset.disputed, wanted)).length;
  const said = !criterion ? `${found} found`
    : "scale" in criterion.dataset ? `${found} with the worst scores on it`
    : `${found} fail on it` + (disputed ? `, and ${disputed} more are disputed` : "");
  return wanted && said + (section.querySelector(".left-out") ? ", of those in this file" : "");
}

for (const box of all(".search")) {
  box.hidden = false;
  box.querySelector("input").addEventListener("input", (event) => {
    box.querySelector("output").value = search(box.closest("section"), plain(event.target.value));
  });
}

for (const link of all("main a")) {
  link.addEventListener("click", () => document.querySelector(link.hash)?.closest("details")?.setAttribute("open", ""));
}

let unfolded = [];
addEventListener("beforeprint", () => {
  const listed = all(".group").flatMap((group) =>
    all(".case:not([hidden])", group).slice(0, group.closest("section").querySelector(".search").dataset.printed));
  unfolded = [...all("details:not(.group .case)"), ...listed].filter((one) => !one.open);
  for (const one of unfolded) one.open = true;
});
addEventListener("afterprint", () => {
  for (const one of unfolded) one.open = false;
});
