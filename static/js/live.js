// Keeps a page current. The socket says which topics changed, and the regions that show them are fetched again.
//
//   data-region[="URL"]   an element whose content is fetched again, from the page's own URL by default
//   data-topics="a b"     on or inside a region: the hints that make it stale
//   data-stream="ID"      shows what is being said in that conversation
//   data-asks="ID"        a form that asks in that conversation, whose answer is then kept in view
//   data-follow           a scrolling box that follows its end while the reader is there

import { on } from "./shell.js";

const PAUSE = 300; // between two fetches of one region, so that a burst of hints cannot freeze the page
const LONGEST_PAUSE = 2000; // a server that is slow to answer is asked less often
const HEARTBEAT = 20_000;
const SIGNED_OUT = 4401;

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const urlOf = (region) => region.dataset.region || location.pathname + location.search;
const fetches = new WeakMap();
const touched = new WeakSet();
let socket;
let watching = "";
let heard = Date.now();
let asked; // the conversation in which the reader has just asked something

export async function refresh(region) {
  if (!("region" in region.dataset)) return;
  if (fetches.has(region)) return void fetches.get(region).add("*");
  const missed = new Set();
  fetches.set(region, missed);
  const options = { source: region, target: region, swap: "morph:innerHTML" };
  const began = performance.now();
  await htmx.ajax("GET", urlOf(region), options).catch(() => {}); // the banner reports a lost connection
  const pause = Math.min(Math.max(PAUSE, 4 * (performance.now() - began)), LONGEST_PAUSE);
  if (!("eager" in region.dataset)) await new Promise((resolve) => setTimeout(resolve, pause));
  fetches.delete(region);
  hear(region, [...missed]);
}

function hear(region, topics) {
  // What arrives during a fetch is judged afterwards, against the topics of the new content.
  if (fetches.has(region)) return topics.forEach((topic) => fetches.get(region).add(topic));
  const shown = [region, ...all("[data-topics]", region)].flatMap((part) => part.dataset.topics?.split(" ") ?? []);
  if (topics.some((topic) => topic === "*" || shown.includes(topic))) refresh(region);
}

const changed = (topics) => all("[data-region]").forEach((region) => hear(region, topics));

function watch(always) {
  const payment = Number(document.querySelector("[data-payment]")?.dataset.payment) || null;
  const conversations = all("[data-stream]").map((box) => Number(box.dataset.stream)).slice(0, 30);
  const now = JSON.stringify({ payment, conversations });
  if (socket && (always || now !== watching)) socket.send((watching = now));
}

function following(change) {
  const atEnd = all("[data-follow]").filter((box) => box.scrollHeight - box.scrollTop - box.clientHeight < 24);
  change();
  atEnd.forEach((box) => (box.scrollTop = box.scrollHeight));
  if (asked) showAnswer();
}

function showAnswer() {
  const parts = [document.getElementById(`ask-${asked}`), document.getElementById(`turns-${asked}`)?.lastElementChild];
  parts.forEach((part) => part?.scrollIntoView({ block: "nearest" }));
}

const handlers = {
  changed: ({ topics }) => changed(topics),
  stream({ topic, speaker, text }) {
    const box = document.querySelector(`[data-stream="${topic.split("-")[1]}"]`);
    if (!box) return;
    following(() => {
      box.querySelector("[data-speaker]").textContent = speaker;
      box.querySelector("[data-said]").textContent = text;
    });
  },
  viewers({ payment, names }) {
    const badge = document.getElementById(`viewers-${payment}`);
    if (!badge) return;
    badge.hidden = !names.length;
    badge.lastElementChild.textContent = `Also open: ${names.join(", ")}`;
  },
};

function setOnline(online) {
  document.getElementById("offline").hidden = online;
  document.body.toggleAttribute("data-online", online);
}

on("htmx:wsOpen", ({ detail }) => {
  if (socket !== undefined) changed(["*"]); // a fetch may have failed too. The first time, the server says if there is need.
  [socket, heard] = [detail.socketWrapper, Date.now()];
  setOnline(true);
  watch(true);
});
on("htmx:wsClose", ({ detail }) => {
  if (detail.event.code === SIGNED_OUT) return location.reload();
  if (detail.event.wasClean && [1000, 1005].includes(detail.event.code)) return; // replaced by a new one
  socket = null;
  setOnline(false);
});
on("htmx:wsBeforeMessage", (event) => {
  event.preventDefault();
  heard = Date.now();
  const message = JSON.parse(event.detail.message);
  handlers[message.type](message);
});
htmx.config.wsReconnectDelay = (tries) => Math.min(300 * 2 ** tries, 4000) * (0.5 + Math.random());

setInterval(() => {
  // After sleep a socket can look open and be dead. A live one answers every heartbeat.
  if (socket && Date.now() - heard > 4 * HEARTBEAT) socket.reconnect();
  else watch(true);
}, HEARTBEAT);
// Ages move on, and a hint can be lost. A socket that is refused cannot tell that its session has ended, but a fetch can.
setInterval(() => changed(["*"]), 3 * HEARTBEAT);
on("visibilitychange", () => document.hidden || changed(["*"]));

on("htmx:beforeSwap", ({ detail }) => {
  // The region may have been pointed elsewhere, or emptied, while its answer was on the way.
  const region = detail.target;
  const current = "region" in region.dataset && detail.pathInfo.requestPath === urlOf(region);
  if (fetches.has(region) && !current) detail.shouldSwap = false;
});
on("htmx:afterSettle", () => watch(false));
for (const move of ["wheel", "touchmove", "pointerdown"]) on(move, () => (asked = null));
on("keydown", ({ target }) => target.closest("[data-asks]") || (asked = null));
on("accepted", ({ target }) => {
  asked = target.dataset?.asks;
  const region = target.closest?.("[data-region]");
  if (region) refresh(region);
});

// An update never undoes what a person has typed, ticked or unfolded, nor frees a button that they have pressed.
on("input", ({ target }) => touched.add(target));
const morph = Idiomorph.morph;
Idiomorph.morph = (...parts) => {
  let nodes;
  following(() => (nodes = morph(...parts)));
  return nodes;
};
Idiomorph.defaults.callbacks.beforeNodeMorphed = (old, fresh) => !(old.dataset && "keep" in old.dataset && old.id === fresh.id);
Idiomorph.defaults.callbacks.beforeAttributeUpdated = (name, element) => {
  if (name === "open" || (name === "class" && element.matches(".htmx-request"))) return false;
  const state = { checkbox: "checked", radio: "checked" }[element.type] ?? (element.matches("option") ? "selected" : "value");
  return !(name === state && touched.has(element.closest("select") ?? element));
};

// Only when every listener is in place and htmx has been through the page, or it would open a second socket.
on("DOMContentLoaded", () => {
  const line = document.getElementById("line");
  line.setAttribute("ws-connect", line.dataset.url);
  htmx.process(line);
});
