// The page on the phone that stands as the camera. It records, and posts the video to the laptop a piece at a time.

import { get, request, sleep } from "./api.js";
import { stayAwake } from "./awake.js";
import { Outbox } from "./camera/outbox.js";
import { record } from "./camera/recorder.js";
import { h, render } from "./dom.js";
import { button, notice } from "./parts/common.js";
import { adviceList } from "./parts/sight.js";

const ADVICE_MS = 1000;
const LATE_SECONDS = 4;
const NO_CAMERA = "The camera cannot be used. Allow it in this site's settings, and close other apps.";

function draw(...children) {
  render(children, document.getElementById("page"));
}

function offerStart(trouble) {
  draw(
    h("h1", {}, "Use this phone as the camera"),
    h("p", {}, "Hold it sideways over the middle of the table, looking down. Plug it in if you can."),
    trouble && notice("warning", trouble),
    button("Start the camera", run, { class: "primary" }),
  );
}

async function run() {
  const [outbox, running] = [new Outbox(), new AbortController()];
  draw(h("h1", {}, "Starting…"));
  try {
    const sender = await (await request("POST", "phone/senders")).json();
    await Promise.all([
      record(document.querySelector("video"), outbox, running.signal),
      outbox.send(sender, running.signal),
      report(outbox, running.signal),
    ]);
  } catch (error) {
    running.abort();
    offerStart("status" in error || error.cause === "format" ? error.message : NO_CAMERA);
  }
}

async function report(outbox, signal) {
  let advice = null;
  const ask = async () => {
    advice = await get("phone/advice").catch(() => null);
    if (!signal.aborted) setTimeout(ask, ADVICE_MS);
  };
  ask();
  while (!signal.aborted) {
    if (outbox.seconds > LATE_SECONDS) {
      const kept = `${Math.round(outbox.seconds)} s of video is kept here until the laptop has it.`;
      draw(h("h1", {}, "Still filming"), h("p", {}, kept), outbox.trouble && notice("warning", outbox.trouble));
    } else {
      draw(h("h1", {}, "Sending to the laptop"), h("p", {}, "Keep this page open."), advice && adviceList(advice));
    }
    await sleep(ADVICE_MS / 2);
  }
}

stayAwake();
offerStart();
