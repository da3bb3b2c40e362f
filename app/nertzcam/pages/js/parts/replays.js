// After a hand, its flags and then its best moment play by themselves, once each.

import { sleep } from "../api.js";
import { h, useEffect, useLayoutEffect, useState } from "../dom.js";
import { paint } from "../review/video-panel.js";
import { Viewer } from "../review/viewer.js";
import { isFlagged } from "./flags.js";

const WAIT_MS = 3000; // For people to read the scores, and for the last of the video to reach the disk.
const [BEFORE_SECONDS, AFTER_SECONDS] = [2.5, 1.5];
const MOST_FLAGS = 3;

/** Plays a hand's replays. Give it a key that changes with the hand, so that it starts afresh. */
export function Replays({ game, hand }) {
  const [shown, show] = useState(null);
  useLayoutEffect(() => {
    if (shown) paint(shown.viewer);
  }, [shown]);
  useEffect(() => {
    const stop = new AbortController();
    // A replay is an extra, so the scores stay up without it if its video cannot be had.
    playAll(game.id, hand.number, show, stop.signal)
      .catch(() => {})
      .finally(() => show(null));
    return () => stop.abort();
  }, []);
  return (
    shown &&
    h(
      "figure.replay",
      {},
      h("canvas.picture", { role: "img", "aria-label": "Replay" }),
      h("figcaption", {}, shown.caption),
    )
  );
}

/** Each replay has a viewer of its own, and each frame comes with its caption, so the two can never differ. */
async function playAll(id, number, show, signal) {
  await sleep(WAIT_MS);
  const whole = new Viewer(id, number, () => {});
  await whole.refresh();
  const { review, detail, segments } = whole;
  for (const [moment, caption, speed] of segments.length ? worthSeeing(whole) : []) {
    if (signal.aborted) return;
    const viewer = new Viewer(id, number, () => player.playing && player.picture && show({ viewer, caption }));
    const { player } = Object.assign(viewer, { review, detail, key: moment.key, focus: moment.focus });
    Object.assign(player, { speed, muted: true });
    player.play(Math.max(moment.t - BEFORE_SECONDS, segments[0].start));
    while (!signal.aborted && player.playing && player.t < moment.t + AFTER_SECONDS) await sleep(100);
    player.pause();
  }
}

/** The replays to show, each as a moment, its caption and its speed. */
function worthSeeing({ game, scored, moments }) {
  const name = ({ seat }) => game.seats[seat].name;
  const flags = moments.filter(({ kind, charge }) => kind === "flag" && charge.status !== "dismissed");
  const verdict = (flag) => (flag.charge.status === "open" ? "? Not ruled on." : ". Upheld.");
  const shown = flags.slice(0, MOST_FLAGS).map((flag) => [flag, `⚑ ${name(flag)}: ${flag.title}${verdict(flag)}`, 0.5]);
  const feats = scored.highlights.flatMap(({ t, seat, text }) =>
    moments.filter((moment) => moment.t === t && moment.seat === seat).map((moment) => [moment, text]),
  );
  const fair = moments.filter((moment) => !seatsIn(moment).some((seat) => isFlagged(scored, seat)));
  const races = fair.filter(({ kind }) => kind === "race").map((race) => [race, race.title]);
  const calls = fair.filter(({ kind }) => kind === "call").map((call) => [call, `${name(call)} called Nertz.`]);
  const [best] = [...feats, ...races, ...calls];
  return best ? [...shown, [best[0], `Best moment: ${best[1]}`, 1]] : shown;
}

function seatsIn({ seat, finish }) {
  return [seat, ...(finish?.finishers ?? []).map((finisher) => finisher.seat)];
}
