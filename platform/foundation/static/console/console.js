// The admin's own widgets. Forms work without them, one added row at a time.

// A condition's value gets a hint, and suggestions where the choices are few.
function hint(pair) {
  const [name, value] = pair.querySelectorAll("select, input");
  const chosen = name.selectedOptions?.[0]?.dataset;
  if (!chosen) return;
  value.placeholder = chosen.hint ?? "";
  suggest(value, JSON.parse(chosen.values || "[]"));
}

let lists = 0;
function suggest(input, options) {
  if (!input.list) {
    input.parentElement.appendChild(document.createElement("datalist")).id = `suggestions-${++lists}`;
    input.setAttribute("list", `suggestions-${lists}`);
  }
  input.list.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
}

function addEmptyPair(pair) {
  const empty = pair.cloneNode(true);
  empty.querySelector("datalist")?.remove();
  for (const control of empty.querySelectorAll("select, input")) control.value = "";
  empty.lastElementChild.removeAttribute("list");
  pair.after(empty);
}

let searching;
async function findItems(input) {
  const address = new URL(input.dataset.items, location);
  address.searchParams.set("q", input.value);
  const reply = await fetch(address);
  if (reply.ok) suggest(input, (await reply.json()).items);
}

document.addEventListener("input", ({ target }) => {
  const pair = target.closest(".pair");
  if (pair && !pair.nextElementSibling?.matches(".pair")) addEmptyPair(pair);
  if (pair && target.matches("select")) hint(pair);
  if (target.dataset.items) {
    clearTimeout(searching);
    searching = setTimeout(findItems, 200, target);
  }
});

// The theme names only the first of several files.
document.addEventListener("change", ({ target }) => {
  if (!target.matches(".field-uploads [type=file]")) return;
  target.closest(".field-uploads").querySelector("[type=text]").value = [...target.files].map(({ name }) => name).join(", ");
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-earlier]")) return;
  const photo = target.closest("li");
  photo.previousElementSibling?.before(photo);
  target.focus();
});

// Django leaves the inputs in a table's cells unnamed, and the theme some of its own.
function nameControls() {
  for (const control of document.querySelectorAll("td :is(input:not([type=hidden]), select, textarea)")) {
    const heading = control.closest("td").dataset.label;
    if (heading && !control.ariaLabel && !control.labels.length) control.ariaLabel = heading;
  }
}

// The theme's menu toggle, filter button and the like answer only to a mouse.
function openToKeyboard() {
  for (const control of document.querySelectorAll("#main :is(a:not([href]), span)[x-on\\:click]")) {
    Object.assign(control, { role: "button", tabIndex: 0 });
    if (control.textContent.trim() === "dock_to_right") control.ariaLabel = "Menu";
    control.addEventListener("keydown", ({ key }) => key === "Enter" && control.click());
  }
  for (const icon of document.querySelectorAll(".help-tooltip")) icon.role = "img";
}

document.addEventListener("formset:added", nameControls);
addEventListener("load", () => setTimeout(openToKeyboard));
document.addEventListener("DOMContentLoaded", () => {
  nameControls();
  for (const pair of document.querySelectorAll(".pair")) if (pair.firstElementChild.value) hint(pair);
});
