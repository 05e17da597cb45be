// Draws a Picture's data with vis-network. Users' text reaches the page only as textContent, as a
// label on the canvas, or as a tooltip, which vis-network sets with innerText.

const drawings = new WeakMap();

function element(parent, tag, className, text) {
  const made = parent.appendChild(document.createElement(tag));
  made.className = className;
  if (text) made.textContent = text;
  return made;
}

function startDrawing(root) {
  const frame = element(root, "div", "picture-frame");
  const canvas = element(frame, "div", "picture-canvas");
  const nodes = new vis.DataSet();
  const edges = new vis.DataSet();
  const network = new vis.Network(canvas, { nodes, edges }, {
    physics: false,
    layout: { improvedLayout: false },
    interaction: { hover: true, tooltipDelay: 150, dragNodes: false, selectable: false },
    edges: { smooth: false, chosen: false },
    nodes: { chosen: false, scaling: { label: { drawThreshold: 3 } } },
  });
  const footer = element(root, "div", "picture-footer");
  const legend = element(footer, "div", "picture-legend");
  const drawing = { network, nodes, edges, canvas, legend, moved: false, selected: [] };
  drawing.fit = () => network.fit({ maxZoomLevel: 1.3 });

  const controls = element(footer, "div", "picture-controls");
  for (const [text, name, factor] of [["+", "Zoom in", 1.4], ["−", "Zoom out", 1 / 1.4], ["⤢", "Fit"]]) {
    const button = element(controls, "button", "", text);
    button.title = button.ariaLabel = name;
    button.onclick = () => {
      drawing.moved = Boolean(factor);
      if (factor) network.moveTo({ scale: network.getScale() * factor });
      else drawing.fit();
    };
  }
  for (const event of ["zoom", "dragEnd"]) network.on(event, () => { drawing.moved = true; });
  network.on("resize", () => setTimeout(() => drawing.moved || drawing.fit()));
  network.on("click", ({ pointer }) => {
    const id = network.getNodeAt(pointer.DOM);
    if (id !== undefined) drawing.onClick(drawing.targets[id], id);
  });
  network.on("afterDrawing", (context) => ringSelected(drawing, context));
  root.network = network; // lets a script, such as a browser test, find a node on screen
  return drawing;
}

function ringSelected(drawing, context) {
  const scale = drawing.network.getScale();
  context.strokeStyle = getComputedStyle(drawing.canvas).color;
  context.lineWidth = 2 / scale;
  context.setLineDash([]);
  for (const node of drawing.nodes.get(drawing.selected)) {
    context.beginPath();
    context.arc(node.x, node.y, node.size * 1.3 + 4 / scale, 0, 2 * Math.PI);
    context.stroke();
  }
}

function drawLegend(legend, data) {
  legend.replaceChildren();
  if (data.scale) {
    const [faint, strong, words] = data.scale;
    const entry = element(legend, "span", "");
    element(entry, "i", "picture-ramp").style.background = `linear-gradient(90deg, ${faint}, ${strong})`;
    entry.append(words);
  }
  for (const [mark, words] of data.legend) element(legend, "span", "", `${mark} ${words}`);
}

// Called again with the same root, it updates the drawing in place, so that the zoom is kept.
function drawPicture(root, data, onClick) {
  if (!drawings.has(root)) drawings.set(root, startDrawing(root));
  const drawing = drawings.get(root);
  const colour = getComputedStyle(root).color;
  const content = JSON.stringify([data.nodes, data.edges, colour]);
  Object.assign(drawing, { onClick, targets: data.targets, selected: data.selected });
  Object.assign(root, { targets: data.targets, selected: data.selected });
  drawing.canvas.role = "img";
  drawing.canvas.ariaLabel = `${data.title} with ${data.nodes.length} nodes`;
  if (content !== drawing.content) {
    drawing.content = content;
    drawing.edges.clear();
    drawing.nodes.clear();
    drawing.nodes.add(data.nodes.map((node) => ({ ...node, font: { size: 15, ...node.font, color: colour } })));
    drawing.edges.add(data.edges.map((edge) => ({ ...edge })));
    drawLegend(drawing.legend, data);
    if (!drawing.moved && !(data.hold && drawing.fitted)) drawing.fit();
    drawing.fitted = true;
  }
  drawing.network.redraw();
}
