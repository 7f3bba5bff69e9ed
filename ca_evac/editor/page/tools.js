// What can be drawn. `key` is the scenario's key, and `form` the kind of shape that a tool makes.

export const TOOLS = [
  { name: "Select", letter: "v", icon: "M6 3l13 9-6 1.5L10 20z",
    hint: "Click something to select it. Drag it or its handles to move it; Delete removes it. Drag the plan to pan, scroll to zoom." },
  { name: "Scale", letter: "m", key: "ruler", form: "line", colour: "#0072b2", icon: "M3 8h18v8H3zM7.5 8v3M12 8v4M16.5 8v3",
    hint: "Click two points whose real distance you know. A long distance gives the truest scale." },
  { name: "Exit", letter: "e", key: "exits", form: "line", colour: "#009e73", icon: "M13 8V4H4v16h9v-4M9 12h12m-3-3 3 3-3 3",
    hint: "Draw a line across the way out, from jamb to jamb. Over a wall, it cuts a new door." },
  { name: "Opening", letter: "o", key: "openings", form: "line", colour: "#0072b2", icon: "M2 12h5m0-4v8M22 12h-5m0-4v8M11.900 12h.2",
    hint: "Draw a line along a wall or a shut door, to open it for that length." },
  { name: "Wall", letter: "w", key: "walls", form: "line", colour: "#1f2933", icon: "M3 6h18v12H3zM3 12h18M12 6v6M8 12v6M16 12v6",
    hint: "Draw a wall from end to end." },
  { name: "Pillar", letter: "p", key: "obstacles", form: "circle", colour: "#1f2933", icon: "M12 6a6 6 0 100 12 6 6 0 000-12",
    hint: "Click to place a pillar, or drag from its centre to size it." },
  { name: "Start area", letter: "a", key: "starts", form: "rect", colour: "#2f8fcb", icon: "M3 5h18v14H3zM8 10h.1M16 10h.1M12 14h.1",
    hint: "Draw a rectangle, corner to corner. Once there is a start area, people start only in such areas." },
  { name: "Stairs", letter: "s", key: "flights", form: "rect", colour: "#a8508a", icon: "M3 5h5v5h4v4h4v5h5",
    hint: "Draw a rectangle over a flight, from its top to its foot. The arrow points down the stairs." },
  { name: "Fire", letter: "f", key: "hazards", form: "circle", colour: "#d55e00",
    icon: "M12 3c1 5 6 6 6 12a6 6 0 01-12 0c0-2 1-3.5 2-4.5.5 1.5 1 2 2 2 0-4 0-7 2-9.5z",
    hint: "Click where the fire starts, or drag from its centre to size it. It spreads only if you give it a rate of growth, on the left." },
];
export const [SELECT, SCALE, EXIT] = TOOLS;

export function toolOf(item) {
  return TOOLS.find((tool) => tool.key === item.key) ?? EXIT;
}

export function titleOf(item) {
  const { name } = toolOf(item);
  return item.key === "ruler" ? name : `${name} ${item.shape.name ?? item.index + 1}`;
}

export function icon(tool) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  path.setAttribute("d", tool.icon);
  svg.append(path);
  return svg;
}
