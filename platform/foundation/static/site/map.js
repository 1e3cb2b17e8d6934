// Draws every {% map %}. Its options:
//   centre [lat, lon], zoom, box [w, s, e, n]   the first view; without them, whatever holds the markers
//   markers [{at, title, label, icon, url, here, caption}]
//   rings [km], around the centre
//   pick "form-id"     a click or a drag fills that form's `latitude` and `longitude` inputs
//   clusters "url"     for search.js
// The element gets the Leaflet map as `.leaflet`, and sends `map:ready`, `map:shown` and `map:picked`.

const toBounds = ([west, south, east, north]) => L.latLngBounds([south, west], [north, east < west ? east + 360 : east]);

function marker({ at, title, label, icon, url, here, caption, cluster }, options = {}) {
  const content = document.createElement("b");
  if (label) content.textContent = label;
  else content.innerHTML = `<svg class="icon" aria-hidden="true"><use href="#i-${encodeURIComponent(icon ?? "pin")}"/></svg>`;
  const className = `marker${here ? " here" : ""}${cluster ? " cluster" : ""}`;
  const drawn = L.marker(at, {
    icon: L.divIcon({ html: content, className, iconSize: [32, 32] }),
    title: title ?? label,
    keyboard: Boolean(url),
    zIndexOffset: here ? 1000 : 0,
    ...options,
  });
  drawn.on("add", () => {
    if (drawn.options.keyboard) drawn.getElement().ariaLabel = title ?? label;
    if (caption) drawn.getElement().appendChild(document.createElement("i")).textContent = caption;
  });
  drawn.on("keypress", ({ originalEvent }) => ["Enter", " "].includes(originalEvent.key) && drawn.fire("click"));
  if (url) drawn.on("click", () => location.assign(url));
  return drawn;
}

// Hides each caption that would lie on a marker or on an earlier caption.
function untangle(map) {
  const all = (selector) => [...map.getContainer().querySelectorAll(selector)];
  const taken = all(".marker > b").map((each) => each.getBoundingClientRect());
  for (const caption of all(".marker > i")) {
    const box = caption.getBoundingClientRect();
    const covers = taken.some((other) => box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom);
    caption.style.visibility = covers ? "hidden" : "";
    if (!covers) taken.push(box);
  }
}

function addBackground(map, { tiles, osm, feet }) {
  const attribution = osm ? '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors' : "";
  const Squares = L.GridLayer.extend({ createTile: () => L.DomUtil.create("div", "squares") });
  new Squares().addTo(map);
  if (tiles) L.tileLayer(tiles, { attribution, maxZoom: 19 }).addTo(map);
  map.attributionControl.setPrefix(false);
  L.control.scale({ metric: !feet, imperial: feet }).addTo(map);
}

function addPicker(map, element, form) {
  const { latitude, longitude } = form.elements;
  const pin = marker({ at: [0, 0], here: true }, { draggable: true });
  const show = () => {
    const at = [latitude.value, longitude.value].map(parseFloat);
    if (!at.every(Number.isFinite)) return pin.remove();
    pin.setLatLng(at).addTo(map);
    if (!map.getBounds().contains(at)) map.panTo(at);
  };
  const pick = (at) => {
    [latitude.value, longitude.value] = [at.lat.toFixed(5), at.wrap().lng.toFixed(5)];
    longitude.dispatchEvent(new Event("change", { bubbles: true }));
    element.dispatchEvent(new CustomEvent("map:picked", { bubbles: true }));
  };
  map.on("click", ({ latlng }) => pick(latlng));
  map.on("keypress", ({ originalEvent: key }) => key.key === "Enter" && key.target === element && pick(map.getCenter()));
  pin.on("dragend", () => pick(pin.getLatLng()));
  form.addEventListener("change", ({ target }) => [latitude, longitude].includes(target) && show());
  show();
}

const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
const motion = { zoomAnimation: !calm, fadeAnimation: !calm, inertia: !calm };

// In km: out to the farthest marker if there are others than the centre's, or else to the outer ring.
function reachOf({ centre, markers = [], rings }) {
  const others = markers.filter(({ here }) => !here).map(({ at }) => L.latLng(centre).distanceTo(at) / 1000);
  return Math.max(...(others.length ? [0.15, ...others] : rings));
}

function draw(element) {
  const options = JSON.parse(element.dataset.map);
  const { centre, zoom = 14, box, markers = [], rings = [], pick, clusters } = options;
  const map = L.map(element, { minZoom: 2, maxZoom: 18, zoomSnap: 0.25, scrollWheelZoom: Boolean(clusters), worldCopyJump: true, ...motion });
  element.leaflet = map;
  if (box) map.fitBounds(toBounds(box), { maxZoom: 16 });
  else if (rings.length) map.fitBounds(L.latLng(centre).toBounds(2400 * reachOf(options)));
  else if (centre) map.setView(centre, zoom);
  else if (markers.length) map.fitBounds(markers.map(({ at }) => at), { padding: [30, 30], maxZoom: 16 });
  else map.setView([25, 0], 2);
  // On a phone, one finger scrolls the page past a map that only illustrates.
  if (L.Browser.mobile && !clusters && !pick) map.dragging.disable();
  addBackground(map, options);
  for (const km of rings) L.circle(centre, { radius: km * 1000, className: "ring", interactive: false }).addTo(map);
  for (const each of markers) marker(each).addTo(map);
  untangle(map);
  map.on("zoomend", () => untangle(map));
  if (pick) addPicker(map, element, document.getElementById(pick));
  element.dispatchEvent(new CustomEvent("map:ready", { bubbles: true, detail: { map, options, marker, toBounds, untangle } }));
}

// A map is drawn once it has a size, which one in a closed panel has not.
const sizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (!target.isConnected) {
      sizes.unobserve(target);
      target.leaflet?.remove();
    } else if (target.clientWidth) {
      target.leaflet ? target.leaflet.invalidateSize() : draw(target);
      target.dispatchEvent(new Event("map:shown"));
    }
  }
});
for (const moment of ["DOMContentLoaded", "htmx:afterSettle"]) {
  document.addEventListener(moment, () => document.querySelectorAll("[data-map]").forEach((element) => sizes.observe(element)));
}
