/** The reader isolates solids and chooses an equation. What it holds is read in a table made by Python. */

/** @import { Entry, IsolationSpec } from "./types.js" */
import { html, setText, svg } from "../../widgets/js/dom.js";

const [TRD, TMD, TEC] = [0, 1, 2];
const MARGIN = 7;

/**
 * @param {HTMLElement} root
 * @param {IsolationSpec} spec
 * @returns {Entry}
 */
export function isolationEntry(root, spec) {
  const form = /** @type {HTMLFormElement} */ (root.querySelector(".pl-form"));
  const board = /** @type {HTMLElement} */ (form.querySelector(".pl-board"));
  const panel = /** @type {HTMLElement} */ (form.querySelector(".pl-remaining"));
  const [, points, axes] = form.querySelectorAll("fieldset");
  const said = html("p", { class: "pl-border", "aria-live": "polite" });
  /** @type {Set<string>} */
  const isolated = new Set();
  const draw = pickedOn(board, spec.graph, isolated);
  board.after(said);

  /** @param {string} name */
  function chosen(name) {
    const input = /** @type {HTMLInputElement | null} */ (form.querySelector(`[name=${name}]:checked`));
    return input ? Number(input.value) : NaN;
  }

  /** The set's row in the table, and the equation's outcome. Either is undefined until it is chosen. */
  function choice() {
    const mask = spec.graph.solids.reduce((sum, { name }, i) => sum + (isolated.has(name) ? 2 ** i : 0), 0);
    const [theorem, point, axis] = ["theorem", "point", "axis"].map(chosen);
    const column = { [TEC]: 0, [TRD]: 1 + axis, [TMD]: 1 + spec.axes * (1 + point) + axis }[theorem] ?? NaN;
    return { theorem, cut: spec.cut[mask - 1], outcome: spec.outcomes[spec.table[mask - 1]?.[column]] };
  }

  function refresh() {
    const { theorem, cut, outcome } = choice();
    const crossing = draw();
    setText(said, cut ? `Actions extérieures (BAME)\u00a0: ${crossing.join(", ")}.` : "");
    points.disabled = theorem === TRD || theorem === TEC;
    axes.disabled = theorem === TEC;
    panel.hidden = !cut;
    if (cut) listUnknowns(panel, cut, outcome?.left);
  }

  form.addEventListener("input", refresh);
  refresh();
  return {
    judge() {
      const { theorem, cut, outcome } = choice();
      if (!cut) return { outcome: "unclear", message: "Isolez au moins un solide, sur le graphe." };
      if (!outcome) {
        const missing = { [TRD]: "un axe", [TMD]: "un point et un axe" }[theorem] ?? "un théorème";
        return { outcome: "unclear", message: `Choisissez ${missing}.` };
      }
      if (outcome.mistake !== null) return { outcome: "wrong", message: "", mistake: outcome.mistake };
      return { outcome: "right", message: "Cette équation suffit." };
    },
    restart() {
      isolated.clear();
      form.reset();
      refresh();
    },
  };
}

/**
 * Makes the solids of the graph toggle in `isolated`. The result redraws it, and names the actions that enter.
 * @param {HTMLElement} board
 * @param {IsolationSpec["graph"]} graph
 * @param {Set<string>} isolated
 */
function pickedOn(board, { solids, lines, radius }, isolated) {
  const drawing = /** @type {SVGSVGElement} */ (board.querySelector("svg"));
  const under = svg("g", {});
  drawing.setAttribute("role", "group");
  drawing.prepend(under);
  const controls = solids.map(({ name, at: [cx, cy] }) => {
    const target = svg("circle", { class: "pl-target", cx, cy, r: radius + MARGIN + 4 });
    const control = svg("g", { role: "checkbox", tabindex: 0, "aria-label": `Isoler ${name}` }, target);
    const toggle = () => {
      if (!isolated.delete(name)) isolated.add(name);
      board.dispatchEvent(new Event("input", { bubbles: true }));
    };
    control.addEventListener("click", toggle);
    control.addEventListener("keydown", (event) => {
      if (event.key !== " " && event.key !== "Enter") return;
      event.preventDefault();
      toggle();
    });
    drawing.append(control);
    return control;
  });

  return () => {
    controls.forEach((each, i) => each.setAttribute("aria-checked", String(isolated.has(solids[i].name))));
    const [crossing, inner] = [1, 2].map((count) =>
      lines.filter(({ ends }) => ends.filter((end) => isolated.has(end)).length === count),
    );
    /** @type {(name: string, points: number[][], width: number) => Element} */
    const stroke = (name, points, width) =>
      svg("polyline", { class: name, points: points.join(" "), "stroke-width": width });
    // The same shapes twice, the second time thinner, leave the outline of their union.
    const blob = (/** @type {string} */ name, /** @type {number} */ extra) => [
      ...solids
        .filter((solid) => isolated.has(solid.name))
        .map(({ at }) => stroke(name, [at, at], 2 * (radius + MARGIN) + extra)),
      ...inner.map(({ points }) => stroke(name, points, 9 + extra)),
    ];
    const lit = crossing.map(({ points }) => stroke("pl-crossing", points, 8));
    under.replaceChildren(...lit, ...blob("pl-outline", 3), ...blob("pl-inside", 0));
    return crossing.map(({ name, ends: [a, b] }) => (a ? `${name} ${a}–${b}` : `${name} sur ${b}`));
  };
}

/**
 * @param {HTMLElement} panel
 * @param {number[]} cut The ranks of the unknowns that cross the border.
 * @param {number[]} [left] Those that the equation holds, once there is one.
 */
function listUnknowns(panel, cut, left) {
  const [title, ...rows] = /** @type {HTMLElement[]} */ ([...panel.children]);
  setText(title, left ? "Inconnues de l’équation" : "Inconnues à la frontière");
  for (const row of rows) {
    const symbols = /** @type {HTMLElement[]} */ ([...row.querySelectorAll("[data-unknown]")]);
    const isIn = (/** @type {number[]} */ ranks, /** @type {HTMLElement} */ symbol) =>
      ranks.includes(Number(symbol.dataset.unknown));
    for (const symbol of symbols) symbol.hidden = !isIn(left ?? cut, symbol);
    const isClear = symbols.every((symbol) => symbol.hidden);
    /** @type {HTMLElement} */ (row.lastElementChild).hidden = !isClear;
    row.hidden = isClear && !symbols.some((symbol) => isIn(cut, symbol));
  }
}
