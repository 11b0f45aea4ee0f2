/** Choose the branch of every switch at an instant, and say how long that choice holds. */

/** @import { Contact, Setting } from "./regime.js" */
import { combine } from "./linear.js";
import { BESIDE, Regime, SLIDES, clings } from "./regime.js";
import { Breakdown } from "./steppers.js";

const UNDETERMINED =
  "plusieurs sauts des équations agissent l’un sur l’autre, et le mouvement n’est plus déterminé.";

/**
 * The least and the greatest value that the regime allows each watched surface.
 * @param {Regime} regime
 */
export function boundsOf({ mode, cells, sliding }) {
  const bounds = cells.map((cell, i) => [
    (mode.periodic[i] && !Number.isNaN(cell)) || cell >= 0 ? Math.floor(cell) : -Infinity,
    (mode.periodic[i] && !Number.isNaN(cell)) || cell <= 0 ? Math.ceil(cell) : Infinity,
  ]);
  for (const { members } of sliding) {
    members.forEach(({ index }, rank) => (bounds[index] = rank ? [-Infinity, Infinity] : [0, 1]));
  }
  for (const index of mode.norms) bounds[index] = [0, Infinity];
  return bounds;
}

/** The regime that starts at an instant. */
export class Choice {
  /** @type {Contact[]} */
  #contacts = [];
  /** @type {number[]} For the switches that were on their surface, its value. */
  #reached = [];
  /** @type {number[]} The way that the motion left it. */
  #hints = [];

  /**
   * @param {Setting} setting
   * @param {number} t
   * @param {number[]} y
   * @param {number[]} doubt On each state.
   */
  constructor(setting, t, y, doubt) {
    this.setting = setting;
    this.t = t;
    this.y = y;
    this.doubt = doubt;
  }

  /**
   * Takes note of how a regime ended.
   * @param {Regime} regime
   * @param {number[]} y
   * @param {boolean[]} left The switches out of their bands.
   */
  after(regime, y, left) {
    const values = regime.values(this.t, y);
    const [surfaces, cells] = [this.#surfaces(values), this.#cells(values)];
    const held = regime.contacts.filter(clings).flatMap(({ members }) => members.map(({ index }) => index));
    this.#reached = regime.cells.map((cell, i) =>
      held.includes(i) || (cell !== cells[i] && !Number.isNaN(cell)) ? surfaces[i] : NaN,
    );
    this.#hints = regime.cells.map((cell, i) =>
      left[i] && cell % 1 === 0 ? Math.sign(surfaces[i] - cell) : 0,
    );
    return this;
  }

  /** For a fixed step, which takes the formulas at their word. */
  asWritten() {
    return new Regime(this.setting, [], this.#cells(this.#regime().values(this.t, this.y)));
  }

  made() {
    const contacts = this.#contacts;
    if (!this.setting.mode.periodic.length) return this.#regime();
    let levels = this.#touched();
    for (let index = 0; index < levels.length; index++) {
      if (Number.isNaN(levels[index]) || this.#isTaken(index)) continue;
      const rank = contacts.push(this.#contact(index, levels)) - 1;
      this.#decide(rank);
      levels = this.#touched();
      // An outer surface may have jumped away with the inner branch.
      const members = contacts[rank].members.filter(
        (each) => each.index === index || !Number.isNaN(levels[each.index]),
      );
      contacts[rank] = { ...contacts[rank], members };
    }
    for (let round = 1; contacts.length > 1 && contacts.some((_, rank) => this.#decide(rank)); round++) {
      if (round >= 4 * contacts.length ** 2) throw new Breakdown(UNDETERMINED);
    }
    return this.#held();
  }

  /**
   * The state once a switch's jump has stopped the motion across its surface, and the time it takes.
   * @param {number} index
   */
  stilled(index) {
    const contact = { ...this.#contact(index, this.#touched()), side: SLIDES, secondOrder: true };
    const [regime, t] = [this.#regime([contact]), this.t];
    let [y, delay] = [this.y, 0];
    // By Newton's method.
    for (let round = 0; round < 2; round++) {
      const { base, jumps } = regime.mixture(t, y);
      const speed = this.#surfaces(regime.slopes(t, y, 1, base))[index];
      const lasts = speed / regime.slopes(t, y, 0, jumps[0])[regime.slopeRow(contact)];
      [y, delay] = [combine(y, -lasts, [1], jumps), delay + Math.abs(lasts)];
    }
    return { y, delay };
  }

  #regime(contacts = this.#contacts) {
    return new Regime(this.setting, contacts);
  }

  /** @param {number[]} watched */
  #surfaces(watched) {
    const { events, periodic } = this.setting.mode;
    return watched.slice(events.length, events.length + periodic.length);
  }

  /** @param {number[]} watched */
  #cells(watched) {
    return this.#surfaces(watched).map((u, i) =>
      this.setting.mode.periodic[i] ? (Math.floor(u) + Math.ceil(u)) / 2 : Math.sign(u) / 2,
    );
  }

  /** @param {number} index */
  #isTaken(index) {
    return this.#contacts.some(({ members }) => members.some((each) => each.index === index));
  }

  /** The level that each surface is on, or NaN. */
  #touched() {
    const regime = this.#regime();
    const blur = this.#surfaces(regime.blur(this.t, this.y, this.doubt));
    return this.#surfaces(regime.values(this.t, this.y)).map((u, i) => {
      if (this.setting.mode.norms.includes(i)) return NaN;
      const level = this.setting.mode.periodic[i] ? Math.round(u) : 0;
      return Math.abs(u - level) <= blur[i] || Math.abs(u - this.#reached[i]) <= blur[i] ? level : NaN;
    });
  }

  /**
   * Switches such as sign(v) and |m v| share a surface: their gradients are parallel.
   * @param {number} first
   * @param {number[]} levels
   * @returns {Contact}
   */
  #contact(first, levels) {
    const regime = this.#regime();
    const [a, b] = [0, 1].map((turn) => {
      const direction = this.y.map((_, j) => regime.scattered(j + 1, turn));
      return this.#surfaces(regime.slopes(this.t, this.y, regime.scattered(0, turn), direction));
    });
    const others = [...levels.keys()].filter((i) => {
      const parallel = Math.abs(a[i] * b[first] - b[i] * a[first]) < 1e-9 * Math.abs(a[i] * b[first]);
      return parallel && i !== first && !Number.isNaN(levels[i]) && !this.#isTaken(i);
    });
    const members = [first, ...others].map((i) => ({
      index: i,
      level: levels[i],
      way: a[i] * a[first] < 0 ? -1 : 1,
    }));
    return { members, side: 0 };
  }

  /**
   * Chooses a contact's side by where each side would lead.
   * @param {number} rank
   * @returns {boolean} Whether that is a change.
   */
  #decide(rank) {
    let contact = { ...this.#contacts[rank], secondOrder: false };
    const tried = () => [-1, 0, 1].map((side) => this.#push(rank, { ...contact, side: side * BESIDE }));
    let pushes = tried();
    if (pushes.every((push) => push === 0)) {
      contact = { ...contact, secondOrder: true };
      pushes = tried();
    }
    const { index } = contact.members[0];
    const [under, on, over] = pushes;
    const way = ([on, over].find((push) => !Number.isNaN(push)) ?? -1) || this.#hints[index] || 0;
    let side = way;
    // Other contacts may hold this one too, and count on what it bears.
    if (pushes.every((push) => push === 0) && Math.abs(contact.side) === 1) side = contact.side;
    else if (under > 0 && over < 0) side = SLIDES;
    else if (pushes[way + 1] * way < 0) side = on === 0 ? 0 : -way;
    this.#contacts[rank] = { ...contact, side, grazes: pushes[side + 1] === 0 };
    return side !== contact.side;
  }

  /**
   * The way that the motion would go across the surface, with `trial` in place of a contact.
   * @param {number} rank
   * @param {Contact} trial
   */
  #push(rank, trial) {
    const { t, y } = this;
    const regime = this.#regime(this.#contacts.map((each, i) => (i === rank ? trial : each)));
    const [rates, row] = [regime.rates(t, y), regime.slopeRow(trial)];
    const noise = regime.noise(t, y, rates, this.doubt).map((each, j) => each * regime.scattered(j, 0));
    const [push, unsure] = [regime.slopes(t, y, 1, rates)[row], regime.slopes(t, y, 0, noise)[row]];
    return Math.abs(push) <= Math.abs(unsure) ? 0 : Math.sign(push);
  }

  /** Holds the other switches, but for those that differ from one side of a sliding surface to the other. */
  #held() {
    const [loose, { mode, p }] = [this.#regime(), this.setting];
    const [cells, ...others] = [loose.cells, ...loose.across].map((each) =>
      this.#cells(mode.watched(this.t, this.y, p, each)),
    );
    if (loose.sliding.length > 1) this.#checkIndependence(loose);
    const held = cells.map((cell, i) => (others.every((other) => other[i] === cell) ? cell : NaN));
    return new Regime(this.setting, this.#contacts, held);
  }

  /**
   * If jumps do not add up, as in sign(x) sign(y), many mixtures keep the motion on the surfaces.
   * @param {Regime} regime
   */
  #checkIndependence(regime) {
    const { base, jumps } = regime.mixture(this.t, this.y);
    const beyond = this.#regime(
      this.#contacts.map((each) => (each.side === SLIDES ? { ...each, side: 1 } : each)),
    );
    beyond.rates(this.t, this.y).forEach((rate, j) => {
      const terms = [base[j], ...jumps.map((jump) => jump[j])];
      const [sum, size] = [terms, terms.map(Math.abs)].map((each) => each.reduce((a, b) => a + b));
      if (Math.abs(rate - sum) > 1e-9 * size) throw new Breakdown(UNDETERMINED);
    });
  }
}
