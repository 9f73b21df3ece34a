export interface ChartPoint {
  logN: number;
  gpuMs?: number;
  cpuMs: number;
}

const [WIDTH, HEIGHT] = [360, 230];
const [LEFT, RIGHT, TOP, BOTTOM] = [56, WIDTH - 40, 12, HEIGHT - 36];

function svg(tag: string, attributes: object, ...children: (Node | string)[]): SVGElement {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** Time against size, both on logarithmic axes. */
export function chart(points: ChartPoint[]): SVGElement {
  const decades = points.flatMap((p) => [p.cpuMs, p.gpuMs ?? p.cpuMs]).map(decadeOf);
  const low = Math.floor(Math.min(...decades));
  const high = Math.max(Math.ceil(Math.max(...decades)), low + 1);
  const [first, last] = [points[0]?.logN ?? 0, points.at(-1)?.logN ?? 0];
  const x = (logN: number): number =>
    LEFT + ((RIGHT - LEFT) * (logN - first)) / (last - first || 1);
  const y = (decade: number): number => BOTTOM - ((BOTTOM - TOP) * (decade - low)) / (high - low);
  const label = (text: string, at: [number, number], anchor: string): SVGElement =>
    svg("text", { x: at[0], y: at[1] + 4, "text-anchor": anchor }, text);

  const root = svg("svg", {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": "Time against size; the table below has the figures",
  });
  for (let decade = low; decade <= high; decade++) {
    const time = decade >= 3 ? `${10 ** (decade - 3)} s` : `${Number(`1e${decade}`)} ms`;
    root.append(svg("line", { x1: LEFT, x2: RIGHT, y1: y(decade), y2: y(decade) }));
    root.append(label(time, [LEFT - 8, y(decade)], "end"));
  }
  for (const { logN } of points) root.append(label(String(logN), [x(logN), BOTTOM + 12], "middle"));
  root.append(label("log₂ of the terms", [(LEFT + RIGHT) / 2, HEIGHT - 8], "middle"));

  const cpuEnd = y(decadeOf(points.at(-1)?.cpuMs ?? 1));
  for (const device of ["cpu", "gpu"] as const) {
    const spots = points.flatMap(({ logN, [`${device}Ms` as const]: ms }) =>
      ms === undefined ? [] : [{ cx: x(logN), cy: y(decadeOf(ms)) }],
    );
    const end = spots.at(-1);
    if (!end) continue;
    // The names stay a line apart where the curves end together.
    const gap = device === "gpu" ? end.cy - cpuEnd : Infinity;
    const nameY = Math.abs(gap) < 12 ? cpuEnd + (gap < 0 ? -12 : 12) : end.cy;
    const line = svg("polyline", { points: spots.map(({ cx, cy }) => `${cx},${cy}`).join(" ") });
    const dots = spots.map((spot) => svg("circle", { ...spot, r: 3 }));
    const name = label(device.toUpperCase(), [end.cx + 8, nameY], "start");
    root.append(svg("g", { class: device }, line, ...dots, name));
  }
  return root;
}

/** A browser's coarse clock can give 0. */
const decadeOf = (ms: number): number => Math.log10(Math.max(ms, 0.1));
