// The upload form asks the server for a preview whenever the file, the text or an answer changes.

import { say } from "./shell.js";

const form = document.getElementById("upload");
const { file, text } = form.elements;
const zone = form.querySelector(".drop");
const label = document.getElementById("chosen");
const invitation = label.textContent;
const preview = () => htmx.trigger(form, "preview");
let typing;

function chosen() {
  if (file.files[0]?.size > Number(form.dataset.mostBytes)) {
    say(`The file is larger than the limit of ${form.dataset.mostBytes >> 20} MB. Split it into smaller files.`);
    file.value = "";
  }
  label.textContent = file.files[0]?.name ?? invitation;
  preview();
}

file.addEventListener("click", () => (file.value = "")); // so that choosing a corrected file of the same name counts
file.addEventListener("change", chosen);
file.addEventListener("cancel", chosen);
text.addEventListener("input", () => {
  [file.value, label.textContent] = ["", invitation];
  clearTimeout(typing);
  typing = setTimeout(preview, 350);
});
form.addEventListener("change", ({ target }) => "answer" in target.dataset && preview());
form.addEventListener("click", ({ target }) => {
  const accept = target.closest("[data-text]");
  if (!accept) return;
  [file.value, label.textContent, text.value] = ["", invitation, accept.dataset.text];
  document.getElementById("extracted").replaceChildren();
  preview();
});

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", (event) => {
  zone.classList.remove("over");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  if (event.dataTransfer.files.length > 1) return say("Drop one file at a time.");
  file.files = event.dataTransfer.files;
  chosen();
});
