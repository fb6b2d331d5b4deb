// Files from the two buttons, or dropped anywhere on the page.

import { byId } from "./dom.js";

// Hidden files, and the lock files that Office leaves beside an open workbook.
const isData = (file) => !/^(\.|~\$)/.test(file.name);

async function filesOf(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return isData(file) ? [new File([file], entry.fullPath.slice(1))] : [];
  }
  const reader = entry.createReader();
  const files = [];
  // A folder gives its entries a batch at a time, and then an empty batch.
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    files.push(...(await Promise.all(batch.map(filesOf))).flat());
  }
  return files;
}

/** `use` gets the files, and the element that they were dropped on. */
export function onFiles(use) {
  const offer = (files, target) => files.length && use(files, target);
  for (const id of ["files", "folder"]) {
    const input = byId(id);
    byId(`choose-${id}`).onclick = () => input.click();
    input.onchange = () => {
      offer([...input.files].filter(isData));
      input.value = "";
    };
  }
  const dragging = (event, active) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", active);
  };
  document.ondragover = (event) => dragging(event, true);
  document.ondragleave = (event) => dragging(event, false);
  document.ondrop = async (event) => {
    dragging(event, false);
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => (item.webkitGetAsEntry() ? filesOf(item.webkitGetAsEntry()) : item.getAsFile()));
    offer((await Promise.all(found)).flat(), event.target);
  };
}
