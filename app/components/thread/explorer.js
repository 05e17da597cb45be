// The strongest replies, the graphs and the conversation. An action shows at once, and is sent to
// Python again and again until Python confirms it.

const SEARCH_PAUSE_MS = 300;
const GRAPH_TITLES = { replies: "Reply tree", accounts: "User graph" };
const WEIGHT_TITLES = { influence: "Measured influence", attention: "Raw attention" };
const explorers = new WeakMap();

class Explorer {
  constructor(root) {
    Object.assign(this, { sender: Math.random().toString(36), sent: 0, pending: [] });
    this.act = this.act.bind(this);
    this.strongest = element(root, "div", "strongest");
    const stage = element(root, "div", "stage");

    const graphs = element(stage, "div", "graphs");
    const tools = element(graphs, "div", "tools");
    this.switches = {};
    this.pictures = {};
    const switcher = element(tools, "div", "switch");
    for (const [name, title] of Object.entries(GRAPH_TITLES)) {
      this.switches[name] = button(switcher, title, "", () => this.act("graph", name));
      this.pictures[name] = element(graphs, "div", "picture");
    }
    const weights = element(tools, "div", "weights");
    const kinds = element(weights, "div", "switch");
    for (const [kind, title] of Object.entries(WEIGHT_TITLES)) {
      this.switches[kind] = button(kinds, title, "", () => this.act("weights", this.data.weightChoices[kind][0][0]));
    }
    this.weights = Object.assign(element(weights, "select"), { ariaLabel: "Whose weights" });
    this.weights.onchange = () => this.act("weights", this.weights.value);
    const toggle = () => (document.fullscreenElement ? document.exitFullscreen() : stage.requestFullscreen());
    const fullScreen = button(tools, "Full screen", "", toggle);
    fullScreen.hidden = !document.fullscreenEnabled;
    stage.onfullscreenchange = () => {
      fullScreen.textContent = document.fullscreenElement ? "Leave full screen" : "Full screen";
    };
    this.note = element(graphs, "div", "about");

    const side = element(stage, "div", "side");
    const finder = element(side, "div", "tools");
    this.search = element(finder, "input");
    Object.assign(this.search, { type: "search", ariaLabel: "Search the posts", placeholder: "Search words or accounts" });
    this.search.oninput = () => {
      clearTimeout(this.typing);
      this.typing = setTimeout(() => this.filter(this.data.stance), SEARCH_PAUSE_MS);
    };
    this.summary = element(finder, "span", "about");
    this.chips = element(side, "div", "actions");
    this.conversation = element(side, "div", "conversation");
    Object.assign(this.conversation, { tabIndex: 0, role: "region", ariaLabel: "The conversation" });
    this.conversation.onkeydown = (event) => this.step(event);
  }

  update(data, send) {
    this.send = send;
    const [sender, applied] = data.applied;
    if (sender === this.sender) this.pending = this.pending.filter(([number]) => number > applied);
    if (this.pending.length) return; // it is older than what is on the screen
    this.data = structuredClone(data);
    if (!this.typing && !this.search.matches(":focus")) this.search.value = data.search;
    this.draw();
  }

  act(...action) {
    this.pending.push([++this.sent, ...action]);
    this.anticipate(...action);
    this.draw();
    this.send("actions", { sender: this.sender, pending: [...this.pending] });
  }

  anticipate(name, first, second) {
    const { data } = this;
    if (name === "choose" && first === "post") Object.assign(data, { post: second, account: null });
    if (name === "choose" && first === "account") {
      Object.assign(data, { account: second, post: data.rows.find((row) => row.user === second)?.id });
    }
    if (name === "graph" || name === "weights") data[name] = first;
    if (name === "filter") data.stance = second;
    if (name === "quote") data.quoted = second ? [...data.quoted, first] : data.quoted.filter((id) => id !== first);
    if (name === "correct") {
      for (const row of data.rows.filter(({ id }) => id === first)) row.stance = second ?? row.read;
    }
  }

  filter(stance) {
    this.typing = null;
    this.act("filter", this.search.value, stance);
  }

  step(event) {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const ids = this.data.rows.filter((row) => !row.fold).map((row) => row.id);
    const next = ids[ids.indexOf(this.data.post) + direction];
    if (next !== undefined) this.act("choose", "post", next);
  }

  draw() {
    this.drawStrongest();
    this.drawGraphs();
    this.drawWeights();
    this.drawFilters();
    this.drawConversation();
  }

  drawStrongest() {
    this.strongest.replaceChildren();
    for (const [stance, posts] of Object.entries(this.data.strongest)) {
      if (!posts.length) continue;
      const style = this.data.stances[stance];
      const group = element(this.strongest, "section", stance);
      group.style.setProperty("--columns", Math.ceil(posts.length / 2));
      const heading = element(group, "h4");
      stanceMark(heading, style);
      heading.append(capitalised(`${this.data.unsure ? "possible " : ""}${style.word}s`));
      element(heading, "span", "about", style.count > posts.length ? `the strongest of ${style.count.toLocaleString("en")}` : "");
      const cards = element(group, "div", "cards");
      for (const post of posts) quotation(cards, post, this);
    }
  }

  drawGraphs() {
    const { data } = this;
    const shown = data.graph in data.graphs ? data.graph : "replies";
    const chosen = data.rows.filter((row) => (data.account ? row.user === data.account : row.id === data.post));
    const isChosen = ([kind, key]) => chosen.some((row) => key === { post: row.id, account: row.user }[kind]);
    for (const [name, picture] of Object.entries(this.pictures)) {
      const graph = data.graphs[name];
      picture.hidden = name !== shown;
      this.switches[name].ariaPressed = name === shown;
      this.switches[name].disabled = !graph;
      this.switches[name].title = graph ? "" : "The file names no authors";
      if (!graph) continue;
      const selected = [...graph.targets.keys()].filter((id) => isChosen(graph.targets[id]));
      drawPicture(picture, { ...graph, selected }, ([kind, key]) => this.act("choose", kind, key));
    }
    this.note.textContent = data.notes[shown];
  }

  drawWeights() {
    const { weights, weightChoices } = this.data;
    let offered = [];
    for (const [kind, choices] of Object.entries(weightChoices)) {
      const isChosen = choices.some(([value]) => value === weights);
      Object.assign(this.switches[kind], { ariaPressed: isChosen, disabled: !choices.length });
      if (isChosen) offered = choices;
    }
    if (JSON.stringify(offered) !== this.choices) {
      this.choices = JSON.stringify(offered);
      this.weights.replaceChildren(...offered.map(([value, title]) => new Option(title, value)));
    }
    Object.assign(this.weights, { value: weights, disabled: !offered.length });
  }

  drawFilters() {
    const { data } = this;
    this.summary.textContent = data.summary;
    this.chips.replaceChildren();
    this.chips.style.visibility = Object.keys(data.strongest).length ? "" : "hidden"; // none is read yet
    for (const [stance, style] of Object.entries(data.stances)) {
      const isOn = data.stance === stance;
      const chip = button(this.chips, "", "", () => this.filter(isOn ? null : stance), "chip");
      stanceMark(chip, style);
      chip.append(`${style.count.toLocaleString("en")} ${style.word}${style.count === 1 ? "" : "s"}`);
      Object.assign(chip, { ariaPressed: isOn, disabled: !style.count && !isOn, title: isOn ? "Show all posts" : "Show only these" });
    }
  }

  // Only rows that changed are made again, so the scroll position and selected text stay.
  drawConversation() {
    const { data, conversation } = this;
    const hadFocus = conversation.matches(":focus-within");
    const earlier = new Map([...conversation.children].map((row) => [row.content, row]));
    const rows = data.rows.map((post) => {
      const state = [post.id === data.post, data.account, data.quoted.includes(post.id), data.facts[post.id]];
      const content = JSON.stringify([post, state]);
      if (earlier.has(content)) return earlier.get(content);
      const holder = document.createDocumentFragment();
      conversationRow(holder, post, this);
      return Object.assign(holder.firstChild, { content });
    });
    const kept = new Set(rows);
    for (const row of [...conversation.children]) if (!kept.has(row)) row.remove();
    rows.forEach((row, at) => row === conversation.children[at] || conversation.insertBefore(row, conversation.children[at]));
    if (hadFocus && !conversation.matches(":focus-within")) conversation.focus({ preventScroll: true });

    const selected = conversation.querySelector(".selected");
    const place = JSON.stringify([data.post, data.search, data.stance, data.summary]);
    if (selected && place !== this.scrolledTo) {
      this.scrolledTo = place;
      const top = selected.offsetTop - conversation.scrollTop;
      const inView = top >= 0 && top + selected.offsetHeight <= conversation.clientHeight;
      if (!inView) conversation.scrollTop = selected.offsetTop - 70;
    }
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".explorer");
  if (!explorers.has(root)) explorers.set(root, new Explorer(root));
  explorers.get(root).update(data, setStateValue);
}
