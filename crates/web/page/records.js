// Opening and saving games.

import { call, report } from "./api.js";
import { element, find, part, redraw } from "./dom.js";
import { line, replace, title } from "./games.js";
import { change, state, watch } from "./state.js";

const STORAGE = "outflank-list-1";
const NAME_FILE = /\.(jou|trn)(\.gz)?$/i;

const text = find("record", HTMLTextAreaElement);
const [file, tried] = ["file", "tried"].map((id) => find(id, HTMLInputElement));
const [list, earlier, format] = ["opened", "earlier", "format"].map((id) =>
  find(id, HTMLSelectElement),
);

/** The games of the file that was opened last. @type {Listed[]} */
let opened = [];

/** @param {Listed[]} games */
function offer(games) {
  opened = games;
  const option = (/** @type {Listed} */ { game, result }, /** @type {number} */ index) => {
    const { event, date } = game.details;
    const about = [`${index + 1}. ${title(game)}`, result, event, date];
    return element("option", {}, about.filter(Boolean).join(" · "));
  };
  const none = element("option", { hidden: true }, `${games.length} games`);
  list.replaceChildren(...games.map(option), none);
  list.closest("label")?.toggleAttribute("hidden", games.length < 2);
}

/** Stores the list for after a reload, and says so if it cannot. */
function store() {
  sessionStorage.removeItem(STORAGE);
  const json = JSON.stringify(opened);
  // Browsers keep about 5 million characters, and the game on the board comes first.
  if (json.length > 4e6) return ["this list is too long to outlast a reload"];
  sessionStorage.setItem(STORAGE, json);
  return [];
}

/** @param {number} index */
function show(index) {
  replace({ game: opened[index].game, seat: null, listed: index, touched: false }, "review");
}

/**
 * Gives the listed games the names of one of WTHOR's name files.
 * @param {File} source
 */
async function name(source) {
  const headers = { "Outflank-Ending": source.name.match(NAME_FILE)?.[1].toLowerCase() ?? "" };
  const names = new Map(await call("names", source, headers));
  const named = (/** @type {Listed} */ { game, result }) => {
    const details = { ...game.details };
    for (const key of /** @type {const} */ (["black", "white", "event"])) {
      const known = names.get(details[key] ?? "");
      if (known !== undefined) details[key] = known;
    }
    return { game: { ...game, details }, result };
  };
  if (!opened.length) throw new Error(`${source.name} holds only names; open the games too`);
  offer(opened.map(named));
}

/**
 * Opens the games of some files, with the names of any others.
 * @param {Blob[]} sources
 * @param {number} limit
 */
async function open(sources, limit) {
  if (sources.reduce((sum, { size }) => sum + size, 0) > limit) {
    throw new Error(`the page opens up to ${limit >> 20} MB; give this to outflank analyze`);
  }
  const names = sources.flatMap((it) => (it instanceof File && NAME_FILE.test(it.name) ? it : []));
  const headers = { "Outflank-Rules": state.game.rules };
  const records = sources.filter((source) => !names.some((it) => it === source));
  const read = await Promise.all(records.map((source) => call("open", source, headers)));
  if (read.length) {
    offer(read.flatMap(({ games }) => games));
    // The game on the board is no longer in the list, and so is kept.
    change({ listed: null });
    show(0);
  }
  for (const source of names) await name(source);
  if (state.listed !== null) change({ game: opened[state.listed].game });
  part("opener").hidePopover();
  change({ notice: [...read.flatMap(({ notes }) => notes), ...store()].join("; ") });
}

async function save() {
  const game = tried.checked ? line() : state.game;
  const [question, ending] = [{ game, weights: state.analyst }, format.value];
  const download = `${game === state.game ? "game" : "variation"}.${ending}`;
  part("saver").hidePopover();
  if (ending === "html" || ending === "csv") {
    while ((await call("review", question)).steps.length < game.moves.length);
  }
  const saved = await call("save", { ...question, format: ending });
  const href = URL.createObjectURL(new Blob([saved]));
  element("a", { href, download }).click();
  URL.revokeObjectURL(href);
}

/** @param {Setup} setup */
export function takeRecords({ max_bytes: limit }) {
  offer(JSON.parse(sessionStorage.getItem(STORAGE) ?? "[]"));
  if (!opened.length) change({ listed: null });
  /** @param {DataTransfer | null} data */
  const take = (data) => {
    const sources = data?.files.length
      ? [...data.files]
      : [new Blob([data?.getData("text") ?? ""])];
    if (sources[0].size) open(sources, limit).catch(report);
  };
  part("open").onclick = () => open([new Blob([text.value])], limit).catch(report);
  part("browse").onclick = () => file.click();
  file.onchange = async () => {
    if (file.files?.length) await open([...file.files], limit).catch(report);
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

watch(() => {
  list.selectedIndex = state.listed ?? opened.length;
  tried.closest("label")?.toggleAttribute("hidden", !state.variation);
  tried.checked &&= state.variation !== null;
  const labels = state.earlier.map(({ game }) => {
    const moves = game.moves.filter((move) => move !== "pass").length;
    return `${title(game)} · ${game.rules} · ${moves} ${moves === 1 ? "move" : "moves"}`;
  });
  redraw(earlier, labels, () => [
    element("option", { hidden: true }, "go back to one…"),
    ...labels.map((label) => element("option", {}, label)),
  ]);
  earlier.closest("label")?.toggleAttribute("hidden", !labels.length);
});

text.onfocus = () => text.select();
list.onchange = () => show(list.selectedIndex);
earlier.onchange = () => {
  const table = state.earlier[earlier.selectedIndex - 1];
  earlier.selectedIndex = 0;
  replace(table, table.seat ? "play" : "review");
};
part("save").onclick = () => save().catch(report);
