import { h, render, useState } from "./dom.js";

/** Ask for something in a modal form. It closes once `submit`, given the form's data, returns true. */
export function ask(form) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.setAttribute("aria-label", form.title);
  dialog.addEventListener("close", () => {
    render(null, dialog);
    dialog.remove();
  });
  render(h(Form, { ...form, close: () => dialog.close() }), dialog);
  dialog.showModal();
  return dialog;
}

function Form({ title, body, action = "Save", danger = false, submit, close }) {
  const [busy, setBusy] = useState(false);
  const onsubmit = async (event) => {
    event.preventDefault();
    setBusy(true);
    if (await submit(new FormData(event.target))) close();
    setBusy(false);
  };
  return h(
    "form.stack",
    { onsubmit },
    h("h2", {}, title),
    body,
    h("p.refusal", { role: "alert" }),
    h(
      "div.row.end.actions",
      {},
      h("button", { type: "button", onclick: close }, "Cancel"),
      h("button", { class: danger ? "danger" : "primary", disabled: busy }, action),
    ),
  );
}

/** Resolves to whether people agreed. */
export function confirm(consequence, action) {
  return new Promise((resolve) => {
    const submit = () => {
      resolve(true);
      return true;
    };
    const dialog = ask({ title: `${action}?`, body: h("p", {}, consequence), action, danger: true, submit });
    dialog.addEventListener("close", () => resolve(false));
  });
}

export function confirmDelete(title, text, submit) {
  ask({ title, body: h("p", {}, text), action: "Delete", danger: true, submit });
}

export function topDialog() {
  return [...document.querySelectorAll("dialog[open]")].at(-1);
}

export function closeDialog() {
  topDialog()?.close();
}

// Back and Forward close every dialog. The page's own moves fire this event too, but never to an address visited.
addEventListener("popstate", ({ state }) => {
  if (state?.isVisited) while (topDialog()) closeDialog();
  else history.replaceState({ isVisited: true }, "");
});
history.replaceState({ isVisited: true }, "");
