// Building the page. Text only ever becomes a text node, so no word or note can become markup.

/** An element. An attribute that starts with "on" is a listener, and children that are null or false are left out. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const joined = (items, separator) => items.map((item, place) => [place ? separator : "", item]);

export const button = (text, onclick, attributes = {}) => el("button", { type: "button", onclick, ...attributes }, text);

export const field = (text, control) => el("label", {}, text, control);

/** `options` are pairs of a value and its text. */
export function select(name, options, chosen = "") {
  return el("select", { name }, options.map(([value, text]) => el("option", { value, selected: value === chosen }, text)));
}

/** A form that calls `submit` with its fields. */
export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)));
  };
  return el("form", { class: "row", onsubmit }, children);
}
