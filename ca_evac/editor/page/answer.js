// The results beside the plan. Every figure and sentence comes from the server.

import { button, element, number } from "../player/dom.js";
import { byId } from "./api.js";
import { refill } from "./forms.js";

const STEPS = {
  scale: ["Set the scale", "Click two points on the plan, then type their real distance."],
  exit: ["Mark an exit", "With the Exit tool, draw a line across each way out. Exits painted green are found without that."],
  people: ["Say how many people there are", "Pick a number, or type it on the left."],
};
const CROWDS = [10, 30, 100, 300, 1000];

const paragraphs = (lines, className = "") => lines.map((line) => element("p", { className }, line));
const note = (kind, title, ...rest) => element("div", { className: `note ${kind}` }, element("b", {}, title), ...rest);

/** `on` has `set(key, value)`, `undo()` and `show(finding)`. */
export function showWork(work, on) {
  const { done, total, answer, previous, difference, needs, error, findings } = work;
  const waiting = work.busy && !answer;
  byId("progress").textContent = work.status;
  Object.assign(byId("runs"), { max: total || 1, value: done, className: work.busy ? "" : "done" });
  for (const id of ["answer", "findings"]) byId(id).classList.toggle("stale", waiting);
  if (!waiting) {
    refill(byId("answer"), [answer, previous, difference, needs, error], () => {
      if (needs) return nextStep(needs, on);
      if (answer) return figures(work);
      return [note("slower", "This cannot run yet", ...paragraphs(error?.split("\n") ?? ["See the errors below."]),
        element("div", { className: "bar" }, button("Undo the last edit", "Undo the last edit", on.undo)))];
    });
    byId("doubts").hidden = !findings.length;
    refill(byId("findings"), findings, () => findings.map((finding) => element("li", {},
      element("b", { className: finding.level === "note" ? "" : "grave" }, `${finding.level}: `), finding.text, finding.at ? button("Show", "Show on the plan", () => on.show(finding)) : "")));
  }
  showCheck(work);
}

function nextStep(needs, on) {
  const steps = Object.entries(STEPS).map(([step, [title]]) => element("li", { ariaCurrent: step === needs ? "step" : null }, title));
  const crowds = CROWDS.map((people) => button(number(people), `${number(people)} people`, () => on.set("people", people)));
  return [
    element("ol", { className: "steps" }, ...steps),
    note("step", ...STEPS[needs], needs === "people" ? element("div", { className: "bar" }, ...crowds) : ""),
  ];
}

function figures({ answer, previous, difference }) {
  const tile = (title, { time, details }) =>
    element("div", {}, title, element("strong", {}, time), ...details.map((line) => element("small", {}, line)));
  return [
    element("div", { className: "pair" }, tile(answer.name, answer), previous ? tile("Previous answer", previous) : ""),
    difference && element("p", {}, note(difference.kind, difference.title, difference.text)),
    ...paragraphs(answer.alarms, "error"),
    answer.warning && element("p", { className: "grave" }, answer.warning),
    ...paragraphs(answer.notes, "aside"),
  ];
}

function showCheck({ answer, busy, check }) {
  const running = Boolean(check?.busy);
  byId("cross").hidden = !answer && (!busy || byId("cross").hidden);
  Object.assign(byId("check"), { hidden: running || Boolean(check?.verdict), disabled: !answer });
  for (const id of ["check-runs", "check-progress", "check-cancel"]) byId(id).hidden = !running;
  byId("checked").hidden = !check?.verdict;
  if (running) {
    Object.assign(byId("check-runs"), { max: check.total || 1, value: check.done });
    byId("check-progress").textContent = check.status;
  }
  refill(byId("verdict"), [check?.verdict, check?.error], () => [
    check?.verdict && element("p", {}, note(check.verdict.kind, check.verdict.title, check.verdict.text)),
    check?.error && element("p", { className: "error" }, check.error),
  ]);
}
