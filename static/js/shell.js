// What every page has: notices, the viewer's time zone, and the waiting count in the title.

const notices = document.getElementById("notices");
const title = document.title;
let waiting = null;
let fading;

export const on = (name, handler) => document.addEventListener(name, handler);

export function say(message) {
  const notice = document.getElementById("notice").content.cloneNode(true);
  notice.querySelector("p").textContent = message;
  clearTimeout(fading);
  notices.replaceChildren(notice);
}

function showWaiting() {
  const count = Number(document.querySelector("[data-waiting]")?.dataset.waiting ?? 0);
  document.title = count ? `(${count.toLocaleString("en")}) ${title}` : title;
  if (waiting !== null && count > waiting && !document.hasFocus() && window.Notification?.permission === "granted") {
    const body = `${count.toLocaleString("en")} waiting for review`;
    new Notification("Countersign", { body, tag: "waiting" }).onclick = () => window.focus();
  }
  waiting = count;
}

showWaiting();
on("htmx:afterSettle", showWaiting);

notices.addEventListener("htmx:afterSwap", () => {
  clearTimeout(fading);
  if (notices.querySelector(".success")) fading = setTimeout(() => notices.replaceChildren(), 7000);
});
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  on(failure, ({ detail }) => {
    if (detail.requestConfig.verb === "get") return;
    const denied = detail.xhr.status === 403;
    say(denied ? "You may not do that. Reload the page if your role or sign-in has changed." : "That may not have gone through. Check the page, and try again.");
  });
}
on("accepted", ({ target }) => target.closest?.("form")?.querySelectorAll("[data-clears]").forEach((field) => {
  field.value = "";
  field.dispatchEvent(new Event("input", { bubbles: true }));
}));

on("click", async ({ target }) => {
  if (target.closest("[data-dismiss]")) notices.replaceChildren();
  if (target.closest("[data-close]")) target.closest("dialog").close();
  if (target.closest("[data-print]")) print();
  if (target.matches("input[readonly]")) target.select();
  if (target.closest("[data-notify]")) {
    const allowed = (await window.Notification?.requestPermission()) === "granted";
    target.closest("[data-notify]").textContent = allowed ? "Desktop notifications are on" : "This browser blocks notifications";
  }
  for (const pop of document.querySelectorAll(".pop[open]")) if (!pop.contains(target)) pop.open = false;
});
on("submit", ({ target }) => target.matches("[data-waits]") && target.classList.add("htmx-request"));
on("keydown", (event) => {
  if (event.key === "Escape") document.querySelectorAll(".pop[open]").forEach((pop) => (pop.open = false));
  if (event.key !== "/" || event.target.closest("input, textarea, select")) return;
  event.preventDefault();
  (document.getElementById("queue-search") ?? document.getElementById("search")).focus();
});
