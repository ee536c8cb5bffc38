export const $ = (id) => document.getElementById(id);

// Strings become text nodes, never markup: conversations are untrusted.
export function h(tag, { role, ...properties } = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (role) element.setAttribute("role", role);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const button = (label, onclick, more = {}) => h("button", { type: "button", onclick, ...more }, label);
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;
