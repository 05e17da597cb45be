// Changes only what differs, so that focus, scrolling and an open menu outlast a rerun.
function morph(shown, wanted) {
  const [have, want] = [[...shown.childNodes], [...wanted.childNodes]];
  have.slice(want.length).forEach((node) => node.remove());
  want.forEach((node, at) => {
    const old = have[at];
    if (!old) return shown.append(node);
    if (old.nodeName !== node.nodeName) return old.replaceWith(node);
    if (node.nodeType !== Node.ELEMENT_NODE) return (old.nodeValue = node.nodeValue);
    const { value, checked } = node;
    for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    morph(old, node);
    if (old.nodeName === "SELECT" && old.value !== value) old.value = value;
    if (old.nodeName === "INPUT") old.checked = checked;
  });
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".panel");
  const state = (root.state ??= { sender: String(Math.random()), count: 0, pending: [] });
  const [sender, applied] = data.applied;
  if (sender === state.sender) state.pending = state.pending.filter(([number]) => number > applied);

  // Every action goes again until it is confirmed, so quick clicks lose none.
  const send = (control, value) => {
    state.pending.push([++state.count, control.dataset.action, control.dataset.target ?? "", value]);
    setStateValue("actions", { sender: state.sender, pending: [...state.pending] });
  };
  root.onclick = (event) => {
    const button = event.target.closest("button[data-action]");
    if (button) send(button, "");
  };
  root.onchange = ({ target }) => send(target, target.type === "checkbox" ? target.checked : target.value);

  if (state.pending.length || state.html === data.html) return;
  const wanted = Object.assign(document.createElement("template"), { innerHTML: data.html });
  const before = root.querySelector(".scroll")?.dataset.shows;
  morph(root, wanted.content);
  state.html = data.html;
  const scroll = root.querySelector(".scroll");
  if (scroll && scroll.dataset.shows !== before) {
    const row = scroll.querySelector("tr.current");
    const hidden = row && (row.offsetTop < scroll.scrollTop + 40 || row.offsetTop + row.offsetHeight > scroll.scrollTop + scroll.clientHeight);
    if (!row || hidden) scroll.scrollTop = row ? row.offsetTop - 80 : 0;
  }
}
