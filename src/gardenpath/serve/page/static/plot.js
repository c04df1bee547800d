// One measure against another, with a dot for each document.

import { element, shape } from "./dom.js";

const HEIGHT = 280;
const MARGIN = { left: 52, right: 16, top: 12, bottom: 26 };
const COLOURS = ["--blue", "--orange", "--green", "--pink", "--soft"].map((name) => `var(${name})`);

/** Round ticks that cover the values, and a function from a value to its pixel. */
function axisOf(values, from, to, wanted) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const rough = (high - low || Math.abs(high) || 1) / wanted;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(low / step);
  const steps = Math.max(1, Math.ceil(high / step) - first);
  const ticks = Array.from({ length: steps + 1 }, (_, at) => Number(((first + at) * step).toPrecision(12)));
  return { ticks, place: (value) => from + ((value / step - first) / steps) * (to - from) };
}

/** Each point has `x`, `y`, `title`, `group` and `onclick`. A few groups get a colour each. */
export function scatterPlot(points, width, label) {
  if (!points.length) return [element("p", { class: "soft" }, "No document has both of these measures.")];
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const across = axisOf(points.map(({ x }) => x), MARGIN.left, right, Math.max(3, width / 140));
  const up = axisOf(points.map(({ y }) => y), bottom, MARGIN.top, 5);
  const groups = [...new Set(points.map(({ group }) => group))];
  const isColoured = groups.length > 1 && groups.length <= COLOURS.length;
  const colourOf = (group) => COLOURS[isColoured ? groups.indexOf(group) : 0];

  const svg = shape("svg", { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": label });
  for (const tick of up.ticks) {
    const y = up.place(tick);
    svg.append(shape("line", { x1: MARGIN.left, x2: right, y1: y, y2: y }));
    svg.append(shape("text", { x: MARGIN.left - 10, y: y + 4, "text-anchor": "end" }, tick));
  }
  for (const tick of across.ticks) {
    svg.append(shape("text", { x: across.place(tick), y: HEIGHT - 6, "text-anchor": "middle" }, tick));
  }
  const r = points.length > 200 ? 3.5 : 6;
  for (const { x, y, title, group, onclick } of points) {
    const dot = { cx: across.place(x), cy: up.place(y), r, style: `fill:${colourOf(group)}`, onclick };
    svg.append(shape("circle", dot, shape("title", {}, title)));
  }
  const entry = (group) =>
    element("span", {}, element("i", { style: `--pale:${colourOf(group)}` }), group || "no folder");
  return isColoured ? [svg, element("p", { class: "key" }, groups.map(entry))] : [svg];
}
