/**
 * Places nodes on a grid, y up, with short straight bonds that cross nothing.
 * The search is that of views/graphs/_layout.py, plus what an editor needs: nodes that stay where they were.
 */

import { isSource, isTwoPort } from "./kinds.js";
import { otherEnd } from "./outline.js";

/** @import { Bond, GraphNode } from "./outline.js" */
/** @typedef {number[]} Place */
/** @typedef {Map<GraphNode, Place>} Places */

/** What a phone shows at a legible size. */
const COLUMNS = 5;
/** Pairs of nodes compared in one search: about a tenth of a second. */
const WORK = 500_000;
const COST = { overlap: 30, crossing: 10, column: 1.5, row: 0.25, move: 1, bend: 0.7 };
const STEPS = [0, 1, -1, 2, -2].flatMap((x) => [0, 1, -1, 2, -2].map((y) => [x, y])).slice(1);

/** @type {(a: Place, b: Place) => number} */
export const cellsApart = (a, b) => Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]));
/** @type {(a: Place, b: Place, c: Place) => number} */
const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
/** @type {(a: Place, b: Place, c: Place, d: Place) => boolean} */
const cross = (a, b, c, d) => turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;

/** @type {(a: Place, b: Place, point: Place) => boolean} */
function grazes(a, b, point) {
  const [x, y] = [b[0] - a[0], b[1] - a[1]];
  const [along, squared] = [(point[0] - a[0]) * x + (point[1] - a[1]) * y, x * x + y * y];
  return along > 0 && along < squared && turn(a, b, point) ** 2 < 0.15 * squared;
}

/** The same numbers each time, so that a text has one layout. */
function newDice() {
  let seed = 1;
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** A layout as it grows, and what it costs so far. */
class Trial {
  /**
   * @param {GraphNode[]} nodes
   * @param {Places} homes Where nodes were before the edit.
   * @param {Iterable<[GraphNode, Place]>} kept
   */
  constructor(nodes, homes, kept) {
    this.nodes = nodes;
    this.homes = homes;
    this.columns = Math.max(COLUMNS, Math.round(1.4 * Math.sqrt(nodes.length) - 3));
    /** @type {Places} */
    this.places = new Map();
    /** @type {Place[]} */
    this.points = [];
    /** @type {Place[][]} */
    this.segments = [];
    this.box = { left: Infinity, right: -Infinity, low: Infinity, high: -Infinity };
    this.cost = 0;
    for (const [node, place] of kept) this.put(node, place);
  }

  /** @type {(node: GraphNode) => Bond[]} */
  tied = (node) => node.bonds.filter((bond) => this.places.has(otherEnd(bond, node)));
  /** @type {(bond: Bond, node: GraphNode) => Place} */
  far = (bond, node) => /** @type {Place} */ (this.places.get(otherEnd(bond, node)));

  /** @type {(node: GraphNode, tied: Bond[], place: Place) => number} */
  shapeCost(node, tied, place) {
    const [{ left, right }, home] = [this.box, this.homes.get(node)];
    const excess = Math.max(right, place[0]) - Math.min(left, place[0]) + 1;
    let cost = COST.column * Math.max(0, excess - Math.max(this.columns, right - left + 1));
    if (home && cellsApart(home, place)) cost += COST.move;
    for (const bond of tied) {
      const [other, far] = [otherEnd(bond, node), this.far(bond, node)];
      const [across, up] = [Math.abs(far[0] - place[0]), Math.abs(far[1] - place[1])];
      const isLeaf = node.bonds.length === 1 || other.bonds.length === 1;
      const isTwig = isLeaf && [node, other].some((each) => !each.shared && !isTwoPort(each));
      cost += (isTwig ? 1.6 : 3) * Math.abs(across + up - 1) + (across && up && across !== up ? 4 : 0);
      if (bond.tail === node ? far[0] < place[0] : place[0] < far[0]) cost += 0.15;
      if (up) cost += isSource(bond.tail) ? 0.2 : 0.05;
      const ends = isTwoPort(other) ? this.tied(other) : [];
      if (ends.length === 1 && turn(this.far(ends[0], other), far, place)) cost += COST.bend;
    }
    return cost;
  }

  /** @type {(node: GraphNode, tied: Bond[], place: Place) => number} */
  clashCost(node, tied, place) {
    let cost = 0;
    for (const [a, b] of this.segments) if (grazes(a, b, place)) cost += COST.overlap;
    for (const bond of tied) {
      const far = this.far(bond, node);
      for (const point of this.points) if (grazes(place, far, point)) cost += COST.overlap;
      for (const [a, b] of this.segments) if (cross(place, far, a, b)) cost += COST.crossing;
    }
    return cost;
  }

  /** @type {(node: GraphNode, place: Place) => void} */
  put(node, place) {
    const [tied, { box }] = [this.tied(node), this];
    this.cost += this.shapeCost(node, tied, place) + this.clashCost(node, tied, place);
    for (const bond of tied) this.segments.push([place, this.far(bond, node)]);
    this.places.set(node, place);
    this.points.push(place);
    [box.left, box.right] = [Math.min(box.left, place[0]), Math.max(box.right, place[0])];
    [box.low, box.high] = [Math.min(box.low, place[1]), Math.max(box.high, place[1])];
  }

  /** @type {(place: Place, room?: number) => boolean} */
  isFree = (place, room = 0.75) => this.points.every((point) => cellsApart(point, place) >= room);

  /**
   * For a node that is joined to nothing yet: the first place with room around it, in reading order.
   * @returns {Place}
   */
  clearing() {
    if (!this.points.length) return [0, 0];
    const [left, high] = [Math.round(this.box.left), Math.round(this.box.high)];
    for (let rank = 0; ; rank++) {
      const place = [left + (rank % (this.columns - 1)), high - Math.floor(rank / (this.columns - 1))];
      if (this.isFree(place, 1.5) && !this.segments.some(([a, b]) => grazes(a, b, place))) return place;
    }
  }

  /** @type {(node: GraphNode, dice: () => number, noise: number) => Place} */
  bestPlace(node, dice, noise) {
    const [tied, home] = [this.tied(node), this.homes.get(node)];
    if (!tied.length) return home && this.isFree(home) ? home : this.clearing();
    const [x, y] = this.far(tied[Math.floor(dice() * tied.length)], node);
    const places = [...STEPS.map(([dx, dy]) => [x + dx, y + dy]), ...(home ? [home] : [])];
    const ranked = places.map((place) => ({
      place,
      cost: this.shapeCost(node, tied, place) + noise * dice(),
    }));
    /** @type {{ place: Place | null, cost: number }} */
    let best = { place: null, cost: Infinity };
    for (const { place, cost } of ranked.sort((a, b) => a.cost - b.cost)) {
      if (cost >= best.cost) break;
      const total = this.isFree(place) ? cost + this.clashCost(node, tied, place) : Infinity;
      if (total < best.cost) best = { place, cost: total };
    }
    return best.place ?? this.clearing();
  }

  /** @type {(dice: () => number, noise: number) => Trial} */
  grown(dice, noise) {
    const waiting = this.nodes.filter((node) => !this.places.has(node));
    const urgency = new Map(
      waiting.map((node) => [
        node,
        2 * this.tied(node).length + noise * dice() - (node.bonds.length < 2 ? 0.7 : 0),
      ]),
    );
    while (urgency.size) {
      const [node] = [...urgency].reduce((best, each) => (each[1] > best[1] ? each : best));
      urgency.delete(node);
      this.put(node, this.bestPlace(node, dice, noise));
      for (const other of node.bonds.map((bond) => otherEnd(bond, node)))
        if (urgency.has(other)) urgency.set(other, (urgency.get(other) ?? 0) + 2);
    }
    const { left, right, low, high } = this.box;
    if (!this.homes.size) this.cost += (0.05 * (right - left + 1) + COST.row) * (high - low + 1);
    return this;
  }
}

/** @type {(start: GraphNode, size: number) => Set<GraphNode>} */
function neighbourhood(start, size) {
  const found = new Set([start]);
  for (const node of found)
    for (const bond of node.bonds) if (found.size < size) found.add(otherEnd(bond, node));
  return found;
}

/**
 * Again and again, keeps a part of the layout and grows the rest anew.
 * @param {Trial} first
 * @param {number} rounds
 * @param {(dice: () => number) => (node: GraphNode) => boolean} choose Which nodes a round keeps.
 */
function improved(first, rounds, choose) {
  const [dice, { nodes, homes }] = [newDice(), first];
  let [best, current] = [first, first];
  for (let round = Math.min(rounds, WORK / nodes.length ** 2); round > 0; round--) {
    const keeps = choose(dice);
    const kept = [...current.places].filter(([node]) => keeps(node));
    const trial = new Trial(nodes, homes, kept).grown(dice, 1);
    if (trial.cost < current.cost - 0.7 * Math.log(dice())) current = trial;
    if (trial.cost < best.cost - 0.01) best = trial;
  }
  return best.places;
}

/**
 * Finds a place for each node that is not `fixed`.
 * @type {(nodes: GraphNode[], fixed: Places) => Places}
 */
export function laidOut(nodes, fixed) {
  const free = nodes.length - fixed.size;
  const first = new Trial(nodes, new Map(), fixed).grown(newDice(), 0);
  const places = improved(first, free > 1 ? 6 * free ** 2 : 0, (dice) => {
    const start = nodes[Math.floor(dice() * nodes.length)];
    const isLocal = dice() < 0.4;
    const part = neighbourhood(start, 1 + dice() * (isLocal ? 9 : nodes.length - 1));
    return (node) => fixed.has(node) || part.has(node) !== isLocal;
  });
  // A tall drawing is read downward, as its text is.
  const [start, end] = [nodes[0], nodes[nodes.length - 1]].map((node) => places.get(node)?.[1] ?? 0);
  return fixed.size || start >= end
    ? places
    : new Map([...places].map(([node, [x, y]]) => [node, [x, 0 - y]]));
}

/**
 * Moves a few nodes near those that an edit `touched`, where the drawing gains more than the reader loses.
 * @type {(nodes: GraphNode[], places: Places, homes: Places, touched: GraphNode[]) => Places}
 */
export function mended(nodes, places, homes, touched) {
  const first = new Trial(nodes, homes, places);
  return improved(first, touched.length ? 120 : 0, (dice) => {
    const part = neighbourhood(touched[Math.floor(dice() * touched.length)], 1 + dice() * 12);
    return (node) => !part.has(node);
  });
}

/**
 * A node inserted on a bond goes in its middle. If the bond is short, a row or a column opens for it.
 * @type {(places: Places, node: GraphNode) => Places}
 */
export function withRoomFor(places, node) {
  const [a, b] = node.bonds.map((bond) => /** @type {Place} */ (places.get(otherEnd(bond, node))));
  const middle = [0, 1].map((axis) => (a[axis] + b[axis]) / 2);
  if (cellsApart(a, b) > 1) {
    const isFree = [...places.values()].every((place) => cellsApart(place, middle) >= 0.75);
    return isFree ? new Map([...places, [node, middle]]) : places;
  }
  const step = [0, 1].map((axis) => Math.sign(b[axis] - a[axis]));
  if (cellsApart(a, b) < 1 || (step[0] && step[1])) return places;
  /** @type {(place: Place) => Place} */
  const pushed = (place) =>
    place.map((at, axis) => ((at - middle[axis]) * step[axis] >= 0 ? at + step[axis] : at));
  return new Map([...places].map(([each, place]) => [each, pushed(place)])).set(node, b);
}
