self.addEventListener("push", (event) => {
  const message = event.data.json();
  const actions = message.stop_url ? [{ action: "stop", title: message.stop_label }] : [];
  const options = { body: message.body, tag: message.tag, data: message, actions };
  event.waitUntil(self.registration.showNotification(message.title, options));
});

self.addEventListener("notificationclick", (event) => {
  const { url, stop_url } = event.notification.data;
  event.notification.close();
  event.waitUntil(event.action === "stop" ? fetch(stop_url, { method: "POST" }) : self.clients.openWindow(url));
});
