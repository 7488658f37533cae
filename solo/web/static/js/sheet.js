// The one dialog: a sheet that rises over the screen.
import { h } from "./dom.js";
import { iconButton } from "./icons.js";

export function closeSheet() {
  document.querySelector("dialog")?.remove();
}

export function openSheet(title, body, actions = null) {
  closeSheet();
  const dialog = h(
    "dialog.sheet",
    { "aria-label": title, onclose: () => dialog.remove(), onclick: (e) => e.target === dialog && closeSheet() },
    h("header", h("h2", title), iconButton("close", "Close", closeSheet)),
    h("div.body", { tabindex: -1, autofocus: true }, body),
    actions && h("footer.actions", actions),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
