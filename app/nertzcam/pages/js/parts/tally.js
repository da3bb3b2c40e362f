// How far the camera could be trusted on the evening of a game.

import { useFetched } from "../api.js";
import { h, useState } from "../dom.js";

/** It is fetched only when it is opened, since all of that evening's games must be judged for it. */
export function Tally({ game, open = false }) {
  const [isOpen, setOpen] = useState(open);
  return h(
    "details.notes",
    { open: isOpen, ontoggle: ({ target }) => setOpen(target.open) },
    h("summary", {}, "How the camera did"),
    isOpen && h(Figures, { game }),
  );
}

function Figures({ game }) {
  const tally = useFetched(`games/${game.id}/tally`);
  if (!tally) return null;
  const { stood = 0, corrected = 0, in_doubt = 0 } = tally;
  const all = stood + corrected + in_doubt;
  const doubt = in_doubt > 0 ? ` Still in doubt: ${in_doubt}.` : "";
  const text = `${stood} of its ${all} scores stood. You corrected or counted ${corrected}.${doubt}`;
  return h("p", {}, all ? text : "It scored no hands.");
}
