// After a hand, its flags and then its best moment play by themselves, once each.

import { sleep } from "../api.js";
import { h, useEffect, useState } from "../dom.js";
import { paint } from "../review/video-panel.js";
import { Viewer } from "../review/viewer.js";

const WAIT_MS = 3000; // For people to read the scores, and for the last of the video to reach the disk.
const [BEFORE_SECONDS, AFTER_SECONDS] = [2.5, 1.5];
const MOST_FLAGS = 3;

/** Plays a hand's replays. Give it a key that changes with the hand, so that it starts afresh. */
export function Replays({ game, hand }) {
  const [caption, setCaption] = useState(null);
  useEffect(() => {
    const viewer = new Viewer(game.id, hand.number, () => paint(viewer));
    const stop = new AbortController();
    viewer.player.muted = true;
    // A replay is an extra, so the scores stay up without it if its video cannot be had.
    playAll(viewer, setCaption, stop.signal)
      .catch(() => {})
      .finally(() => setCaption(null));
    return () => {
      stop.abort();
      viewer.player.pause();
    };
  }, []);
  return (
    caption &&
    h("figure.replay", {}, h("canvas.picture", { role: "img", "aria-label": "Replay" }), h("figcaption", {}, caption))
  );
}

async function playAll(viewer, show, signal) {
  await sleep(WAIT_MS);
  await viewer.refresh();
  const { player, segments } = viewer;
  for (const [moment, caption, speed] of segments.length ? worthSeeing(viewer) : []) {
    if (signal.aborted) return;
    show(caption);
    Object.assign(viewer, { key: moment.key, focus: moment.focus });
    Object.assign(player, { speed, picture: null, t: Math.max(moment.t - BEFORE_SECONDS, segments[0].start) });
    player.play(player.t);
    while (player.playing && player.t < moment.t + AFTER_SECONDS) await sleep(100);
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
  const races = moments.filter(({ kind }) => kind === "race").map((race) => [race, race.title]);
  const calls = moments.filter(({ kind }) => kind === "call").map((call) => [call, `${name(call)} called Nertz.`]);
  const [best] = [...feats, ...races, ...calls];
  return best ? [...shown, [best[0], `Best moment: ${best[1]}`, 1]] : shown;
}
