// Hands a file that is pasted anywhere on the page, or dropped anywhere on the box, to its uploader.
function give(event, files) {
  const input = document.querySelector(".st-key-start-box input[type=file]");
  if (!input || !files?.length) return;
  event.preventDefault();
  event.stopPropagation();
  document.activeElement?.blur(); // which sends what has been typed
  const kept = new DataTransfer(); // the event's own list is emptied when it ends
  for (const file of files) kept.items.add(file);
  input.files = kept.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

const isOnBox = ({ target, dataTransfer }) =>
  dataTransfer?.types.includes("Files") &&
  target.closest?.(".st-key-start-box") &&
  !target.closest("[data-testid=stFileUploaderDropzone]");

const LISTENERS = {
  paste(event) {
    // Word and Excel copy a picture of the text beside the text itself.
    const types = event.clipboardData?.types ?? [];
    if (types.includes("text/plain") && types.includes("text/html")) return;
    give(event, event.clipboardData?.files);
  },
  dragover: (event) => isOnBox(event) && event.preventDefault(),
  drop: (event) => isOnBox(event) && give(event, event.dataTransfer.files),
};

export default function () {
  const listeners = Object.entries(LISTENERS);
  listeners.forEach(([name, listener]) => document.addEventListener(name, listener, true));
  return () => listeners.forEach(([name, own]) => document.removeEventListener(name, own, true));
}
