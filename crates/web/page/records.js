// Opening and saving games.

import { call, report } from "./api.js";
import { element, find, part } from "./dom.js";
import { arrival } from "./play.js";
import { change, state } from "./state.js";

const text = find("record", HTMLTextAreaElement);
const file = find("file", HTMLInputElement);
const [list, format] = ["opened", "format"].map((id) => find(id, HTMLSelectElement));

/** The games that were opened last. @type {Game[]} */
let opened = [];

/**
 * @param {Game} game
 * @param {string} notice
 */
function show(game, notice = "") {
  change({ ...arrival(game), ply: game.moves.length, view: "review", seated: false, notice });
}

/**
 * @param {Game} game
 * @param {number} index
 */
function option({ details, moves }, index) {
  const { black, white } = details;
  const title = black || white ? `${black ?? "?"} – ${white ?? "?"}` : moves.slice(0, 8).join(" ");
  return element("option", {}, `${index + 1}. ${title}`);
}

/**
 * @param {Blob} bytes
 * @param {number} limit
 */
async function open(bytes, limit) {
  if (bytes.size > limit) {
    throw new Error(`the page opens up to ${limit >> 20} MB; give this to outflank analyze`);
  }
  const { games, notes } = await call("open", bytes, { "Outflank-Rules": state.game.rules });
  opened = games;
  list.replaceChildren(...games.map(option));
  list.closest("label")?.toggleAttribute("hidden", games.length < 2);
  part("opener").hidePopover();
  show(games[0], notes.join("; "));
}

async function save() {
  const [question, ending] = [{ game: state.game, weights: state.analyst }, format.value];
  part("saver").hidePopover();
  if (ending === "html" || ending === "csv") {
    while ((await call("review", question)).steps.length < question.game.moves.length);
  }
  const saved = await call("save", { ...question, format: ending });
  const href = URL.createObjectURL(new Blob([saved]));
  element("a", { href, download: `game.${ending}` }).click();
  URL.revokeObjectURL(href);
}

/** @param {Setup} setup */
export function takeRecords({ max_bytes: limit }) {
  /** @param {DataTransfer | null} data */
  const take = (data) => {
    const bytes = data?.files[0] ?? new Blob([data?.getData("text") ?? ""]);
    if (bytes.size) open(bytes, limit).catch(report);
  };
  part("open").onclick = () => open(new Blob([text.value]), limit).catch(report);
  part("browse").onclick = () => file.click();
  file.onchange = async () => {
    if (file.files?.length) await open(file.files[0], limit).catch(report);
    file.value = "";
  };
  addEventListener("paste", (event) => {
    const inField = [text, part("spec"), part("typed")].some((field) => field === event.target);
    if (inField) return;
    event.preventDefault();
    take(event.clipboardData);
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer);
  });
}

text.onfocus = () => text.select();
list.onchange = () => show(opened[list.selectedIndex]);
part("save").onclick = () => save().catch(report);
