// Moving all history to another laptop, and bringing in another table's.

import { request } from "../api.js";
import { ask } from "../dialog.js";
import { h, useState } from "../dom.js";
import { fileButton, notice } from "./common.js";
import { download } from "./download.js";

const MAX_BYTES = 50e6;
const IMPORT_MS = 600_000;

export function Transfer() {
  const [outcomes, setOutcomes] = useState([]);
  const importAll = async (files) => {
    const done = [];
    for (const file of files) {
      setOutcomes([...done, ["info", `Reading ${file.name}…`]]);
      done.push(await importFile(file));
    }
    setOutcomes(done);
    dispatchEvent(new Event("changed"));
  };
  return [
    h(
      "p.muted",
      {},
      "The file has every player, game and set of rules, but no video. You can import one, or a score sheet.",
    ),
    h(
      "div.row",
      {},
      download("Export all history", "history/zip"),
      download("All hands (CSV)", "history/csv"),
      fileButton("Import…", ".zip,.csv,.tsv,.txt", importAll),
    ),
    h(
      "div.stack.tight",
      { role: "status" },
      outcomes.map(([tone, text]) => notice(tone, text)),
    ),
  ];
}

/** Show what a file holds, and import it if people agree. Resolves to the outcome, as a tone and a sentence. */
async function importFile(file) {
  if (file.size > MAX_BYTES) return ["warning", `${file.name} is over the limit of 50 MB; give a smaller file.`];
  const post = async (dry_run) => {
    const path = `history/imports?${new URLSearchParams({ name: file.name, dry_run })}`;
    return (await request("POST", path, file, IMPORT_MS)).json();
  };
  try {
    if (!(await agreed(file, await post(true)))) return ["info", `${file.name} was not imported.`];
    return ["good", (await post(false)).outcome];
  } catch (error) {
    return ["warning", error.message];
  }
}

function agreed(file, { outcome, lines }) {
  return new Promise((resolve) => {
    const body = [h("p", {}, h("b", {}, outcome)), lines.map((line) => h("p", {}, line))];
    const submit = () => {
      resolve(true);
      return true;
    };
    ask({ title: `Import ${file.name}?`, body, action: "Import", submit }).addEventListener("close", () =>
      resolve(false),
    );
  });
}
