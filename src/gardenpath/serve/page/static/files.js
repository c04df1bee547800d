// The files that were chosen or dropped, each as [its path, the file].

export const chosenFiles = (input) =>
  [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);

const promised = (call) => new Promise((resolve, reject) => call(resolve, reject));

async function filesUnder(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await promised(entry.file.bind(entry))]];
  const reader = entry.createReader();
  const files = [];
  // A folder is listed a part at a time.
  for (let part; (part = await promised(reader.readEntries.bind(reader))).length; ) {
    files.push(...(await Promise.all(part.map(filesUnder))).flat());
  }
  return files;
}

export async function droppedFiles(transfer) {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const lists = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesUnder(entry) : [[file.name, file]];
  });
  return (await Promise.all(lists)).flat();
}
