// Shows the server's state, and sends it what the user does.

import { element, loadImage, swatches } from "../player/dom.js";
import { Player } from "../player/player.js";
import { showWork } from "./answer.js";
import { byId, follow, get, latest, post } from "./api.js";
import { Board } from "./board.js";
import { attempt, showWelcome, wireFiles } from "./files.js";
import { crowdFields, itemFields, readingFields, refill } from "./forms.js";
import { EXIT, SCALE, SELECT, TOOLS, icon, titleOf } from "./tools.js";

const NOT_READ = { items: [], exits: [], stairs: [], colours: [] };

let state = { version: -1 };
let floorNumber = 0;
let chosenLayer = null; // until the user chooses: the heat map if there is one, else the plan as read
let shownLayer = null;
let watching = false; // the replay takes the place of the plan
let read = []; // each floor as it was last read, which stays up while an edit is being read
let sending = Promise.resolve();
let replayed = null; // which replay was last asked for
let refusals = 0;

/** Sends one thing after another, each for the revision that the one before it made. */
function send(path, body = {}, then = () => {}) {
  const { draft } = board, floor = floorNumber;
  sending = sending.then(async () => {
    await attempt("edit-error", async () => {
      show(await post(path, { revision: state.revision, floor, ...(typeof body === "function" ? body() : body) }));
      then();
    });
    if (byId("edit-error").textContent) refusals++;
    if (board.draft === draft) board.abandon();
    render();
  });
}

const actions = {
  set: (key, value) => send("setting", { key, value }),
  undo: () => state.document.canUndo && send("undo"),
  select(item) {
    board.set({ selectedId: item?.id });
    render();
  },
  add({ key }, shape) {
    if (key !== "ruler") {
      return send("shape", { key, shape }, () => selectNewest(key));
    }
    byId("distance").hidden = false;
    byId("metres").value = "";
    byId("metres").focus();
    byId("distance").onsubmit = (event) => {
      event.preventDefault();
      send("setting", { key, value: { ...shape, length: +byId("metres").value } }, () => useTool(SELECT));
    };
  },
  /** Only what differs is laid over the item, as that is once the edits before this one are in. */
  change(item, shape) {
    const { key, index, painted } = item;
    const changes = shape && Object.fromEntries(Object.entries(shape).filter(([name, value]) => value !== item.shape[name]));
    const whole = () => ({ ...(board.items.find(({ id }) => id === item.id) ?? item).shape, ...changes });
    if (key === "ruler") send("setting", () => ({ key, value: whole() }));
    else if (painted) send("shape", { key, index, painted, shape: changes }, () => changes?.line && selectNewest(key));
    else send("shape", () => ({ key, index, shape: shape && whole() }));
  },
  remove(item) {
    if (item.key === "ruler") return;
    actions.select(null);
    actions.change(item, null);
  },
  show({ floor, at }) {
    showFloor(floor);
    Object.assign(board.view, { x: at[0], y: at[1], zoom: 3 });
    board.view.redraw();
  },
};

function selectNewest(key) {
  actions.select(board.items.findLast((item) => item.key === key && !item.painted));
}

const board = new Board(byId("board"), actions);
const player = new Player(byId("replay"));
const toolButtons = TOOLS.map((tool) =>
  element("button", { title: `${tool.name} (${tool.letter.toUpperCase()})`, ariaKeyShortcuts: tool.letter, onclick: () => useTool(tool) }, icon(tool), tool.name));

const wantPicture = latest(loadImage, (picture) => board.set({ picture }));
const wantLayer = latest(
  async (address) => {
    const layer = await get(address);
    return { ...layer, image: await loadImage(layer.image) };
  },
  (layer) => {
    board.set({ layer });
    byId("key").replaceChildren(...(layer ? [element("li", {}, layer.title), ...swatches(layer.key)] : []));
  });
const wantReplay = latest(get, async (data) => {
  if (!data) return;
  await player.load(data);
  if (watching && !player.time) player.play(true);
  byId("replay").classList.remove("stale");
});

function showLayer(name) {
  watching = name === "replay";
  if (!watching) chosenLayer = name;
  render();
}

function useTool(tool) {
  watching = false;
  byId("distance").hidden = true;
  board.abandon();
  board.set({ tool, selectedId: tool === SELECT ? board.selectedId : null });
  render();
  if (!board.canvas.contains(document.activeElement)) board.canvas.focus({ preventScroll: true });
}

function showFloor(number) {
  const { columns, rows } = state.document.floors[(floorNumber = number)];
  watching = false;
  wantLayer(null);
  board.set({ selectedId: null });
  board.view.fit([0, 0, columns, rows]);
  render();
}

function show(next) {
  if (next.version <= state.version) return;
  const before = state;
  state = next;
  if (!state.document) return showWelcome(true);
  const opened = before.document?.number !== state.document.number;
  if (opened) {
    [read, chosenLayer, floorNumber] = [[], null, 0];
    byId("back").hidden = false;
    for (const id of ["answer", "findings"]) refill(byId(id), null, () => []);
    showWelcome(false);
  }
  if (state.work.floors || !state.work.busy) read = state.work.floors ?? [];
  if (opened || before.document.floors[floorNumber].picture !== state.document.floors[floorNumber].picture) showFloor(floorNumber);
  const wanted = { scale: SCALE, exit: EXIT }[state.work.needs];
  if (wanted && (opened || before.work.needs !== state.work.needs)) sending.then(() => useTool(wanted));
  else if (opened) useTool(SELECT);
  render();
}

function render() {
  const { document: open, work } = state, floor = open.floors[floorNumber], seen = read[floorNumber] ?? NOT_READ;
  const pins = work.findings.map((finding, k) => ({ ...finding, label: `${k + 1}` })).filter((pin) => pin.at && pin.floor === floorNumber);
  board.set({ floor, items: [...seen.items, ...floor.items], marks: { ...seen, pins } });

  document.title = `${open.title} – ca-evac`;
  byId("title").textContent = open.title;
  byId("saved").textContent = open.unsaved ? "Not saved" : "";
  byId("undo").disabled = !open.canUndo;
  byId("redo").disabled = !open.canRedo;
  byId("report").disabled = work.busy || !work.answer;
  byId("hint").textContent = board.tool.hint;
  TOOLS.forEach((tool, k) => Object.assign(toolButtons[k], { ariaPressed: tool === board.tool, disabled: !floor.scale && k > 1 }));
  refill(byId("floor"), open.floors.map(({ name }) => name), () => open.floors.map(({ name }, k) => new Option(name, k)));
  Object.assign(byId("floor"), { value: floorNumber, hidden: open.floors.length < 2 });

  renderFields(floor, seen);
  renderViews(floor, work);
  showWork(work, actions);
}

function renderFields(floor, seen) {
  const { items, selected } = board, { settings } = state.document;
  refill(byId("items"), items.map((item) => [item.id, titleOf(item)]), () =>
    [new Option(items.length ? "Nothing selected" : "Nothing drawn yet", ""), ...items.map((item) => new Option(titleOf(item), item.id))]);
  byId("items").value = selected?.id ?? "";
  refill(byId("inspector"), [selected, floor.scale, refusals], () => (selected ? itemFields(selected, floor.scale, actions) : []));
  refill(byId("crowd"), [settings, refusals], () => crowdFields(settings, actions.set));
  refill(byId("reading"), [floor.settings, floor.picture, floor.scale, seen.colours, refusals], () => readingFields(floor, seen.colours, actions.set));
}

function renderViews(floor, work) {
  const has = { picture: true, reading: work.floors, heat: work.heat, replay: work.replay };
  wantPicture(`api/picture?floor=${floorNumber}&is=${floor.picture}`);
  watching &&= Boolean(work.replay || work.busy);
  byId("centre").classList.toggle("watching", watching);
  if (!watching && player.playing) player.play(false);
  if (work.replay !== replayed) byId("replay").classList.add("stale");
  if (watching && work.replay) wantReplay(`replay?is=${(replayed = work.replay)}`);
  const layer = [chosenLayer, "heat", "reading", "picture"].find((name) => has[name]);
  // While the wanted layer is on its way the old one stays, rather than flicker through the others.
  const coming = work.busy && !has[chosenLayer ?? "heat"] && board.layer;
  if (!coming) wantLayer((shownLayer = layer) === "picture" ? null : `layer/${layer}?floor=${floorNumber}&is=${state.revision}`);
  for (const each of byId("layers").children) {
    each.ariaPressed = each.value === (watching ? "replay" : shownLayer);
    if (!coming) each.disabled = !has[each.value];
  }
}

function onKey(event) {
  if (byId("editor").hidden || byId("saving").open) return;
  const key = event.key.toLowerCase(), command = event.ctrlKey || event.metaKey;
  const typing = event.target.matches("input:is([type=text], [type=number])");
  const tool = toolButtons[TOOLS.findIndex(({ letter }) => letter === key)];
  if (command && key === "s") byId("save").click();
  else if (key === "escape") board.drawing ? board.abandon() : useTool(SELECT);
  else if (typing || event.altKey) return;
  else if (command && (key === "z" || key === "y")) byId(key === "y" || event.shiftKey ? "redo" : "undo").click();
  else if ((key === "delete" || key === "backspace") && board.selected) actions.remove(board.selected);
  else if (tool && !command && !event.target.matches("select")) tool.click();
  else return;
  event.preventDefault();
}

byId("tools").append(...toolButtons);
byId("undo").onclick = actions.undo;
byId("redo").onclick = () => send("redo");
byId("check").onclick = () => send("check");
byId("check-cancel").onclick = () => send("check/cancel");
byId("distance-cancel").onclick = () => useTool(SCALE);
byId("edit-error").onclick = ({ target }) => (target.textContent = "");
byId("zoom-in").onclick = () => board.view.magnify(1.5);
byId("zoom-out").onclick = () => board.view.magnify(1 / 1.5);
byId("fit").onclick = () => board.view.fit();
byId("floor").onchange = ({ target }) => showFloor(+target.value);
byId("items").onchange = ({ target }) => {
  board.set({ tool: SELECT });
  actions.select({ id: target.value });
};
for (const each of byId("layers").children) each.onclick = () => showLayer(each.value);
byId("check-watch").onclick = () => showLayer("replay");
addEventListener("keydown", onKey);
wireFiles(() => state.document, show);
follow(show);
