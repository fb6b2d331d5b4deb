// Files to the service's reader.

import { json } from "./api.js";

/** `shape` is "series" or "records". Without it the reader chooses. The values of `corrections` replace those of `files`. */
export function readFiles(files, options, shape, corrections = []) {
  const body = new FormData();
  for (const file of files) body.append("files", file, file.webkitRelativePath || file.name);
  for (const file of corrections) body.append("corrections", file, file.name);
  body.append("options", JSON.stringify(options));
  if (shape) body.append("shape", shape);
  return json("read", { body });
}

/** A reading's records as a file that leaves nothing open: it names its site, variables and units. */
export function tidyFile({ records, report }) {
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  const rows = report.series.flatMap(({ site, variable, unit, step }) =>
    records
      .filter((row) => row[variable] !== null)
      .map((row) => [quoted(site), variable, step === "hour" ? row.time : row.time.slice(0, 10), row[variable], unit]),
  );
  return new File([["site,variable,date,value,unit", ...rows].join("\n")], "typed.csv");
}
