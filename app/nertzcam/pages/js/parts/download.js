// Files that the server makes when asked, which can take a while.

import { request, toast } from "../api.js";
import { button } from "./common.js";

const MAKING_MS = 600_000;
const STILL_MAKING = 202;

/** The share that is done of each file that is being made, by its label. */
export const making = new Map();

export function download(label, path) {
  return button(making.has(label) ? "Making it…" : label, () => save(label, path), {
    key: label,
    disabled: making.has(label),
  });
}

/** A plain link would leave the page for the server's refusal, if there were one. */
export async function save(label, path) {
  making.set(label, 0);
  try {
    const ask = () => request("GET", path, undefined, MAKING_MS);
    let response = await ask();
    while (response.status === STILL_MAKING) {
      making.set(label, await response.json());
      response = await ask();
    }
    const [, name] = response.headers.get("Content-Disposition").match(/filename="(.+)"/);
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(URL.revokeObjectURL, 60_000, href);
    return true;
  } catch (error) {
    toast(error.message);
    return false;
  } finally {
    making.delete(label);
  }
}
