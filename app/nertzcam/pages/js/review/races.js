// Photo finishes. The camera's times are rough, so people settle a close one by marking two frames.

import { command } from "../api.js";
import { ask } from "../dialog.js";
import { h } from "../dom.js";
import { button, seatName } from "../parts/common.js";
import { seatField } from "./fields.js";
import { clock } from "./time.js";

export function raceResult(viewer, { finish, cards, t: raced }) {
  const { game, scored } = viewer;
  const award = (winner) => {
    const { seat: loser } = finish.finishers.find(({ seat }) => seat !== winner);
    return cards[0]
      ? command(game, "award_race", { hand: scored.id, t: raced, card: cards[0], winner, loser })
      : command(game, "correct_hand", { hand: scored.id, callers: [winner] });
  };
  const finisher = ({ seat, t, can_be_awarded }) =>
    h(
      "div.row.apart",
      { key: seat },
      h(
        "span",
        {},
        seatName(game.seats[seat]),
        ` ${clock(viewer, t, 2)}`,
        finish.first === seat && h("b", {}, " first"),
      ),
      viewer.canRule &&
        can_be_awarded &&
        button(`Give it to ${game.seats[seat].name}`, () => award(seat), { class: "small" }),
    );
  const start = () =>
    begin(
      viewer,
      cards[0],
      finish.finishers.map(({ seat }) => seat),
    );
  return h(
    "div.stack.tight",
    {},
    finish.finishers.map(finisher),
    viewer.canRule && viewer.segments.length > 0 && h("div.row", {}, button("Time it frame by frame", start)),
  );
}

export function timeRace(viewer, moment) {
  const rivals = viewer.seats.filter(({ seat }) => seat !== moment.seat);
  ask({
    title: "Photo finish",
    action: "Start",
    body: seatField(`Who raced ${viewer.game.seats[moment.seat].name}?`, "rival", rivals),
    submit: (form) => begin(viewer, moment.cards[0], [moment.seat, Number(form.get("rival"))]),
  });
}

function begin(viewer, card, seats) {
  viewer.change({ timing: { card: card ?? null, marks: new Map(seats.map((seat) => [seat, null])) } });
  return true;
}

export function stopwatch(viewer) {
  const { card, marks } = viewer.timing;
  const mark = (seat) => async () => {
    marks.set(seat, viewer.player.t);
    viewer.redraw();
    if (![...marks.values()].includes(null)) await record(viewer);
  };
  const line = ([seat, t]) =>
    h(
      "div.row",
      { key: seat },
      button(`Mark ${viewer.game.seats[seat].name}`, mark(seat), { class: t === null && "primary" }),
      t !== null && h("span", {}, clock(viewer, t, 2)),
    );
  return h(
    "section.panel.stack",
    { key: "stopwatch", "aria-label": "Photo finish" },
    h("h2", {}, "Photo finish"),
    h(
      "p",
      {},
      card
        ? "Step to the frame in which each player's card touches the pile, and mark it."
        : "Play it slowly, pause as each player starts to call, and mark it.",
    ),
    [...marks].map(line),
    h(
      "div.row",
      {},
      button("Cancel", () => viewer.change({ timing: null })),
    ),
  );
}

async function record(viewer) {
  const { card, marks } = viewer.timing;
  const [[seat, t], [rival, rival_t]] = [...marks].sort((a, b) => a[1] - b[1]);
  const frame_seconds = await viewer.player.frameSeconds(t);
  if (!(await viewer.decide({ kind: "raced", ...viewer.about({ t }), seat, rival, rival_t, card, frame_seconds })))
    return;
  await viewer.refresh();
  const race = viewer.moments.find((moment) => moment.finish && moment.t === t);
  viewer.change({ timing: null, key: race?.key });
}
