/** Choose the branch of every switch at an instant. */

/** @import { Position } from "./position.js" */
/** @import { Contact } from "./regime.js" */
import { combine } from "./linear.js";
import { fitWidths } from "./norms.js";
import { BESIDE, Regime, SLIDES } from "./regime.js";
import { Breakdown } from "./stepping.js";

const UNDETERMINED =
  "plusieurs sauts des équations agissent l’un sur l’autre, et le mouvement n’est plus déterminé.";

/**
 * Starts a regime.
 * @param {Position} now
 * @param {number[]} [endedAt] The state at which one has just ended.
 * @param {boolean[]} [left] The switches that were then out of their bands.
 */
export function choose(now, endedAt, left) {
  fitWidths(now);
  const choice = new Choice(now, now.y, endedAt, left);
  [now.regime, now.chosenAt] = [now.fixed ? choice.asWritten() : choice.made(), now.t];
}

/**
 * Swings about a surface may shrink without end. Once they are negligible, puts the motion on it.
 * @param {Position} now
 * @param {boolean[]} left
 * @param {number[]} cameBy
 */
export function settles(now, left, cameBy) {
  const index = left.indexOf(true);
  if (now.fixed || index < 0) return false;
  const speed = Math.abs(now.regime.surfaces(now.slopes(cameBy))[index]);
  const [then, faster] = now.passes.get(index) ?? [0, 0];
  now.passes.set(index, [now.t, speed]);
  if (!(speed < faster)) return false;
  const least = now.tuning.LEAST_SWING * now.regime.surfaces(now.blur())[index];
  if (!(speed * (now.t - then) < 4 * least)) return false;
  fitWidths(now);
  const { y, delay } = new Choice(now, now.y, now.y).stilled(index);
  if (!(speed * delay < 4 * least)) return false;
  const regime = new Choice(now, y, now.y).made();
  if (!regime.holds(index)) return false;
  [now.y, now.regime, now.chosenAt] = [y, regime, now.t];
  return true;
}

/** The regime that starts now from the state `y`. The other arguments are those of `choose`. */
class Choice {
  /** @type {Contact[]} */
  #contacts = [];
  /** @type {number[]} For the switches that were on their surface, its value. */
  #reached = [];
  /** @type {number[]} The way that the motion left it. */
  #hints = [];
  #ended;

  /**
   * @param {Position} now
   * @param {number[]} y
   * @param {number[]} [endedAt]
   * @param {boolean[]} left
   */
  constructor(now, y, endedAt, left = []) {
    const ended = (this.#ended = now.regime);
    this.setting = ended.setting;
    this.t = now.t;
    this.y = y;
    this.doubt = now.doubt();
    if (!endedAt) return;
    const values = ended.values(now.t, endedAt);
    const [surfaces, cells] = [this.#surfaces(values), this.#cells(values)];
    this.#reached = ended.cells.map((cell, i) =>
      ended.holds(i) || (cell !== cells[i] && !Number.isNaN(cell)) ? surfaces[i] : NaN,
    );
    this.#hints = ended.cells.map((cell, i) =>
      left[i] && cell % 1 === 0 ? Math.sign(surfaces[i] - cell) : 0,
    );
  }

  /** For a fixed step, which takes the formulas at their word. */
  asWritten() {
    return new Regime(this.setting, [], this.#cells(this.#regime().values(this.t, this.y)));
  }

  /** Decides each surface that the motion is on, inner ones first, then again until none changes. */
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
    return this.#ended.surfaces(watched);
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
      const parallel =
        Math.abs(a[i] * b[first] - b[i] * a[first]) < regime.tuning.ALIKE * Math.abs(a[i] * b[first]);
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
      if (Math.abs(rate - sum) > regime.tuning.ALIKE * size) throw new Breakdown(UNDETERMINED);
    });
  }
}
