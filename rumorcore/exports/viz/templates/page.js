{
  const data = JSON.parse(document.getElementById("tree-data").textContent);
  const [root, selected] = ["tree", "selected"].map((id) => document.getElementById(id));
  const select = ([kind, post], id) => {
    const row = [...document.querySelectorAll("[data-post]")].find((at) => at.dataset.post === post);
    const shown = kind === "post" && row?.querySelector(".rc-post").cloneNode(true);
    selected.replaceChildren(shown || data.nodes[id].title);
    drawPicture(root, { ...data, selected: [id] }, select);
  };
  drawPicture(root, data, select);
}
