// Small comforts for every page. Each page works without them.

const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  }, true);

function say(text) {
  const toast = document.querySelector(".toast");
  toast.textContent = text;
  clearTimeout(say.timer);
  say.timer = setTimeout(() => (toast.textContent = ""), 5000);
}

function markEnds(rail) {
  const [back, forward] = rail.parentElement.querySelectorAll("[data-scroll]");
  if (!back) return;
  back.disabled = rail.scrollLeft < 8;
  forward.disabled = rail.scrollLeft + rail.clientWidth > rail.scrollWidth - 8;
}

function prepare() {
  document.querySelectorAll(".rail").forEach(markEnds);
  document.querySelectorAll(".picture img").forEach((photo) => (photo.hidden = photo.complete && !photo.naturalWidth));
}

on("click", "[data-scroll]", (button) => {
  const rail = button.closest(".strip").querySelector(".rail");
  rail.scrollBy({ left: button.dataset.scroll * rail.clientWidth });
});
on("scroll", ".rail", markEnds);
on("error", ".picture img", (photo) => (photo.hidden = true));
on("load", ".picture img", (photo) => (photo.hidden = false));

// <button data-locate> fills its form's `latitude` and `longitude`, or its `near`, to about 100 m.
on("click", "[data-locate]", ({ form }) =>
  navigator.geolocation.getCurrentPosition(
    ({ coords }) => {
      const [latitude, longitude] = [coords.latitude.toFixed(3), coords.longitude.toFixed(3)];
      const filled = Object.entries({ latitude, longitude, near: `${latitude},${longitude}` }).filter(([name]) => form.elements[name]);
      for (const [name, value] of filled) form.elements[name].value = value;
      form.elements[filled.at(-1)[0]].dispatchEvent(new Event("change", { bubbles: true }));
    },
    () => say(document.body.dataset.unlocated),
    { timeout: 15000, maximumAge: 60000 },
  ),
);

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => say(document.body.dataset.failed));
}
document.addEventListener("say", ({ detail }) => say(detail.value));
document.addEventListener("htmx:afterSettle", prepare);
addEventListener("resize", prepare);
// The back button shows a page as it was, and its recommendations would miss the click just made.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward") htmx.trigger(document.body, "returned");
});
prepare();
