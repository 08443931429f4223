// The queue's selection, and the keys that move it.

import * as ahead from "./ahead.js";
import { decideWithKeys, typeInNote } from "./deciding.js";
import { refresh } from "./live.js";
import { on, say } from "./shell.js";
import "./together.js";

const LETTER = /^\p{L}$/u;

const $ = (selector) => document.querySelector(selector);
const rows = () => [...document.querySelectorAll("[data-row]")];
const pane = $("#pane");
const drafts = new Map(); // half-written notes, by field id
let selected = $("[data-payment]")?.dataset.payment;
let place = 0; // where the selection was last seen in the list
let arrive; // selects from the list that is on its way

const addressOf = (id) => id && pane.dataset.pattern.replace("/0/", `/${id}/`);
const nextRow = (past = [selected]) => rows().slice(place).find((row) => !past.includes(row.dataset.row));
const isDeciding = () => pane.hasAttribute("data-deciding");
const pageLink = (by) => $(`#queue-rows [rel=${by > 0 ? "next" : "prev"}]`);

function lookAhead() {
  const next = pane.offsetParent && addressOf(nextRow()?.dataset.row);
  pane.inert = ahead.show(pane.ariaBusy ? pane.dataset.region : isDeciding() && next);
  if (!pane.ariaBusy && !isDeciding()) ahead.prepare(next);
}

function setDeciding(now) {
  pane.toggleAttribute("data-deciding", now); // a live update may take away the button, with htmx's own mark
  lookAhead();
}

function markSelection() {
  rows().forEach((row, index) => {
    if (row.dataset.row !== selected) return row.removeAttribute("aria-current");
    row.setAttribute("aria-current", "true");
    place = index;
  });
}

function select(id) {
  selected = id;
  awaitList(null);
  const url = new URL(location);
  id ? url.searchParams.set("payment", id) : url.searchParams.delete("payment");
  history.replaceState(null, "", url);
  markSelection();
  $("[data-row][aria-current]")?.scrollIntoView({ block: "nearest" });
  if (!id) {
    delete pane.dataset.region;
    pane.removeAttribute("aria-busy");
    pane.replaceChildren();
    return lookAhead();
  }
  pane.dataset.region = addressOf(id);
  pane.setAttribute("aria-busy", "true");
  lookAhead();
  refresh(pane);
}

function step(by) {
  if (arrive) return;
  const list = rows();
  const listed = list.some((row) => row.dataset.row === selected);
  const next = list[listed ? place + by : Math.min(place + Math.min(by, 0), list.length - 1)];
  next ? select(next.dataset.row) : turnPage(by);
}

// Until it is there, the keys wait as they do for a payment: the one in the pane is not the one that they are meant for.
function awaitList(then) {
  arrive = then;
  if ($("#queue")) $("#queue").ariaBusy = then ? "true" : null;
}

function turnPage(by) {
  const link = pageLink(by);
  if (!link || isDeciding()) return;
  if ($("#queue-rows :checked")) return say("Decide the ticked ones, or untick them, before you turn the page.");
  awaitList(() => select(rows().at(Math.min(by, 0))?.dataset.row));
  history.replaceState(null, "", link.href);
  $("#queue").dataset.region = link.pathname + link.search;
  refresh($("#queue"));
}

// After a decision at the foot of a page, the next question moves up onto it, or else heads the next.
function goPast(passed, gone) {
  const list = rows().map((row) => row.dataset.row);
  if (list.some((id) => gone.includes(id))) return awaitList(() => goPast(passed, [])); // fetched before the decision
  const next = list[list.findLastIndex((id) => passed.includes(id)) + 1];
  if (!next) turnPage(1);
  if (!arrive) select(next ?? list.at(-1));
}

function placeSelection() {
  const then = arrive;
  awaitList(null);
  markSelection();
  if (then) then();
  else if (!selected && rows().length) select(rows()[0].dataset.row);
}

const keys = {
  j: () => step(1),
  k: () => step(-1),
  u: () => $("#undoable input") && $("#undo").requestSubmit(),
  x: () => $("[data-row][aria-current]")?.parentElement.querySelector("input")?.click(),
  "?": () => $("#keys").showModal(),
  ...decideWithKeys(() => (pane.offsetParent && $(`[data-payment="${selected}"]`)) || null),
};

on("keydown", (event) => {
  const field = event.target.closest("textarea, select, input:not([type=checkbox])");
  if (field && event.key === "Escape") return field.blur();
  if (field || $("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
  const act = keys[event.key] ?? (LETTER.test(event.key) && typeInNote); // or the rest of that word would act as keys
  if (!act) return;
  event.preventDefault();
  if (!event.repeat || "jk".includes(event.key)) act(event.key);
});

on("click", (event) => {
  if (event.target.closest("[data-show-keys]")) keys["?"]();
  const row = event.target.closest("[data-row]");
  if (!row || !pane.offsetParent || event.ctrlKey || event.metaKey || event.shiftKey) return; // a phone follows the link
  event.preventDefault();
  select(row.dataset.row);
});

on("input", ({ target }) => pane.contains(target) && "clears" in target.dataset && drafts.set(target.id, target.value));
on("change", ({ target }) => {
  if (target.id !== "tick-all") return;
  for (const box of document.querySelectorAll(".queue-rows input")) if (box.checked !== target.checked) box.click();
});

function moveOn(outcome) {
  $("#confirm")?.close();
  const ids = outcome.dataset.decided.split(" ");
  const gone = [...outcome.content.children].map((input) => input.dataset.gone);
  $("#undoable").replaceChildren(outcome.content);
  for (const id of ids) for (const field of ["note", "reason"]) drafts.delete(`${field}-${id}`);
  pane.querySelector(".pop[open]")?.removeAttribute("open");
  const note = document.getElementById(`note-${selected}`);
  if (note && ids.includes(selected)) note.value = "";
  if (!$("#queue")) return refresh(pane);
  const passed = rows().map((row) => row.dataset.row);
  const next = nextRow(ids);
  const last = rows().findLast((row) => !ids.includes(row.dataset.row));
  for (const row of rows()) if (gone.includes(row.dataset.row)) row.parentElement.remove();
  if (ids.includes(selected)) {
    if (!next && pageLink(1)) awaitList(() => goPast(passed, gone));
    else select((next ?? last)?.dataset.row);
  }
  refresh($("#queue"));
}

function readNotice() {
  if ($("#notices [data-decided]")) return moveOn($("#notices [data-decided]"));
  // An open dialog covers the notices, so it repeats a refusal itself.
  const refusal = $("#confirm[open] #confirm-refusal");
  if (refusal) refusal.textContent = $("#notices .error p")?.textContent ?? "";
}

on("reopened", ({ detail }) => {
  $("#undoable").replaceChildren();
  if ($("#queue")) select(String(detail.id));
  else refresh(pane);
});

on("htmx:beforeSend", ({ target, detail }) => {
  if (!["a", "r", "hold"].includes(target.dataset.key)) return;
  setDeciding(true);
  detail.xhr.addEventListener("loadend", () => setDeciding(false)); // a refusal uncovers the payment again, with its note
});

on("htmx:afterSettle", lookAhead);
on("htmx:afterRequest", ({ target, detail }) => {
  if (target !== pane || detail.successful) return;
  ahead.forget();
  lookAhead();
});
on("htmx:afterSwap", ({ target }) => {
  if (target.id === "notices") readNotice();
  if (target.id === "confirm") target.showModal();
  if (target.id === "queue") placeSelection();
  if (target !== pane) return;
  pane.removeAttribute("aria-busy");
  for (const field of pane.querySelectorAll("[data-clears]")) {
    if (field.value || !drafts.get(field.id)) continue;
    field.value = drafts.get(field.id);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
});

markSelection();
lookAhead();
