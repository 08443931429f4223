// The buttons under a payment, and their keys. Nothing here decides a payment that is not on the screen.
//
//   data-key="a"          the key that presses a button
//   data-needs="a b"      the fields that it wants filled in first; Enter then presses it
//   data-barred="why"     it does nothing, and says why

import { on, say } from "./shell.js";

const FIELD = ".decide :is(textarea, input:not([type=checkbox]))";
const PATIENCE = 2000; // with no payment on its way, typing that stops for this long is over

const before = (name, handler) => document.addEventListener(name, handler, true);
let payment; // gives the selected payment's element, once it has come
let intent = null; // while a field asks for words: the key that Enter will press, the field, and its own placeholder
let early = null; // a key that came too soon, and the text that has followed it
let typing = {}; // where the reader was typing when an update came
let waiting;

const isBusy = () => document.querySelector(".decide .htmx-request, #undo.htmx-request, #bulk.htmx-request, #pane:is([aria-busy], [data-deciding]), #queue[aria-busy]");
const shown = () => (isBusy() ? null : payment());
const note = () => shown()?.querySelector("[name=note]");
const button = (key) => shown()?.querySelector(`[data-key="${key}"]`);

export function decideWithKeys(selectedPayment) {
  payment = selectedPayment;
  const once = (key, act) => () => (shown() ? act() : hold(key));
  const approve = () => button("a")?.click();
  return { a: once("a", approve), r: once("r", beginRejecting), n: once("n", beginNote), h: once("h", beginHolding), b: beginBulk };
}

export function typeInNote(text) {
  if (isBusy() || note()) hold("n", text);
  catchUp();
}

function beginBulk() {
  const bulk = document.querySelector("#bulk button");
  if (!bulk) return typeInNote("b");
  bulk.click();
  hold("b");
}

function beginHolding() {
  const form = button("h")?.parentElement;
  if (!form) return beginNote(); // a reason will follow all the same
  form.open = true;
  form.querySelector("input").focus();
}

function beginNote() {
  forgetIntent();
  note()?.focus();
}

function beginRejecting() {
  beginNote(); // whatever the button does, a reason will follow, and its letters must not act as keys
  button("r")?.click();
}

function ask(field, pressed) {
  forgetIntent();
  field.focus();
  intent = { key: pressed.dataset.key, field, placeholder: field.placeholder };
  field.placeholder = `${field.name === "called" ? "Their name" : "Give a reason"}, then press Enter to ${pressed.dataset.verb}`;
}

function forgetIntent() {
  if (intent) intent.field.placeholder = intent.placeholder;
  intent = null;
}

function hold(key, text = "") {
  early = { key, text };
  clearTimeout(waiting);
  waiting = setTimeout(() => (isBusy() && early ? hold(early.key, early.text) : (early = null)), PATIENCE);
}

function catchUp() {
  const confirming = document.querySelector("#confirm[open] textarea");
  if (!early || !(confirming || note())) return;
  const { key, text } = early;
  early = null;
  if (key === "a" && !text) return;
  if (confirming) confirming.focus();
  else if (key === "h") beginHolding();
  else if (key === "r" && button("r")) ask(note(), button("r"));
  else beginNote();
  const field = document.activeElement;
  field.value += text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

before("keydown", (event) => {
  if (!early || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") return void (early = null);
  event.preventDefault();
  event.stopPropagation();
  // Enter is dropped with the other named keys: it would decide a payment that nobody has seen.
  if (event.key === "Backspace") hold(early.key, early.text.slice(0, -1));
  else if (event.key.length === 1 && (early.text || event.key !== "a" || early.key !== "a")) hold(early.key, early.text + event.key);
});

on("keydown", (event) => {
  const field = event.target.closest(FIELD);
  if (!field || event.key !== "Enter" || event.shiftKey) return;
  if (intent || field.matches("input")) event.preventDefault();
  if (field.closest(".pop")) button("hold")?.click();
  else if (intent) button(intent.key)?.click();
});

before("click", (event) => {
  if (event.isTrusted) early = null;
  const pressed = event.target.closest("[data-needs]");
  if (!pressed) return;
  const names = pressed.dataset.needs.split(" ").filter(Boolean);
  const missing = names.map((name) => pressed.form.elements[name]).find((field) => !field.value.trim());
  const isSecondClick = event.detail > 1; // which could land on the next payment
  if (!isSecondClick && !pressed.dataset.barred && !missing) return document.activeElement.blur();
  event.preventDefault();
  event.stopPropagation();
  if (pressed.dataset.barred) say(pressed.dataset.barred);
  else if (missing) ask(missing, pressed);
});

// A colleague's decision can take away the field that is being typed in. The note takes over.
on("htmx:beforeSwap", () => (typing = { field: document.activeElement.closest(FIELD), payment: payment()?.id }));
on("htmx:afterSwap", () => {
  const isLost = typing.field && document.activeElement === document.body && typing.payment === payment()?.id;
  if (isLost) hold("n", typing.field.name === "note" ? "" : typing.field.value);
  typing = {};
});

on("focusout", ({ relatedTarget }) => document.hasFocus() && !relatedTarget?.closest(".decide") && forgetIntent());
for (const moment of ["htmx:afterSettle", "htmx:afterRequest"]) on(moment, () => setTimeout(catchUp));
