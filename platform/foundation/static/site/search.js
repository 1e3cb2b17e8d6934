// The search page: the form applies itself as it changes, and the map asks the server for each view's markers.

const form = document.getElementById("search");
const filters = form.querySelector(".filters");
const searchArea = document.querySelector("[data-search-area]");
const state = () => JSON.parse(document.getElementById("map-state").textContent);
// A popup lists a marker's records once zooming in could not tell them apart.
const CLOSEST_ZOOM = 17.5;
let map;

function viewOf(bounds) {
  const wrap = (east) => L.Util.wrapNum(east, [-180, 180], true);
  const [west, east] = bounds.getEast() - bounds.getWest() >= 360 ? [-180, 180] : [wrap(bounds.getWest()), wrap(bounds.getEast())];
  return [west, Math.max(bounds.getSouth(), -90), east, Math.min(bounds.getNorth(), 90)].map((degrees) => degrees.toFixed(5)).join();
}

function centreOnMap() {
  const { lat, lng } = map.getCenter().wrap();
  form.elements.near.value = `${lat.toFixed(4)},${lng.toFixed(4)}`;
}

document.addEventListener("change", ({ target }) => {
  if (target.form !== form || target.name === "q") return;
  const { near, radius, bbox } = form.elements;
  if (target === radius && radius.value && !near.value) {
    if (!map) return form.querySelector("[data-locate]").click();
    centreOnMap();
  }
  if (target === radius && !radius.value) near.value = "";
  if (target === near && !radius.value) radius.selectedIndex = 3;
  if (target === near || target === radius) bbox.value = "";
  form.requestSubmit();
});

// A radius is chosen before its centre is known, and the browser may never give one.
form.addEventListener("htmx:configRequest", ({ detail }) => form.elements.near.value || delete detail.parameters.radius);

document.addEventListener("click", ({ target }) => {
  if (!filters.contains(target) || target.closest("[data-close]")) filters.open = false;
  if (target.closest("[data-switch]")) document.body.classList.toggle("mapped");
  if (target.closest("[data-centre]")) {
    centreOnMap();
    form.elements.near.dispatchEvent(new Event("change", { bubbles: true }));
  }
});

filters.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  filters.open = false;
  filters.querySelector("summary").focus();
});

searchArea.addEventListener("click", () => {
  form.elements.bbox.value = viewOf(map.getBounds());
  form.elements.near.value = form.elements.radius.value = "";
  form.requestSubmit();
});

// Every record shows as a dot, darker where there are more, so the town has a shape even without tiles.
function dotLayer({ dots, cell: [across, down] }) {
  const canvas = document.createElement("canvas");
  const { x: width, y: height } = map.getSize();
  [canvas.width, canvas.height] = [width * 2, height * 2];
  const pen = canvas.getContext("2d");
  pen.scale(2, 2);
  pen.fillStyle = getComputedStyle(form).getPropertyValue("--brand");
  const fullest = dots.reduce((most, count, i) => (i % 3 === 2 ? Math.max(most, count) : most), 1);
  for (let i = 0; i < dots.length; i += 3) {
    const { x, y } = map.latLngToContainerPoint(inView([(dots[i + 1] + 0.5) * down, (dots[i] + 0.5) * across]));
    const weight = Math.log1p(dots[i + 2]) / Math.log1p(fullest);
    pen.globalAlpha = 0.15 + 0.45 * weight;
    pen.beginPath();
    pen.arc(x, y, 1.7 + 1.4 * weight, 0, 2 * Math.PI);
    pen.fill();
  }
  return L.svgOverlay(canvas, map.getBounds());
}

// The same position, on the copy of the globe that the map shows.
const inView = ([north, east]) => [north, east + 360 * Math.round((map.getCenter().lng - east) / 360)];

function addResults({ options, marker, toBounds, untangle }) {
  const [layer, circle] = [L.layerGroup().addTo(map), L.layerGroup().addTo(map)];
  let request, framed;
  const ask = (path, extra, signal) => fetch(`${options.clusters}${path}?${state().query}&${new URLSearchParams(extra)}`, { signal });

  async function open({ at, box, cluster }) {
    if (cluster && map.getZoom() < CLOSEST_ZOOM) {
      const zoom = Math.max(map.getBoundsZoom(toBounds(box)), map.getZoom() + 1);
      return map.setView(inView([(box[1] + box[3]) / 2, (box[0] + box[2]) / 2]), zoom);
    }
    const cards = document.createElement("div");
    cards.className = "stack";
    cards.innerHTML = await (await ask("cards/", { bbox: box.join() })).text();
    htmx.process(cards);
    L.popup({ minWidth: 220, maxWidth: 220, offset: [0, -8], closeButton: false }).setLatLng(inView(at)).setContent(cards).openOn(map);
    cards.querySelector("a")?.focus({ preventScroll: true });
  }

  async function refresh() {
    request?.abort();
    request = new AbortController();
    const width = Math.min(map.getSize().x, 4000);
    if (!width) return;
    const view = { view: viewOf(map.getBounds()), width };
    const found = await ask("", view, request.signal).then((reply) => reply.json()).catch(() => null);
    if (!found?.markers) return;
    layer.clearLayers().addLayer(dotLayer(found));
    for (const each of found.markers) {
      const caption = each.cluster && options.tiles ? "" : each.district;
      marker({ ...each, at: inView(each.at), caption }, { keyboard: true }).on("click", () => open(each)).addTo(layer);
    }
    untangle(map);
  }

  async function frame() {
    const { box, near, radius } = state();
    const area = box ?? (await ask("", {}).then((reply) => reply.json())).box;
    const sameArea = box && form.elements.bbox.value === viewOf(map.getBounds());
    circle.clearLayers();
    if (near && radius) L.circle(near, { radius: radius * 1000, className: "ring", interactive: false }).addTo(circle);
    map.off("moveend", moved);
    if (area && !sameArea) map.fitBounds(toBounds(area), { animate: false, maxZoom: 16, padding: box ? [0, 0] : [35, 35] });
    map.on("moveend", moved);
    framed = map.getBounds();
    searchArea.hidden = true;
    refresh();
  }

  function moved() {
    if (!map.getSize().x) return;
    searchArea.hidden = !framed || map.getBounds().equals(framed);
    refresh();
  }

  map.on("zoomstart", () => map.closePopup());
  document.addEventListener("htmx:afterSettle", ({ target }) => target.id === "results" && (map.getContainer().clientWidth ? frame() : (framed = null)));
  // On a phone the results can change while the map is put away.
  map.getContainer().addEventListener("map:shown", () => framed || frame());
  frame();
}

document.addEventListener("map:ready", ({ detail }) => {
  map = detail.map;
  addResults(detail);
});
