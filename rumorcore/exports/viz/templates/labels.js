// Places labels beside their nodes, in screen pixels, so that none covers another.

const LABEL = { size: 12.5, line: 15, width: 150, lines: 2, padding: 5, unbroken: 25 };
const CARD_GAPS = [9, 22, 40, 62, 88];
const TEXT_GAPS = [1, 16, 32];
const LABEL_DIRECTIONS = 12;

function wrapLabel(context, text) {
  const fits = (line) => context.measureText(line).width <= LABEL.width;
  if (text.length <= LABEL.unbroken) return [text];
  const lines = [""];
  for (const { segment } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)) {
    const last = lines.length - 1;
    const startsWord = /^[\p{L}\p{N}]/u.test(segment) && !/[$€£#@("“]$/u.test(lines[last]);
    if (lines[last] && startsWord && !fits(lines[last] + segment)) lines.push(segment);
    else lines[last] += segment;
  }
  const kept = lines.slice(0, LABEL.lines).map((line) => line.trim());
  if (lines.length > LABEL.lines) kept[LABEL.lines - 1] = kept[LABEL.lines - 1].replace(/[.,;:…]*$/, "…");
  return kept;
}

function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function boxAround(x, y, halfWidth, halfHeight = halfWidth) {
  return { left: x - halfWidth, right: x + halfWidth, top: y - halfHeight, bottom: y + halfHeight };
}

// The cheapest place: near its node, over few other nodes and edges, and facing outwards.
function bestPlace(mark, width, height, scene) {
  const { frame, marks, edgePoints, placed, gaps } = scene;
  const reach = boxAround(mark.x, mark.y, width + 110, height + 110);
  const nearMarks = marks.filter((other) => other !== mark && overlap(other.box, reach));
  const nearPoints = edgePoints.filter((point) => overlap(point, reach));
  const outwards = Math.atan2(mark.y - frame.height / 2, mark.x - frame.width / 2);
  let best = null;
  for (const gap of gaps) {
    for (let turn = 0; turn < LABEL_DIRECTIONS; turn++) {
      const angle = (2 * Math.PI * turn) / LABEL_DIRECTIONS;
      const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
      const anchor = { x: mark.x + dx * (mark.radius + gap), y: mark.y + dy * (mark.radius + gap) };
      const side = (along) => Math.max(-1, Math.min(1, along * 2.1));
      const [x, y] = [anchor.x + (side(dx) * width) / 2, anchor.y + (side(dy) * height) / 2];
      const box = boxAround(x, y, width / 2, height / 2);
      if (box.left < 2 || box.top < 2 || box.right > frame.width - 2 || box.bottom > frame.height - 2) continue;
      const padded = boxAround(x, y, width / 2 + 3, height / 2 + 2);
      if (overlap(padded, { left: frame.width - 96, top: frame.height - 34, right: Infinity, bottom: Infinity })) continue; // the zoom buttons
      if (placed.some((other) => overlap(other.box, padded))) continue;
      let cost = (gap - gaps[0]) / 10 + (1 - Math.cos(angle - outwards)) / 4 + (turn % 3 ? 0.3 : 0);
      for (const other of nearMarks) if (overlap(other.box, box)) cost += other.cover;
      for (const point of nearPoints) if (overlap(point, box)) cost += 0.12;
      if (!best || cost < best.cost) best = { box, anchor, cost, far: gap > gaps[0] };
    }
  }
  return best;
}

// `marks` are the nodes on screen. The first few labels are placed even where they hide something.
function placeLabels(context, frame, marks, edgePoints, most, asCards) {
  const scene = { frame, marks, edgePoints, placed: [], gaps: asCards ? CARD_GAPS : TEXT_GAPS };
  const wanted = marks.filter((mark) => mark.text).sort((a, b) => b.rank - a.rank);
  for (const [at, mark] of wanted.slice(0, 3 * most).entries()) {
    if (scene.placed.length >= most) break;
    const lines = wrapLabel(context, mark.text);
    const width = Math.max(...lines.map((line) => context.measureText(line).width)) + 2 * LABEL.padding;
    const place = bestPlace(mark, width, lines.length * LABEL.line + 5, scene);
    if (place && (place.cost < 7 || at < Math.min(6, most))) scene.placed.push({ ...place, mark, lines });
  }
  return scene.placed;
}

function paintLabels(context, labels, theme, asCards) {
  Object.assign(context, { textAlign: "left", textBaseline: "middle", lineJoin: "round" });
  const tint = ({ colour }) => (colour === theme.background ? theme.text : colour);
  for (const { mark, anchor } of labels.filter((label) => asCards || label.far)) {
    const share = (mark.radius - 2) / Math.hypot(anchor.x - mark.x, anchor.y - mark.y);
    Object.assign(context, { strokeStyle: tint(mark), lineWidth: 1.2 });
    context.setLineDash([2, 2]);
    context.beginPath();
    context.moveTo(mark.x + (anchor.x - mark.x) * share, mark.y + (anchor.y - mark.y) * share);
    context.lineTo(anchor.x, anchor.y);
    context.stroke();
  }
  context.setLineDash([]);
  for (const { box, lines, mark } of labels) {
    if (asCards) {
      Object.assign(context, { fillStyle: theme.background, strokeStyle: tint(mark), lineWidth: 1 });
      context.beginPath();
      context.roundRect(box.left, box.top, box.right - box.left, box.bottom - box.top, 5);
      context.fill();
      context.stroke();
    }
    Object.assign(context, { fillStyle: theme.text, strokeStyle: theme.background, lineWidth: 4 });
    for (const [at, line] of lines.entries()) {
      const place = [box.left + LABEL.padding, box.top + 3 + (at + 0.5) * LABEL.line];
      if (!asCards) context.strokeText(line, ...place);
      context.fillText(line, ...place);
    }
  }
}
