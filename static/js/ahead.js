// A picture of the next payment, made while this one is read. It covers the pane from the key until the real one is there.
// Nothing in it can be pressed or found. Whoever shows it must put what it covers out of reach too.

const AFTER = 150; // someone who is only passing through needs no picture

const cover = document.getElementById("ahead");
const picture = Object.assign(document.createElement("div"), { className: "desk picture", inert: true });
let pictured; // its address
let wanted;
let waiting;

cover?.attachShadow({ mode: "closed" }).append(document.querySelector("link[rel=stylesheet]").cloneNode(), picture);

export function prepare(url) {
  clearTimeout(waiting);
  wanted = url;
  if (url && url !== pictured) waiting = setTimeout(() => take(url), AFTER);
}

// Gives whether there was such a picture to show.
export function show(url) {
  return cover?.classList.toggle("shown", Boolean(url) && url === pictured) ?? false;
}

export function forget() {
  pictured = undefined;
}

async function take(url) {
  const html = await fetch(url, { headers: { "HX-Request": "true" } })
    .then((answer) => (answer.ok ? answer.text() : ""))
    .catch(() => "");
  if (!html || url !== wanted || cover.classList.contains("shown")) return;
  picture.innerHTML = html;
  pictured = url;
}
