// Choosing the camera.

import { send } from "../api.js";
import { ask } from "../dialog.js";
import { h } from "../dom.js";
import { field } from "./common.js";
import { livePicture } from "./pictures.js";

async function chooseCamera(kind, address = "") {
  if (kind === "stream" && !(await send("PUT", "camera/certificate", { kind, address }))) return false;
  return send("PUT", "camera", { kind, address });
}

export async function watchDemo() {
  if (await chooseCamera("demo")) location.hash = "#/play";
}

export function cameraChoices(webcams, { camera: chosen, stream }) {
  const choice = (kind, title, detail, onclick, picture) =>
    h(
      "button.choice",
      {
        key: title,
        onclick,
        "aria-pressed": `${chosen?.kind === kind && (kind !== "webcam" || chosen.address === title)}`,
      },
      picture,
      h("span", {}, h("strong", {}, title), h("small", {}, detail)),
    );
  const webcam = (name) => {
    const { url, trouble } = livePicture(`camera/webcams/picture?name=${encodeURIComponent(name)}`, 1000);
    return choice(
      "webcam",
      name,
      trouble ?? "Webcam",
      () => chooseCamera("webcam", name),
      url && h("img", { src: url, alt: "" }),
    );
  };
  return h(
    "div.choices",
    {},
    webcams.map(webcam),
    choice("phone", "A phone", "Scan a code; no app needed", () => chooseCamera("phone")),
    choice("stream", "A network camera", "RTSP or MJPEG", () => askAddress("stream", stream)),
    choice("file", "A video file", "Played at its own pace", () =>
      askAddress("file", chosen?.kind === "file" ? chosen.address : ""),
    ),
    choice("demo", "The demo game", "Two bots, one of which cheats", watchDemo),
  );
}

function askAddress(kind, defaultValue) {
  const [title, label, placeholder] =
    kind === "stream"
      ? ["A network camera", "Its address", "rtsp://…"]
      : ["A video file", "Its path on this computer", ""];
  ask({
    title,
    action: "Use it",
    body: field(
      label,
      h("input", { name: "address", required: true, maxlength: 1000, spellcheck: false, placeholder, defaultValue }),
    ),
    submit: (form) => chooseCamera(kind, form.get("address")),
  });
}
