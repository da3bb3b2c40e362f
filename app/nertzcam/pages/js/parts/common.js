// Small pieces that every screen uses.

import { h, useEffect, useState } from "../dom.js";

const SHAPES = ["●", "▲", "■", "◆", "★", "✚"];
const SIGNS = { good: "✓", info: "i", warning: "!" };

/** A button is keyed by its label, so that a tap meant for one never lands on another that took its place. */
export function button(label, onclick, props = {}) {
  return h("button", { type: "button", key: typeof label === "string" ? label : null, onclick, ...props }, label);
}

/** Buttons and links that are seldom needed. It closes at the next click, on one of them or elsewhere. */
export function menu(label, ...items) {
  return h("details.menu", { key: label }, h("summary.button", {}, label), h("div", {}, items));
}

export function panel(title, ...children) {
  return h("section.panel.stack", { key: title }, h("h2", {}, title), children);
}

export function field(label, input) {
  return h("label.field", {}, h("span", {}, label), input);
}

/** `options` are pairs of a value and its label. An empty value stands for none. */
export function choice(label, name, options, chosen, props = {}) {
  const option = ([value, text]) =>
    h("option", { value: `${value}`, selected: `${value}` === `${chosen ?? ""}` }, text);
  return field(label, h("select", { name, ...props }, options.map(option)));
}

export function numberField(label, name, props) {
  return field(label, h("input", { name, type: "number", inputmode: "numeric", min: 0, ...props }));
}

export function toggle(label, checked, change) {
  return h(Toggle, { key: label, label, checked, change });
}

/** The box shows what was asked for until the server agrees, or `change` returns false. */
function Toggle({ label, checked, change }) {
  const [wanted, setWanted] = useState(null);
  useEffect(() => setWanted(null), [checked]);
  const onchange = async ({ target }) => {
    setWanted(target.checked);
    if (!(await change(target.checked))) setWanted(null);
  };
  return h(
    "label.toggle",
    {},
    h("input", { type: "checkbox", checked: wanted ?? checked, onchange }),
    h("span", {}, label),
  );
}

/** A tick box in a form. */
export function tickBox(label, name, defaultChecked = false) {
  return h("label.toggle", {}, h("input", { type: "checkbox", name, defaultChecked }), h("span", {}, label));
}

/** A button that opens the system's chooser, and calls `onchoose` with the files. */
export function fileButton(label, accept, onchoose, props = {}) {
  const onchange = ({ target }) => {
    onchoose([...target.files]);
    target.value = "";
  };
  return h("label.button", props, label, h("input.unseen", { type: "file", multiple: true, accept, onchange }));
}

export function notice(tone, ...children) {
  return h(
    "div.notice",
    { class: tone },
    h("span.sign", { "aria-hidden": "true" }, SIGNS[tone]),
    h("div", {}, children),
  );
}

/** Each seat has a shape as well as a colour. */
export function shape(seat) {
  return SHAPES[seat % SHAPES.length];
}

export function colour(seat) {
  return `seat-${seat % SHAPES.length}`;
}

export function seatName({ seat, name }) {
  return h(
    "span.name",
    { class: colour(seat) },
    h("span.shape", { "aria-hidden": "true" }, shape(seat)),
    h("bdi", {}, name),
  );
}

/** `columns` has a function for each heading, which gives a row's cell. The first column heads the rows. */
export function table(columns, rows) {
  const [first, ...rest] = Object.values(columns);
  const row = (item) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first(item)),
      rest.map((cell) => h("td", {}, cell(item))),
    );
  const headings = Object.keys(columns).map((heading) => h("th", { scope: "col" }, heading));
  return h(
    "div.scrolls",
    {},
    h("table.sheet", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, rows.map(row))),
  );
}

export function personLink(id, label) {
  return h("a", { href: `#/player/${encodeURIComponent(id)}` }, h("bdi", {}, label));
}
