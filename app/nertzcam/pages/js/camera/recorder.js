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
const STALLED_MS = 10_000;
const PROVEN_PIECES = 40; // A format that has worked for this long is not to blame for a failure.
const NO_FORMAT = "This browser cannot record video. Update it, or use another browser or phone.";
const [MOST_BITS, LEAST_BITS] = [8_000_000, 3_000_000];

/** Film into `outbox`, and show it in `video`, until `signal` is aborted. It throws if the camera cannot be used. */
export async function record(video, outbox, signal) {
  let stream = null;
  let bitsPerSecond = MOST_BITS;
  // A browser may claim a format, and then fail to encode it.
  const formats = FORMATS.filter((format) => MediaRecorder.isTypeSupported(format.split(",")[0]));
  try {
    while (!signal.aborted) {
      if (!formats.length) throw new Error(NO_FORMAT, { cause: "format" });
      // The system takes the camera away when the phone is locked or a call comes in.
      if (!document.hidden && stream?.getVideoTracks()[0].readyState !== "live") {
        stop(stream);
        stream = video.srcObject = await openCamera();
      }
      const take = Date.now();
      const goesOn = () => !signal.aborted && !outbox.isFull && !outbox.hasDropped(take);
      if (stream?.getVideoTracks().some(isLive) && video.videoWidth && !document.hidden) {
        const works = await film(video, formats[0], bitsPerSecond, (...piece) => outbox.add(take, ...piece), goesOn);
        if (!works) formats.shift();
      }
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

function isLive(track) {
  return track.readyState === "live" && !track.muted;
}

/**
 * One take. It gives false if the format does not work.
 * Safari keeps the first frame's size and rotation for a whole take, and waits for the sound of a muted microphone.
 */
async function film(video, format, videoBitsPerSecond, addPiece, goesOn) {
  const liveTracks = () => video.srcObject.getTracks().filter(isLive);
  const state = () => [video.videoWidth, document.hidden, liveTracks().length].join();
  const [stream, atFirst] = [new MediaStream(liveTracks()), state()];
  const mimeType = stream.getAudioTracks().length ? format : format.split(",")[0];
  if (!MediaRecorder.isTypeSupported(mimeType)) return false;
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond, ...KEYFRAMES });
  const stopped = new Promise((resolve) => recorder.addEventListener("stop", resolve));
  let [pieces, lastPiece] = [0, performance.now()];
  recorder.ondataavailable = ({ data }) => {
    if (!data.size) return;
    addPiece(pieces++, data);
    lastPiece = performance.now();
  };
  const isWanted = () => state() === atFirst && goesOn();
  recorder.start(PIECE_MS);
  // After an error, a recorder stops by itself.
  while (isWanted() && recorder.state === "recording" && performance.now() < lastPiece + STALLED_MS) await sleep(50);
  const works = !isWanted() || pieces > PROVEN_PIECES;
  recorder.stop();
  await Promise.race([stopped, sleep(STALLED_MS)]);
  return works;
}
