// The payments that one answer is for. Unticking one puts it in another part of its question, which the tab remembers
// wherever the reader goes. An answer is for the part that the shown payment is in.

import { refresh } from "./live.js";
import { on } from "./shell.js";

const KEPT_AS = "parts";

const pane = document.getElementById("pane");
const parts = new Map(JSON.parse(sessionStorage.getItem(KEPT_AS))); // by payment, for those that have left part 0
const fields = () => [...pane.querySelectorAll("[data-together] [name=seen]")];
const idOf = (field) => field.value.split(":")[0];
const partOf = (id) => parts.get(id) ?? 0;
const shownPart = () => partOf(pane.querySelector("[data-payment]").dataset.payment);

function listAll() {
  const url = new URL(pane.dataset.region, location);
  url.searchParams.set("together", "all");
  pane.dataset.region = url.pathname + url.search;
  refresh(pane);
}

function untickOtherParts() {
  for (const field of fields().filter((each) => partOf(idOf(each)) !== shownPart())) {
    field.checked = false;
    field.disabled = field.type === "hidden"; // it is among those that are only counted
  }
  if (fields().some((field) => field.disabled)) listAll();
  sayHowMany();
}

function sayHowMany() {
  const line = pane.querySelector("[data-answer-for]");
  if (!line) return;
  const unticked = fields().filter((field) => partOf(idOf(field)) !== shownPart()).length;
  const [all, some] = line.children;
  [all.hidden, some.hidden] = [unticked > 0, !unticked];
  some.querySelector("strong").textContent = fields().length + 1 - unticked;
}

on("change", ({ target }) => {
  if (!fields().includes(target)) return;
  const part = shownPart() + (target.checked ? 0 : 1);
  part ? parts.set(idOf(target), part) : parts.delete(idOf(target));
  sessionStorage.setItem(KEPT_AS, JSON.stringify([...parts]));
  sayHowMany();
});
on("click", ({ target }) => target.closest("[data-together] button") && listAll());
on("htmx:configRequest", ({ target, detail }) => {
  if (target.id === "bulk") detail.formData.set("parts", [...parts].map((pair) => pair.join(":")).join(" "));
});
on("htmx:afterSwap", ({ target }) => target === pane && untickOtherParts());

untickOtherParts();
