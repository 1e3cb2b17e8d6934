export const canPush = "serviceWorker" in navigator && "PushManager" in window;

// Asks for permission and returns what foundation.push.clean_subscription takes. Rejects if the visitor refuses.
export async function subscribe(publicKey) {
  if ((await Notification.requestPermission()) !== "granted") throw new Error("Notifications are blocked.");
  const registration = await navigator.serviceWorker.register(new URL("push-worker.js", import.meta.url));
  // The worker's scope holds no page, so navigator.serviceWorker.ready would never resolve.
  while (!registration.active) {
    const worker = registration.installing ?? registration.waiting;
    await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
  }
  const options = { userVisibleOnly: true, applicationServerKey: publicKey };
  return (await registration.pushManager.subscribe(options)).toJSON();
}
