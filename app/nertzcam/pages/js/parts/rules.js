// Choosing the rules, and saving house rules under a name.

import { command, useFetched } from "../api.js";
import { ask, closeDialog, confirmDelete } from "../dialog.js";
import { h } from "../dom.js";
import { BUILT_IN, count, rulesName, signed } from "../words.js";
import { button, choice, field } from "./common.js";
import { MAX_NAME } from "./people.js";
import { ruleFields, rulesIn } from "./rule-fields.js";

export function rulesChoice({ sets, bounds }, game) {
  const { rules, customs } = game;
  const choose = ({ rules: { name } }) =>
    button(h("bdi", {}, rulesName(name)), () => command(game, "choose_rules", { base: name }), {
      key: name,
      "aria-pressed": `${rules.name === name}`,
    });
  const isSaved = !BUILT_IN.has(rules.name) && sets.some((set) => set.rules.name === rules.name);
  const terms = [
    rules.hands ? count(rules.hands, "hand") : `First to ${rules.target}`,
    `${signed(rules.lake_card)} a card played`,
    `${signed(rules.nertz_card)} a Nertz card left`,
    rules.call_bonus && `${signed(rules.call_bonus)} for calling`,
    rules.king_bonus && `${signed(rules.king_bonus)} a king`,
    customs.winners_pile_grows && "the winner's pile grows",
    customs.partners_swap && "partners swap jobs",
  ];
  return [
    h("div.row", {}, sets.map(choose)),
    h("p.muted", {}, `${terms.filter(Boolean).join(", ")}.`),
    h(
      "div.row",
      {},
      isSaved && button("Edit these rules…", () => editRules(game, bounds, rules.name), { class: "small" }),
      button("New house rules…", () => editRules(game, bounds), { class: "small" }),
    ),
    game.winner !== null && h("p.muted", {}, "The last game has been won, so a change here starts the next."),
  ];
}

/** A field that offers every set of rules, starting with the game's own. */
export function RulesField({ game, onchange }) {
  const saved = useFetched("rules")?.sets.map(({ rules }) => rules.name) ?? [];
  const options = [...new Set([game.rules.name, ...saved])].map((name) => [name, rulesName(name)]);
  return choice("Rules", "rules", options, game.rules.name, { onchange });
}

/** With no `saved` name, the form starts a new set from the rules in use. */
function editRules(game, bounds, saved) {
  const name = { name: "name", required: true, maxlength: MAX_NAME, autocomplete: "off", defaultValue: saved };
  const remove = () => {
    closeDialog();
    const text = "Games that were played by them keep their scores.";
    confirmDelete(`Delete the rules ${saved}?`, text, () => command(game, "delete_rules", { name: saved }));
  };
  ask({
    title: "House rules",
    action: "Save and use",
    body: [
      field("Name for these rules", h("input", name)),
      ruleFields(game, bounds),
      saved && h("div.row", {}, button("Delete these rules…", remove, { class: "small" })),
    ],
    submit: (form) =>
      command(game, "choose_rules", { base: saved ?? "casual", name: form.get("name"), ...rulesIn(game, form) }),
  });
}
