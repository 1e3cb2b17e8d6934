import { canPush, subscribe } from "../foundation/push.js";

const button = document.querySelector("[data-push-key]");
button.hidden = !canPush;
button.addEventListener("click", async () => {
  try {
    button.form.elements.subscription.value = JSON.stringify(await subscribe(button.dataset.pushKey));
    button.form.submit();
  } catch {
    document.dispatchEvent(new CustomEvent("say", { detail: { value: button.dataset.refused } }));
  }
});
