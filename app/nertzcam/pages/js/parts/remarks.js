// What the referee noted of a hand, for anyone who wants to know.

import { h } from "../dom.js";

export function notes(hand) {
  const items = hand.notes.map((text) => h("li", {}, text));
  return (
    items.length > 0 &&
    h("details.notes", {}, h("summary", {}, `The referee's notes (${items.length})`), h("ul", {}, items))
  );
}
