// One post, in the conversation or as a quotation. Users' text is only ever set as textContent.

const NO_AUTHOR = "no author";
const DEEPEST_INDENT = 5;
const ATTACHED_WORDS = { quote: "Quotes", link: "Links to", media: "Image or video" };

const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

function link(parent, address, text) {
  const made = element(parent, "a", "", text ?? address.replace(/^https?:\/\/(www\.)?/i, ""));
  return Object.assign(made, { href: address, target: "_blank", rel: "noopener noreferrer" });
}

function stanceMark(parent, style) {
  element(parent, "b", "mark", style.mark).style.color = style.colour;
}

function postText(parent, text) {
  element(parent, "div", "text", text).dir = "auto";
}

// What a post quotes should not crowd out its own words.
const inBrief = (text) => text.replace(/^([>│].{36}).+$(\n[>│].*)*/gmu, "$1…").replace(/\n\s+/g, "\n");

function citedLinks(parent, post) {
  for (const address of post.links ?? []) link(element(parent, "div", "cited"), address);
}

function quoteButton(parent, post, { data, act }, short) {
  const quoted = data.quoted.includes(post.id);
  const words = quoted ? "✓ Quoted" : short ? "Quote" : "Quote in report";
  const toggle = (event) => event.detail < 2 && act("quote", post.id, !quoted);
  const made = button(parent, words, "", toggle, "quote");
  made.ariaPressed = quoted;
  made.title = quoted ? "Take it out of the report" : "Quote it in the report";
}

// Clicks on the post select it, but not those on its own buttons and links.
function selectsOnClick(made, post, page) {
  made.dataset.post = post.id;
  made.onclick = (event) => {
    const isNew = page.data.post !== post.id || page.data.account;
    if (isNew && !event.target.closest("a, button")) page.act("choose", "post", post.id);
  };
}

function quotation(parent, post, page) {
  const card = element(parent, "div", "quotation");
  selectsOnClick(card, post, page);
  card.classList.toggle("selected", page.data.post === post.id);
  card.style.borderLeftColor = page.data.stances[post.stance].colour;
  postText(card, post.text.replace(/^(@\S+\s+)+|^[>│].*$/gm, "").trim() || post.text);
  const footer = element(card, "div", "byline");
  element(footer, "span", "author", post.author ?? NO_AUTHOR).dir = "auto";
  if (post.stance !== post.read) element(footer, "span", "yours", "your correction");
  if (post.links) link(footer, post.links[0]);
  quoteButton(footer, post, page, true);
  if (page.data.post === post.id) stanceChoice(card, post, page);
}

function conversationRow(parent, post, page) {
  const { data, act } = page;
  const row = element(parent, "div", "row");
  row.style.setProperty("--indent", Math.min(post.depth ?? 0, DEEPEST_INDENT));
  if (post.fold) {
    button(row, `Show ${post.text}`, "", () => act("choose", "fold", post.fold), "plain");
    return;
  }
  const isSelected = post.id === data.post;
  selectsOnClick(row, post, page);
  row.classList.toggle("selected", isSelected);
  row.classList.toggle("source", !post.parent);
  row.classList.toggle("by-account", Boolean(data.account) && post.user === data.account);

  const byline = element(row, "div", "byline");
  const style = data.stances[post.stance] ?? { mark: post.parent ? (post.missing ? "□" : "") : "★", word: post.parent ? "" : "source" };
  stanceMark(byline, style);
  if (post.author) element(byline, "strong", "author", post.author).dir = "auto";
  else if (post.user === undefined && !post.missing) element(byline, "span", "stance", NO_AUTHOR);
  if (post.stance !== "comment" || post.stance !== post.read) element(byline, "span", "stance", style.word);
  if (post.stance !== post.read) element(byline, "span", "yours", "your correction");
  if (data.quoted.includes(post.id)) element(byline, "span", "yours", "quoted");
  if (post.answers && !(post.depth <= DEEPEST_INDENT)) element(byline, "span", "author", `↳ ${post.answers}`);
  if (post.strength !== undefined) {
    const bar = element(byline, "span", "weight");
    bar.title = `${data.weightTitle}: ${post.weight}`;
    element(bar, "i").style.width = `${100 * post.strength}%`;
  }
  if (post.missing) element(row, "div", "absent", "This post is not in the file.");
  else postText(row, isSelected ? post.text : inBrief(post.text));
  if (post.note) {
    const note = element(row, "div", "community-note");
    element(note, "strong", "", "Community Note");
    postText(note, post.note);
  }
  if (isSelected) details(row, post, page);
  else citedLinks(row, post);
}

function details(row, post, page) {
  const { data, act } = page;
  for (const [kind, text, address] of post.attached ?? []) {
    const isCited = post.links?.includes(address);
    if (isCited && !text) continue;
    const attached = element(row, "div", "attached", `${ATTACHED_WORDS[kind]}: ${text} `);
    if (address && !isCited) link(attached, address);
  }
  citedLinks(row, post);
  const about = element(row, "div", "about", [post.time, data.facts[post.id]].filter(Boolean).join(" · "));
  if (post.url) link(about, post.url, " Open the post");
  if (post.read) {
    stanceChoice(row, post, page);
    modelsReading(row, post, page);
  }

  const actions = element(row, "div", "actions");
  if (!post.missing) quoteButton(actions, post, page);
  if (post.parent) button(actions, "Go to parent", "", () => act("choose", "post", post.parent));
  if (post.user && !data.account) button(actions, "Select its account", "", () => act("choose", "account", post.user));
  if (post.parent && !post.missing) button(actions, "Take as the source", "", () => act("branch", post.id));
}

function stanceChoice(row, post, { data, act }) {
  const choices = element(row, "div", "actions");
  Object.assign(choices, { role: "group", ariaLabel: "Its stance, which you can correct" });
  for (const [stance, style] of Object.entries(data.stances)) {
    const choice = button(choices, "", "", () => act("correct", post.id, stance === post.read ? null : stance));
    stanceMark(choice, style);
    choice.append(choice.ariaLabel = capitalised(style.word));
    choice.ariaPressed = stance === post.stance;
  }
}

function modelsReading(row, post, { data, act }) {
  const sure = post.sure === undefined ? "" : ` (${Math.round(100 * post.sure)}%)`;
  const reading = element(row, "div", "about", `The model reads a ${data.stances[post.read].word}${sure}. `);
  if (post.stance === post.read) reading.append("If that is wrong, correct it above.");
  else button(reading, "Back to the model's reading", "", () => act("correct", post.id, null), "plain");
}
