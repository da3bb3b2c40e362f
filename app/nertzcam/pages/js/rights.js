// What this device may do. The server decides; the pages only leave out the buttons that it would refuse.

export function canRule({ role }) {
  return role === "host" || role === "referee";
}

/** Whether it may change or export this game. A guest acts on the game in play only. */
export function canChange(live, game) {
  return canRule(live) || game.id === live.game.id;
}
