// The payments that one answer is for. One that is unticked stays so until its question is answered, wherever the reader goes meanwhile.

import { refresh } from "./live.js";

const KEPT_AS = "unticked";

const on = (name, handler) => document.addEventListener(name, handler);
const pane = document.getElementById("pane");
const unticked = new Set(JSON.parse(sessionStorage.getItem(KEPT_AS)));
const fields = () => [...pane.querySelectorAll("[data-together] [name=seen]")];
const idOf = (field) => field.value.split(":")[0];
const keep = () => sessionStorage.setItem(KEPT_AS, JSON.stringify([...unticked]));
let forgotten = []; // at the last answer, which may yet be undone

export function forgetUnticked() {
  forgotten = fields().map(idOf).filter((id) => unticked.delete(id));
  keep();
}

function listAll() {
  const url = new URL(pane.dataset.region, location);
  url.searchParams.set("together", "all");
  pane.dataset.region = url.pathname + url.search;
  refresh(pane);
}

function untickAgain() {
  for (const field of fields().filter((each) => unticked.has(idOf(each)))) {
    field.checked = false;
    field.disabled = field.type === "hidden"; // it is among those that are only counted
  }
  if (fields().some((field) => field.disabled)) listAll();
}

on("change", ({ target }) => {
  if (!fields().includes(target)) return;
  target.checked ? unticked.delete(idOf(target)) : unticked.add(idOf(target));
  keep();
});
on("reopened", () => {
  for (const id of forgotten.splice(0)) unticked.add(id);
  keep();
});
on("click", ({ target }) => target.closest("[data-together] button") && listAll());
on("htmx:configRequest", ({ target, detail }) => target.id === "bulk" && unticked.forEach((id) => detail.formData.append("apart", id)));
on("htmx:afterSwap", ({ target }) => target === pane && untickAgain());

untickAgain();
