export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".picture");
  root.style.setProperty("--picture-height", `${data.height}px`);
  drawPicture(root, data, (target) => setTriggerValue("clicked", target));
}
