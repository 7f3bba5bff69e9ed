// Opening a plan, saving the scenario, and downloading reports.

import { element } from "../player/dom.js";
import { byId, download, get, post, request } from "./api.js";

export function showWelcome(on) {
  byId("welcome").hidden = !on;
  byId("editor").hidden = byId("actions").hidden = on;
}

/** Runs a task, with the refusal shown in the element `id` and the pointer busy meanwhile. */
export async function attempt(id, task) {
  byId(id).textContent = "";
  document.body.classList.add("busy");
  try {
    await task();
  } catch (error) {
    byId(id).textContent = error.message;
  }
  document.body.classList.remove("busy");
}

/** `current()` is the open document, and `show` takes a new state. */
export function wireFiles(current, show) {
  const open = (send) => {
    if (current()?.unsaved && !confirm("The open plan has edits that are not saved. Drop them?")) return;
    attempt(byId("welcome").hidden ? "edit-error" : "open-error", async () => {
      show(await send());
      showWelcome(false);
    });
  };
  const upload = (file) => file && open(async () =>
    (await request(`picture?name=${encodeURIComponent(file.name)}`, { method: "PUT", body: file })).json());

  byId("open").onclick = () => showWelcome(true);
  byId("back").onclick = () => showWelcome(false);
  byId("choose").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => {
    upload(target.files[0]);
    target.value = "";
  };
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", kind === "dragover");
      if (kind === "drop") upload(event.dataTransfer.files[0]);
    });
  }
  get("examples").then((examples) => byId("examples").replaceChildren(...examples.map(({ name, title, size }) =>
    element("button", { onclick: () => open(() => post("example", { name })) },
      element("img", { src: `api/examples/${name}`, alt: "", loading: "lazy", draggable: false }), title, element("small", {}, size)))));

  byId("save").onclick = () => {
    byId("save-name").value = current().saveAs;
    byId("save-folder").textContent = current().folder;
    byId("save-error").textContent = "";
    byId("save-done").hidden = true;
    byId("saving").showModal();
  };
  byId("save-close").onclick = () => byId("saving").close();
  byId("save-form").onsubmit = (event) => {
    event.preventDefault();
    byId("save-done").hidden = true;
    attempt("save-error", async () => {
      byId("command").textContent = (await post("save", { name: byId("save-name").value })).command;
      byId("save-done").hidden = false;
    });
  };
  byId("report").onclick = () => attempt("edit-error", () => download("report"));
  byId("check-report").onclick = () => attempt("edit-error", () => download("report?compared=true"));
}
