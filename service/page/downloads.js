// The download buttons. They fetch, since a plain link can carry neither a body nor the key.

import { call } from "./api.js";
import { button, element } from "./dom.js";
import { withProgress } from "./status.js";
import { t } from "./texts.js";

/** `request` gives the path and what to send. It is asked at the click, so the file has whatever was typed last. */
export function downloadButton(text, request, id, name) {
  const save = async () => {
    const response = await call(...(await request()));
    const [, download] = response.headers.get("Content-Disposition").match(/filename="(.+)"/);
    const href = URL.createObjectURL(await response.blob());
    element("a", { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return button(text, () => withProgress(t("page.preparing"), save), id, name);
}

/** `files` resolves to the requests, by kind of file. */
export function downloadButtons(files) {
  const buttons = ["html", "xlsx", "csv"].map((kind, at) =>
    downloadButton(t(`download.${kind}`), async () => (await files())[kind], `download-${kind}`, at ? "button" : "button.main"),
  );
  return [element("span.heading", {}, t("download.title")), element("div.row", {}, buttons)];
}
