export default function ({ data, setTriggerValue }) {
  const saved = (window.rumorcoreSaved ??= new Set());
  if (!saved.has(data.request)) {
    saved.add(data.request);
    const bytes = Uint8Array.from(atob(data.content), (letter) => letter.charCodeAt(0));
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    link.download = data.name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }
  setTriggerValue("saved", true);
}
