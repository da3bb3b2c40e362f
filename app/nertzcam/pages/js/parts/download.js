// Files that the server makes when asked, which can take a while.

import { request, toast } from "../api.js";
import { button } from "./common.js";

const MAKING_MS = 600_000;
const STILL_MAKING = 202;

const making = new Set();

export function download(label, path) {
  return button(making.has(label) ? "Making it…" : label, () => save(label, path), {
    key: label,
    disabled: making.has(label),
  });
}

/** A plain link would leave the page for the server's refusal, if there were one. */
export async function save(label, path) {
  making.add(label);
  try {
    let response;
    do response = await request("GET", path, undefined, MAKING_MS);
    while (response.status === STILL_MAKING);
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
