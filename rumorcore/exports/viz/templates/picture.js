// Draws a Picture's data with vis-network. Users' text reaches the page only as textContent, as a
// label on the canvas, or as a tooltip, which vis-network sets with innerText.

const FULL_FRAME = 860 * 580;
const MOST_STRETCH = 1.6;
const drawings = new WeakMap();

function element(parent, tag, className, text) {
  const made = parent.appendChild(document.createElement(tag));
  if (className) made.className = className;
  if (text) made.textContent = text;
  return made;
}

function button(parent, text, name, onClick, className) {
  const made = element(parent, "button", className, text);
  made.type = "button";
  if (name) made.title = made.ariaLabel = name;
  made.onclick = onClick;
  return made;
}

class Drawing {
  constructor(root) {
    this.root = root;
    const frame = element(root, "div", "picture-frame");
    this.canvas = element(frame, "div", "picture-canvas");
    this.canvas.role = "img";
    this.legend = element(root, "div", "picture-legend");
    this.nodes = new vis.DataSet();
    this.edges = new vis.DataSet();
    this.network = new vis.Network(this.canvas, { nodes: this.nodes, edges: this.edges }, {
      physics: false,
      layout: { improvedLayout: false },
      interaction: { tooltipDelay: 120, dragNodes: false, selectable: false, zoomSpeed: 0.6 },
      edges: { smooth: false, chosen: false },
      nodes: { chosen: false, borderWidth: 1 },
    });
    root.network = this.network; // lets a script, such as a browser test, find a node on screen

    const controls = element(frame, "div", "picture-controls");
    const zoom = (factor) => () => this.network.moveTo({ scale: this.network.getScale() * factor });
    button(controls, "+", "Zoom in", zoom(1.4));
    button(controls, "−", "Zoom out", zoom(1 / 1.4));
    button(controls, "↺", "Show it all", () => this.fit());

    // The wheel scrolls the page past the picture, unless the visitor has clicked into it.
    frame.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !this.entered) event.stopPropagation();
    }, { capture: true });
    frame.addEventListener("pointerdown", () => { this.entered = true; }, { capture: true });
    frame.addEventListener("pointerleave", () => { this.entered = false; });
    frame.addEventListener("pointermove", (event) => {
      const over = this.nodeAt({ x: event.offsetX, y: event.offsetY }) !== undefined;
      this.canvas.style.cursor = over ? "pointer" : "grab";
    });
    this.network.on("click", ({ pointer }) => {
      const id = this.nodeAt(pointer.DOM);
      if (id !== undefined) this.onClick(this.data.targets[id], id);
    });
    this.network.on("beforeDrawing", (context) => this.paintUnder(context));
    this.network.on("afterDrawing", (context) => this.paintOver(context));
    this.canvas.ontransitionend = () => this.refresh(); // the theme has changed
    new ResizeObserver(() => this.refresh()).observe(this.canvas);
  }

  update(data, onClick) {
    Object.assign(this, { data, onClick });
    Object.assign(this.root, { targets: data.targets, selected: data.selected });
    this.canvas.ariaLabel = `${data.title} with ${data.nodes.length} nodes`;
    drawLegend(this.legend, data);
    this.refresh();
  }

  refresh() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height) return;
    const style = getComputedStyle(this.canvas);
    this.theme = { text: style.color, background: style.backgroundColor, font: style.fontFamily };
    const resized = width !== this.frame?.width || height !== this.frame?.height;
    const content = JSON.stringify([this.data.nodes, this.data.edges, this.theme]);
    if (resized || content !== this.content) {
      Object.assign(this, { content, frame: { width, height } });
      this.fill();
    }
    if (resized) this.fit();
    this.network.redraw();
  }

  // Positions are stretched to the frame, so at the first zoom a unit is a pixel on any screen.
  fill() {
    const { data, theme } = this;
    const { width, height } = this.frame;
    this.room = Math.sqrt((width * height) / FULL_FRAME);
    const [xs, ys] = ["x", "y"].map((axis) => [...data.extent, ...data.nodes].map((node) => node[axis]));
    const span = (values) => Math.max(Math.max(...values) - Math.min(...values), 1);
    const middle = (values) => (Math.max(...values) + Math.min(...values)) / 2;
    const margin = data.nodes.length > 150 ? [0.07, 0.04] : [0.13, 0.08];
    const across = Math.min((width * (1 - 2 * margin[0])) / span(xs), 2 * this.room);
    const down = Math.min((height * (1 - 2 * margin[1])) / span(ys), 2 * this.room);
    const stretch = [Math.min(across, down * MOST_STRETCH), Math.min(down, across * MOST_STRETCH)];
    const [centreX, centreY] = [middle(xs), middle(ys)];
    const sizing = Math.min(Math.max(this.room, 0.6), 1.3);
    const paint = (colour) => typeof colour !== "string" ? { ...colour, background: colour.background ?? theme.background }
      : { background: colour === "currentColor" ? theme.text : colour, border: theme.background };
    this.placed = data.nodes.map((node) => ({
      ...node,
      x: (node.x - centreX) * stretch[0],
      y: (node.y - centreY) * stretch[1],
      size: node.size * sizing,
      color: paint(node.color),
      label: undefined,
    }));
    const thicker = data.edges.length > 150 ? 0.1 : 0.5; // antialiasing pales a thin line
    this.edges.clear();
    this.nodes.clear();
    this.nodes.add(this.placed.map((node) => ({ ...node })));
    this.edges.add(data.edges.map((edge, id) => ({ ...edge, id, width: edge.width + thicker })));
  }

  fit() {
    this.network.setSize("100%", "100%");
    this.network.moveTo({ position: { x: 0, y: 0 }, scale: 1 });
  }

  // The node under a point or just beside it, or whose label is there.
  nodeAt(point) {
    const gap = (mark) => Math.hypot(mark.x - point.x, mark.y - point.y) - mark.radius;
    const nearest = this.marks?.reduce((a, b) => (gap(b) < gap(a) ? b : a), this.marks[0]);
    if (nearest && gap(nearest) < 0) return nearest.id;
    const label = this.root.labels?.find(({ box }) => overlap(box, boxAround(point.x, point.y, 0)));
    return label ? label.mark.id : nearest && gap(nearest) < 8 ? nearest.id : undefined;
  }

  // In a tree, the path from the root to each selected node. Otherwise, that node's own edges.
  litEdges() {
    const { edges, selected, isTree } = this.data;
    const ids = [...edges.keys()];
    if (!isTree) {
      const touches = (id) => selected.some((node) => node && [edges[id].from, edges[id].to].includes(node));
      return ids.filter(touches);
    }
    const into = new Map(ids.map((id) => [edges[id].to, id]));
    const lit = new Set();
    for (let node of selected) {
      for (; into.has(node); node = edges[into.get(node)].from) lit.add(into.get(node));
    }
    return [...lit];
  }

  paintUnder(context) {
    if (!this.placed) return;
    context.save();
    for (const { x, y, size, halo, opacity } of this.placed.filter((node) => node.halo)) {
      const radius = size + (5 + size * 1.7) * halo;
      const glow = context.createRadialGradient(x, y, size / 2, x, y, radius);
      glow.addColorStop(0, this.data.haloColour);
      glow.addColorStop(1, `${this.data.haloColour}50`);
      context.globalAlpha = (0.1 + 0.65 * halo) * (opacity ?? 1);
      context.fillStyle = glow;
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    }
    context.globalAlpha = 0.9;
    context.strokeStyle = this.theme.text;
    context.setLineDash([]);
    for (const id of this.litEdges()) {
      const edge = this.data.edges[id];
      const [from, to] = [this.placed[edge.from], this.placed[edge.to]];
      const via = (edge.smooth && this.network.body.edges[id]?.edgeType.getViaNode()) || from;
      context.lineWidth = edge.width + 2.2;
      context.beginPath();
      context.moveTo(from.x, from.y);
      context.quadraticCurveTo(via.x, via.y, to.x, to.y);
      context.stroke();
    }
    context.restore();
  }

  paintOver(context) {
    if (!this.placed) return;
    const { network, frame, data } = this;
    const scale = network.getScale();
    const onScreen = this.placed.map((node) => {
      const { x, y } = network.canvasToDOM(node);
      const radius = node.size * scale * (node.shape === "dot" ? 1 : 1.25) + 1;
      const selected = data.selected.includes(node.id);
      const notable = selected || node.shape !== "dot" || node.halo > 0.6;
      const rank = selected ? Infinity : node.rank;
      const box = boxAround(x, y, radius);
      const cover = notable ? 9 : data.nodes.length > 150 ? 1.2 : 7;
      const colour = node.halo > 0.6 && node.shape === "dot" ? data.haloColour : node.color.background;
      const ring = selected ? 4 : 0;
      return { id: node.id, x, y, box, rank, cover, selected, colour, text: node.caption, radius: radius + ring };
    });
    const visible = { left: 0, top: 0, right: frame.width, bottom: frame.height };
    this.marks = onScreen.filter((mark) => overlap(mark.box, visible));

    context.save();
    const ratio = context.canvas.width / frame.width;
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.setLineDash([]);
    context.strokeStyle = this.theme.text;
    context.lineWidth = 2;
    for (const { x, y, radius } of this.marks.filter((mark) => mark.selected)) {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.stroke();
    }
    context.font = `${LABEL.size}px ${this.theme.font}`;
    const most = Math.min(Math.ceil(data.mostLabels * this.room ** 2 * Math.max(scale, 1)), 80);
    this.root.labels = placeLabels(context, frame, this.marks, pointsAlong(data.edges, onScreen), most, data.isTree);
    paintLabels(context, this.root.labels, this.theme, data.isTree);
    context.restore();
  }
}

function pointsAlong(edges, marks) {
  return edges.flatMap((edge) => {
    const [from, to] = [marks[edge.from], marks[edge.to]];
    const count = Math.min(Math.floor(Math.hypot(to.x - from.x, to.y - from.y) / 10), 40);
    return Array.from({ length: count }, (_, at) => {
      const share = (at + 0.5) / count;
      return boxAround(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, 1);
    });
  });
}

function drawLegend(legend, data) {
  legend.replaceChildren();
  for (const [mark, words, colour] of data.legend) {
    const entry = element(legend, "span");
    element(entry, "b", "", mark).style.color = colour ?? "";
    entry.append(` ${words}`);
  }
  if (data.scale) {
    const entry = element(legend, "span");
    for (const size of [6, 10, 15]) {
      const style = `width: ${size}px; height: ${size}px; opacity: ${size / 20}; background: ${data.haloColour}`;
      element(entry, "i", "picture-halo").style.cssText = style;
    }
    entry.append(` ${data.scale}`);
  }
}

// Called again with the same root, it updates the drawing in place, so that the zoom is kept.
function drawPicture(root, data, onClick) {
  if (!drawings.has(root)) drawings.set(root, new Drawing(root));
  drawings.get(root).update(data, onClick);
}
