const form = document.getElementById("relevance");
let latest;

function colour(cell) {
  const pull = cell.value === "" ? 0 : Math.max(-1, Math.min(1, cell.value - 1));
  cell.style.backgroundColor = pull < 0 ? `rgb(234 120 40 / ${-pull * 0.6})` : `rgb(30 140 220 / ${pull * 0.6})`;
  cell.classList.toggle("changed", cell.value !== form.elements[`initial-${cell.name}`].value);
}

async function preview() {
  if (!form.reportValidity()) return;
  const asked = (latest = fetch(location.href, { method: "POST", body: new URLSearchParams(new FormData(form)) }));
  const page = new DOMParser().parseFromString(await (await asked).text(), "text/html");
  const lists = page.getElementById("preview");
  if (lists && asked === latest) document.getElementById("preview").replaceChildren(...lists.children);
}

form.querySelectorAll("[type=number]").forEach(colour);
form.addEventListener("input", ({ target }) => target.type === "number" && colour(target));
form.addEventListener("change", preview);
