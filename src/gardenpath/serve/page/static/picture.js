// A tree as the server drew it: with marks on its nodes, and the buttons that save it.

import { button, element, percent, save, shape } from "./dom.js";

const PNG_SCALE = 3;
const LONGEST_CANVAS = 16_000; // pixels; browsers draw nothing on a larger one

const parsed = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
export const widthOf = (tree) => Number(parsed(tree.svg).getAttribute("width"));

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "bold 14px Helvetica, Arial, sans-serif";

/** Puts a pill of this class behind a label or a word, and gives the pill. */
export function mark(text, kind) {
  const width = ruler.measureText(text.textContent).width + 10;
  const [x, y] = [text.getAttribute("x") - width / 2, text.getAttribute("y") - 14];
  const pill = shape("rect", { class: kind, x, y, width, height: 19, rx: 9 });
  text.before(pill);
  text.classList.add(kind);
  return pill;
}

/** `markOf(node, number)` gives the class of a node's mark, if it has one. */
export function pictureOf(tree, markOf) {
  const svg = parsed(tree.svg);
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", tree.brackets);
  for (const text of svg.querySelectorAll("[data-node]")) {
    const number = Number(text.dataset.node);
    const node = tree.nodes[number];
    text.classList.add(node.is_tag ? "tag" : "phrase");
    const kind = markOf(node, number);
    const pill = kind && mark(text, kind);
    if (kind === "doubtful") {
      const x = Number(pill.getAttribute("x")) + Number(pill.getAttribute("width")) + 3;
      const y = text.getAttribute("y") - 1;
      text.after(shape("text", { class: "share", x, y, "text-anchor": "start" }, percent(node.share)));
    }
  }
  return element("div", { class: "picture", style: `--width:${svg.getAttribute("width")}px` }, svg);
}

async function asPng(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode();
  const scale = Math.min(PNG_SCALE, LONGEST_CANVAS / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

export function saveButtons(tree, name) {
  const saver = (label, ending, content) =>
    button(label, async () => save(await content(), `${name}.${ending}`), {
      "aria-label": `Save this tree as ${label}`,
    });
  return element(
    "div",
    { class: "row tight end" },
    saver("SVG", "svg", () => tree.svg),
    saver("PNG", "png", () => asPng(tree.svg)),
    saver("LaTeX", "tex", () => `${tree.latex}\n`),
  );
}
