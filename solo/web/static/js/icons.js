import { button, h, svg } from "./dom.js";

const PATHS = {
  menu: "M4 6h16M4 12h16M4 18h16",
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  hint: "M9 18h6M10 21h4M12 3a6 6 0 0 0-4 10.5c.7.7 1 1.5 1 1.5h6s.3-.8 1-1.5A6 6 0 0 0 12 3",
  correct: "m4 20 1-5L16 4l4 4L9 19zM13 7l4 4",
  log: "M6 3h12v18H6zM9 8h6M9 12h6M9 16h4",
  rules: "M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  roster: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
  turn: "M20 4v5h-5M20 9a8.5 8.5 0 1 0 0 6",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  close: "M6 6l12 12M18 6 6 18",
  aim: "M12 2v6M12 16v6M2 12h6M16 12h6M12 5a7 7 0 1 0 .01 0",
  north: "M12 20V4M6 10l6-6 6 6",
  back: "M15 5l-7 7 7 7",
  redo: "m15 14 5-5-5-5M20 9H10a6 6 0 0 0 0 12h3",
  files: "M3 6h6l2 2h10v11H3z",
  save: "M5 4h11l3 3v13H5zM8 4v5h7V4M8 20v-6h8v6",
  play: "M7 4v16l13-8z",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  done: "m4 13 5 5L20 7",
  terrain: "M12 21v-4M12 3 6 11h3l-4 6h14l-4-6h3z",
  units: "M3 6h18v12H3zM3 6l18 12M21 6 3 18",
  flag: "M6 21V3M6 4h13l-3 4 3 4H6",
  sides: "M3 4h18M3 20h18M9 7v8m-3-3 3 3 3-3M16 17V9m-3 3 3-3 3 3",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 .01 0M9 15a2 2 0 1 0 .01 0",
  calendar: "M4 6h16v14H4zM4 11h16M8 3v5M16 3v5",
  photo: "M3 7h4l2-3h6l2 3h4v13H3zM12 9a4 4 0 1 0 .01 0",
  place: "M12 21s-7-7-7-12a7 7 0 0 1 14 0c0 5-7 12-7 12M12 7a2 2 0 1 0 .01 0",
  road: "M9 3 4 21M15 3l5 18M12 4v3M12 11v3M12 18v3",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));

export const iconButton = (name, label, onclick, attributes = {}) =>
  button([icon(name), h("span", label)], onclick, "tool", { "aria-label": label, title: label, ...attributes });
