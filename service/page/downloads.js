// The download buttons. They fetch, since a plain link can carry neither a body nor the key.

import { call } from "./api.js";
import { element } from "./dom.js";
import { withProgress } from "./status.js";
import { t } from "./texts.js";

async function save(path, request) {
  const response = await call(path, request);
  const [, download] = response.headers.get("Content-Disposition").match(/filename="(.+)"/);
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** `forecast` is a body for /forecast with the start that is on screen, and `field` the crops and conditions. */
export function downloadButtons(forecast, field, hourly) {
  const table = { ...forecast, totals: hourly ? [] : ["month"] };
  const requests = {
    html: ["views/bulletin", { query: {}, body: { ...forecast, ...field } }],
    xlsx: ["forecast", { query: { format: "xlsx" }, body: { ...table, backtest: true } }],
    csv: ["forecast", { query: { format: "csv" }, body: forecast }],
  };
  const buttons = Object.entries(requests).map(([kind, request], position) => {
    const onclick = () => withProgress(t("page.preparing"), () => save(...request));
    return element(position ? "button" : "button.main", { id: `download-${kind}`, onclick }, t(`download.${kind}`));
  });
  return [element("span.heading", {}, t("download.title")), element("div.row", {}, buttons)];
}
