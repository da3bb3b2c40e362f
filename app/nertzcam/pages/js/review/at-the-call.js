// Had the card left the hand? The frame at which the call began, beside the sound that says so.

import { h, useEffect, useState } from "../dom.js";
import { soundAt } from "./sound.js";

const [WIDTH, HEIGHT] = [200, 100];
const SECONDS = 2;

export function AtTheCall({ viewer, moment, children }) {
  const [peaks, setPeaks] = useState([]);
  useEffect(() => {
    // The frame stands without it, and the page says so itself if the server has gone.
    soundAt(viewer, moment.called - SECONDS / 2).then(
      (sound) => setPeaks(peaksOf(sound)),
      () => {},
    );
  }, [moment.called]);
  const highest = Math.max(...peaks);
  const bar = (peak, x) => `M${x} ${((1 - peak / highest) * HEIGHT) / 2}v${(peak / highest) * HEIGHT}`;
  return h(
    "div.stills.at-the-call",
    {},
    children,
    highest > 0 &&
      h(
        "figure",
        {},
        h(
          "svg",
          { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "The sound around the call" },
          h("path", { d: peaks.map(bar).join("") }),
          h("line", { x1: WIDTH / 2, x2: WIDTH / 2, y2: HEIGHT }),
        ),
        h("small", {}, "The sound, 1 s each side of this frame"),
      ),
  );
}

function peaksOf(sound) {
  const [samples, step] = [sound.getChannelData(0), (sound.sampleRate * SECONDS) / WIDTH];
  return Array.from({ length: WIDTH }, (_, x) => Math.max(...samples.subarray(x * step, (x + 1) * step).map(Math.abs)));
}
