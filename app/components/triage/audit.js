// The whole sample is here, so no key waits for the server. A label stays in the tab's storage,
// and is sent again, until the server confirms it. So a reload loses none.
export default function ({ data, parentElement, setStateValue }) {
  const card = parentElement.querySelector(".card");
  const part = (name) => card.querySelector(`.${name}`);
  const { replies, labels } = data;
  const store = `rumorcore-labels/${data.name}`;
  const stored = JSON.parse(sessionStorage.getItem(store) ?? "{}");
  const pending = Object.fromEntries(Object.entries(stored).filter(([key, own]) => labels[key] !== own));
  const given = (reply) => reply && (pending[reply.key] ?? labels[reply.key]);
  const firstOpen = (from) => {
    const open = replies.map((_, at) => at).filter((at) => !given(replies[at]));
    return open.find((at) => at >= from) ?? open[0] ?? replies.length;
  };
  const keep = () => sessionStorage.setItem(store, JSON.stringify(pending));
  const send = () => setStateValue("sent", { labels: { ...pending }, time: Date.now() });

  function draw() {
    const reply = replies[card.at];
    const left = replies.filter((own) => !given(own)).length;
    part("place").textContent = reply ? `Reply ${card.at + 1} of ${replies.length}; ${left} to go` : "All are labelled";
    part("asking").hidden = !reply;
    part("between").hidden = !reply?.parent;
    for (const name of ["source", "parent", "reply"]) part(name).textContent = reply?.[name] ?? "";
    for (const button of card.querySelectorAll("[data-stance]")) {
      button.disabled = !reply;
      button.ariaPressed = given(reply) === button.dataset.stance;
    }
  }

  function act({ stance, step }) {
    if (stance && replies[card.at]) {
      pending[replies[card.at].key] = stance;
      keep();
      send();
      card.at = firstOpen(card.at + 1);
    } else if (step) {
      const next = Math.max(card.at + Number(step), 0);
      card.at = next < replies.length ? next : firstOpen(0);
    }
    part("asking").scrollTop = 0;
    draw();
    card.focus({ preventScroll: true });
  }

  card.onclick = ({ target }) => act(target.closest("button")?.dataset ?? {});
  card.onkeydown = (event) => {
    const button = [...card.querySelectorAll("button")].find((own) => own.dataset.key === event.key.toLowerCase());
    if (!button || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit has keys of its own
    if (!event.repeat) act(button.dataset);
  };

  keep();
  const shows = replies.map((reply) => reply.key).join();
  if (card.shows !== shows) {
    Object.assign(card, { shows, at: firstOpen(0) });
    if (Object.keys(pending).length) send();
    card.focus({ preventScroll: true });
  }
  draw();
}
