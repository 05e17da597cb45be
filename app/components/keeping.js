const PAUSE_MS = 900;

// Streamlit sends a text box's words only when it is left, so a reload would lose them. After a
// pause in the typing, this presses the keys that send them.
function sendAfterPause({ target }) {
  if (!target.matches?.("[class*=st-key-field-] :is(textarea, input[type=text]:not([role]))")) return;
  if (!target.closest("[data-testid=stTextArea], [data-testid=stTextInput]")) return;
  clearTimeout(target.pause);
  target.pause = setTimeout(() => {
    if (document.activeElement !== target) return;
    const keys = { key: "Enter", keyCode: 13, charCode: 13, ctrlKey: true, bubbles: true };
    target.dispatchEvent(new KeyboardEvent("keydown", keys));
    if (target.matches("input")) target.dispatchEvent(new KeyboardEvent("keypress", keys));
  }, PAUSE_MS);
}

export default function ({ data }) {
  const secure = location.protocol === "https:" ? "; Secure" : "";
  document.cookie = `${data.name}=${data.secret}; Path=/; SameSite=Strict${secure}`;
  document.addEventListener("input", sendAfterPause);
  return () => document.removeEventListener("input", sendAfterPause);
}
