// Record this phone's camera, in takes that each have one shape and no pause.

import { sleep } from "../api.js";

const PICTURE = {
  facingMode: "environment",
  width: { ideal: 1920 },
  height: { ideal: 1080 },
  frameRate: { ideal: 30 },
};
// Automatic gain would flatten the shout that ends a hand.
const SOUND = { autoGainControl: false, echoCancellation: false, noiseSuppression: false };
// For Chrome, Safari and Firefox. Safari must not get to WebM: it encodes VP8 in software, and 18.4 leaves it rotated.
const FORMATS = ["video/webm;codecs=h264,opus", "video/mp4;codecs=avc1,mp4a.40.2", "video/webm;codecs=vp8,opus"];
// The video is saved as it comes, and Review can only jump quickly to a moment near a keyframe.
const KEYFRAMES = { videoKeyFrameIntervalDuration: 1000 };
const PIECE_MS = 250;
const [MOST_BITS, LEAST_BITS] = [8_000_000, 3_000_000];

/** Film into `outbox`, and show it in `video`, until `signal` is aborted. It throws if the camera cannot be used. */
export async function record(video, outbox, signal) {
  let stream = null;
  let bitsPerSecond = MOST_BITS;
  try {
    while (!signal.aborted) {
      // The system takes the camera away when the phone is locked or a call comes in.
      if (!document.hidden && stream?.getVideoTracks()[0].readyState !== "live") {
        stop(stream);
        stream = video.srcObject = await openCamera();
      }
      const take = Date.now();
      const goesOn = () => !signal.aborted && !outbox.isFull && !outbox.hasDropped(take);
      if (stream && video.videoWidth && !document.hidden) await film(video, outbox, take, bitsPerSecond, goesOn);
      if (outbox.isFull) {
        outbox.drop(take);
        bitsPerSecond = Math.max(bitsPerSecond / 2, LEAST_BITS);
      }
      await sleep(50);
    }
  } finally {
    stop(stream);
  }
}

async function openCamera() {
  const open = (audio) => navigator.mediaDevices.getUserMedia({ video: PICTURE, audio });
  return open(SOUND).catch(() => open(false));
}

function stop(stream) {
  for (const track of stream?.getTracks() ?? []) track.stop();
}

/** Safari keeps the first frame's size and rotation for a whole take, and its clock stops when the sound does. */
async function film(video, outbox, take, videoBitsPerSecond, goesOn) {
  const stream = video.srcObject;
  const state = () => [video.videoWidth, document.hidden, ...stream.getTracks().map(({ muted }) => muted)].join();
  const formats = FORMATS.map((format) => (stream.getAudioTracks().length ? format : format.split(",")[0]));
  const mimeType = formats.find((format) => MediaRecorder.isTypeSupported(format));
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond, ...KEYFRAMES });
  const stopped = new Promise((resolve) => recorder.addEventListener("stop", resolve));
  const atFirst = state();
  let number = 0;
  recorder.ondataavailable = ({ data }) => data.size && outbox.add(take, number++, data);
  recorder.start(PIECE_MS);
  while (recorder.state === "recording" && state() === atFirst && goesOn()) await sleep(50);
  if (recorder.state !== "inactive") recorder.stop();
  await stopped;
}
