import { canPush, subscribe } from "../foundation/push.js";

const REPORT_EVERY_MS = 60_000;
const SUBSCRIBE_WITHIN_MS = 30_000;

// A visitor who refuses notifications still gets suggestions while this page is open.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.pushKey || !canPush) return;
  event.preventDefault();
  form.querySelector("button").disabled = true;
  const gaveUp = new Promise((resolve) => setTimeout(resolve, SUBSCRIBE_WITHIN_MS));
  const subscription = await Promise.race([subscribe(form.dataset.pushKey).catch(() => null), gaveUp]);
  form.elements.subscription.value = subscription ? JSON.stringify(subscription) : "";
  form.submit();
});

function followPosition(url) {
  let position;
  const report = async () => {
    if (!position || document.hidden) return;
    const reply = await fetch(url, { method: "POST", body: new URLSearchParams(position) }).catch(() => null);
    if (reply?.status === 200) document.getElementById("suggestion").innerHTML = await reply.text();
  };
  navigator.geolocation.watchPosition(({ coords }) => {
    const first = !position;
    position = { latitude: coords.latitude.toFixed(3), longitude: coords.longitude.toFixed(3) };
    if (first) report();
  });
  setInterval(report, REPORT_EVERY_MS);
}

const nearby = document.querySelector("[data-nearby]")?.dataset.nearby;
if (nearby) followPosition(nearby);

// Each choice redraws the form, which would send the sliding interests back to their start.
let slid = 0;
const interests = () => document.querySelector("#choices .chips");
document.addEventListener("htmx:beforeSwap", () => (slid = interests().scrollLeft));
document.addEventListener("htmx:afterSwap", () => (interests().scrollLeft = slid));
