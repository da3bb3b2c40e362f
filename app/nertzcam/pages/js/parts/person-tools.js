// What the host can change about a saved person.

import { command, useFetched } from "../api.js";
import { ask, closeDialog, confirmDelete } from "../dialog.js";
import { h } from "../dom.js";
import { count } from "../words.js";
import { button, choice, field } from "./common.js";
import { editHandicap, MAX_NAME } from "./people.js";

export function personTools(game, { person, merged, record }) {
  const { nertz_pile, turns_one, head_start } = person.handicap;
  const handicap = [
    nertz_pile && `Deals ${count(nertz_pile, "Nertz card")}.`,
    turns_one && "Turns one card at a time.",
    head_start && `Starts each game on ${head_start}.`,
  ];
  const separate = ({ id, name }) =>
    h(
      "div.row",
      { key: id },
      h("span", {}, "Includes the games of ", h("bdi", {}, name)),
      button("Separate", () => command(game, "separate_person", { person: id }), { class: "small" }),
    );
  return [
    h("p.muted", {}, handicap.filter(Boolean).join(" ") || "No handicap."),
    h(
      "div.row",
      {},
      button("Handicap…", () => editHandicap(game, person)),
      button("Rename…", () => rename(game, person)),
      button("Merge…", () => merge(game, person)),
      !record && button("Remove…", () => remove(game, person)),
    ),
    merged.map(separate),
  ];
}

/** For a seat's dialog: put right a player who was added by mistake. */
export function MistakeButtons({ game, seat }) {
  const people = useFetched("people")?.filter(({ id }) => seat.people.includes(id));
  const open = (person) => () => {
    closeDialog();
    mistake(game, person);
  };
  return people?.map((person) => button(`${person.label} is a mistake…`, open(person)));
}

function mistake(game, { id, label }) {
  ask({
    title: `${label} was added by mistake`,
    body: h(Others, { id, label: "Who is it really?", none: "No one: remove them" }),
    submit: (form) =>
      form.get("other")
        ? command(game, "merge_people", { person: id, into: form.get("other") })
        : command(game, "remove_person", { person: id }),
  });
}

function rename(game, { id, name, label }) {
  const input = { name: "name", required: true, maxlength: MAX_NAME, autocomplete: "off", defaultValue: name };
  ask({
    title: `Rename ${label}`,
    body: [field("Name", h("input", input)), h("p.muted", {}, "Their record stays, and past games show the new name.")],
    submit: (form) => command(game, "edit_person", { person: id, name: form.get("name") }),
  });
}

function merge(game, { id, label }) {
  ask({
    title: `Merge into ${label}`,
    action: "Merge",
    body: [
      h(Others, { id, label: "The same person, entered twice" }),
      h("p.muted", {}, `Their games become ${label}'s. You can separate them again here.`),
    ],
    submit: (form) => command(game, "merge_people", { person: form.get("other"), into: id }),
  });
}

function Others({ id, label, none }) {
  const others = useFetched("people")?.filter((other) => other.id !== id) ?? [];
  const options = [["", none ?? "Choose…"], ...others.map((other) => [other.id, other.label])];
  return choice(label, "other", options, "", { required: !none });
}

function remove(game, { id, label }) {
  confirmDelete(`Remove ${label}?`, "Only someone who has played no hand can be removed.", async () => {
    const isDone = await command(game, "remove_person", { person: id });
    if (isDone) location.hash = "#/history";
    return isDone;
  });
}
