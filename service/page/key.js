// The API key: asked for when the service refuses, and kept until the tab closes.

import { byId } from "./dom.js";

const STORED = "dasarian.key";
let asking = null;

export const storedKey = () => sessionStorage.getItem(STORED);

/** Resolves to whether a key was given. Calls that are refused together share one question. */
export function askForKey() {
  asking ??= new Promise((resolve) => {
    const dialog = byId("key");
    const input = dialog.querySelector("input");
    byId("key-wrong").hidden = !storedKey();
    dialog.returnValue = input.value = "";
    dialog.onclose = () => {
      if (dialog.returnValue) sessionStorage.setItem(STORED, input.value.trim());
      asking = null;
      resolve(Boolean(dialog.returnValue));
    };
    dialog.showModal();
  });
  return asking;
}
