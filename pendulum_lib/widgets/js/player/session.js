/** What the reader has set, the motion that follows from it, and the clock. No DOM here. */

/** @import { Parameter, Plot, Settings, Spec, State } from "./types.js" */
import { formatQuantity } from "../format.js";
import { RoundOff, nudged } from "./roundoff.js";
import { ADAPTIVE } from "../motion/stepping.js";
import { Trajectory } from "./trajectory.js";

export const SLOW = 0.25;
export const CODE = "votre code";
// What a frame spends computing. One that answers the reader leaves out the time that its drawings are likely to take.
const [WORK_MS, LEAST_WORK_MS, ANSWER_MS] = [5, 1.5, 7];

/**
 * Why a parameter cannot take `value`, or "" if it can.
 * @param {Parameter} parameter
 * @param {number} value
 */
export function refusal(parameter, value) {
  const [low, high] = [parameter.domain[0] ?? -Infinity, parameter.domain[1] ?? Infinity];
  const subject = `Le réglage «\u00a0${parameter.label}\u00a0»`;
  const unit = parameter.unit && ` en ${parameter.unit === "°" ? "degrés" : parameter.unit}`;
  if (!Number.isFinite(value)) return `${subject} attend un nombre${unit}, comme 1,5.`;
  if (parameter.options.length && !(value in parameter.options))
    return `${subject} attend le rang d’une option.`;
  if (parameter.strict ? low < value && value < high : low <= value && value <= high) return "";
  return `${subject} ne peut pas valoir ${formatQuantity(parameter, value)}\u00a0: ${parameter.remedy}.`;
}

/**
 * The section whose orbits a link holds.
 * @param {Spec} spec
 */
export function sectionOf({ plots }) {
  return plots.find(({ survey }) => survey?.kind === "section")?.survey;
}

/**
 * The parameters asked for, once those that the reader did not choose have given way to meet the conditions.
 * @param {Spec} spec
 * @param {State["parameters"]} asked
 * @param {string[]} chosen
 */
function followed(spec, asked, chosen) {
  const parameters = { ...asked };
  const vector = () => spec.parameters.map(({ name }) => parameters[name]);
  const broken = () => spec.conditions(vector()).includes(0);
  for (const { name, value } of spec.followers) {
    if (broken() && !chosen.includes(name)) [parameters[name]] = value([0, ...vector()]);
  }
  const allowed = !broken() && spec.parameters.every((each) => !refusal(each, parameters[each.name]));
  return allowed ? parameters : asked;
}

export class Session {
  /** @type {{chosen: string[], asked: State["parameters"]}} */
  #last = { chosen: [], asked: {} };
  /** @type {((exact: Trajectory) => Trajectory) | null} What the reader's own code makes of the true motion. */
  driver = null;
  /** What the reader has made. */
  subject = "";
  /** @type {((deadline: number) => boolean) | null} Work that needs the whole motion. Says whether it is over. */
  chore = null;
  /** @type {Trajectory | null} The motion of `state.kept`. */
  kept = null;
  /** @type {Session["driver"]} The reader's code when it was kept. */
  keptDriver = null;
  /** @type {Map<Plot, number[][][] | null>} Each section's orbits, the played one first. Null while they are computed. */
  sections = new Map();

  /**
   * @param {Spec} spec
   * @param {boolean} autoplay Whether a motion may start without the reader pressing play.
   * @param {AbortSignal} [signal] Ends the player.
   */
  constructor(spec, autoplay, signal) {
    this.spec = spec;
    this.autoplay = autoplay;
    this.signal = signal;
    /** @type {(() => void) | null} Asks for a frame, once the player runs them. */
    this.wake = null;
    /** @type {Readonly<State>} */
    this.defaults = {
      parameters: Object.fromEntries(spec.parameters.map(({ name, value }) => [name, value])),
      method: spec.method,
      step: spec.step,
      time: 0,
      playing: autoplay && !spec.waits,
      waiting: Boolean(spec.waits),
      slow: false,
      layers: spec.layers.filter((layer) => layer.shown).map((layer) => layer.name),
      camera: spec.scene?.camera ?? null,
      window: null,
      bond: null,
      orbits: [],
      kept: null,
    };
    this.state = this.defaults;
    /** A message about the reader's last action. */
    this.notice = { text: "", alert: false, toCopy: "" };
    /** @type {Set<() => void>} Called after each change, but not as the clock runs. */
    this.listeners = new Set();
    /** The true motion. It is also `motion`, unless a fixed-step scheme is chosen or a `driver` is set. */
    this.exact = this.#trajectory(ADAPTIVE);
    this.motion = this.#chosenMotion();
    this.roundOff = this.#roundOff();
    this.now = this.motion.at(0);
    /** The first instant, with the page's own values. */
    this.opening = this.now.values;
  }

  /** The true motion, when another is shown beside it. */
  get ghost() {
    return this.motion === this.exact ? null : this.exact;
  }

  get computing() {
    return (
      Boolean(this.chore) ||
      [this.motion, this.exact, this.kept, this.roundOff.twin].some((each) => each && !each.done)
    );
  }

  /** Whether the model refuses the parameters. There is then nothing true to draw or to measure. */
  get refused() {
    return this.exact.failed && this.exact.end === 0;
  }

  get atEnd() {
    return this.motion.done && this.state.time >= this.motion.end;
  }

  /**
   * New parameters start a new motion from t = 0; a new scheme keeps the clock, for comparison, and so does a
   * parameter that only changes what is shown.
   * @param {Partial<State>} change `parameters` may hold only some of them.
   * @param {string[]} chosen The parameters that the reader asked for. The others may follow them.
   */
  update(change, chosen = Object.keys(change.parameters ?? {})) {
    const before = this.state;
    // While the reader moves one slider, what gave way to it comes back with it.
    const goesOn = chosen.length > 0 && String(chosen) === String(this.#last.chosen);
    const asked = { ...(goesOn ? this.#last.asked : before.parameters), ...change.parameters };
    if (chosen.length) this.#last = { chosen, asked };
    const parameters = chosen.length ? followed(this.spec, asked, chosen) : asked;
    const changed = this.spec.parameters.filter(({ name }) => parameters[name] !== before.parameters[name]);
    const state = { ...before, ...this.#consequences(changed), ...change, parameters };
    this.state = { ...state, waiting: state.waiting && !state.playing && !state.time };
    if (changed.length) [this.exact, this.chore] = [this.#trajectory(ADAPTIVE), null];
    if (changed.length || state.method !== before.method || state.step !== before.step) {
      this.motion = this.#chosenMotion();
      this.roundOff = this.#roundOff();
    }
    if (state.kept !== before.kept) this.#keep(state.kept);
    const moved = this.spec.parameters.filter(({ name }) => parameters[name] !== asked[name]);
    const told = moved.map(
      (each) =>
        `Le réglage «\u00a0${each.label}\u00a0» a suivi\u00a0: ${formatQuantity(each, parameters[each.name])}.`,
    );
    this.tell(told.join(" "), false);
  }

  /**
   * From now on, and from t = 0, shows this motion beside the true one.
   * @param {(exact: Trajectory) => Trajectory} driver
   */
  drive(driver, subject = CODE) {
    [this.driver, this.subject] = [driver, subject];
    this.motion = this.#chosenMotion();
    this.roundOff = this.#roundOff();
    this.update({ time: 0, playing: this.autoplay });
  }

  /** @param {string} text */
  tell(text, alert = true, toCopy = "") {
    this.notice = { text, alert, toCopy };
    for (const listener of this.listeners) listener();
  }

  /**
   * One frame: a bounded amount of computing, then the clock moves on.
   * @param {number} seconds Since the last frame.
   * @param {number} drawing The milliseconds to leave for it, if the reader is waiting for this frame.
   */
  tick(seconds, drawing = 0) {
    const deadline = performance.now() + Math.max(LEAST_WORK_MS, Math.min(WORK_MS, ANSWER_MS - drawing));
    this.motion.work(deadline);
    this.exact.work(deadline);
    this.kept?.work(deadline);
    this.roundOff.twin?.work(deadline);
    const areKnown = [this.motion, this.exact, this.kept].every((each) => !each || each.done);
    if (areKnown && this.chore?.(deadline)) this.chore = null;
    const { motion, spec } = this;
    let { time } = this.state;
    // The clock waits for a motion that is slow to compute.
    if (this.state.playing && time < motion.end) {
      time = Math.min(time + seconds * spec.speed * (this.state.slow ? SLOW : 1), motion.end);
    }
    this.state = { ...this.state, time: motion.done ? Math.min(time, motion.end) : time };
    if (this.state.playing && this.atEnd) {
      const loops = spec.loop && motion.end > 0 && !motion.failed;
      this.state = { ...this.state, ...(loops ? { time: 0 } : { playing: false }) };
      if (!loops) this.tell(this.notice.text, this.notice.alert, this.notice.toCopy);
    }
    this.now = motion.at(this.state.time);
  }

  /**
   * @param {Parameter[]} changed
   * @returns {Partial<State>}
   */
  #consequences(changed) {
    const playing = this.state.playing || (this.autoplay && this.atEnd && !this.state.waiting);
    const restarts = changed.some(({ onlyShows }) => !onlyShows);
    // The orbits of a section all belong to one system.
    const redraws = changed.some(({ name }) => !sectionOf(this.spec)?.names.includes(name));
    return { ...(restarts && { time: 0, playing }), ...(redraws && { orbits: [] }) };
  }

  /** @param {Settings | null} settings */
  #keep(settings) {
    this.keptDriver = this.driver;
    if (!settings) this.kept = null;
    // The reader's code cannot be run again from settings.
    else if (this.driver) this.kept = this.motion;
    else {
      const parameters = this.spec.parameters.map(({ name }) => settings.parameters[name]);
      const run = new Trajectory(this.spec, parameters, settings.method, settings.step);
      // A link may hold settings that the model refuses.
      this.kept = run.failed ? null : run;
    }
  }

  #chosenMotion() {
    if (this.driver) return this.driver(this.exact);
    return this.state.method === ADAPTIVE ? this.exact : this.#trajectory(this.state.method);
  }

  #roundOff() {
    return new RoundOff(this.motion, () => this.#trajectory(this.state.method, nudged));
  }

  /**
   * @param {string} method
   * @param {typeof nudged} changed
   */
  #trajectory(method, changed = (value) => value) {
    const parameters = this.spec.parameters.map(({ name, options }, rank) =>
      options.length ? this.state.parameters[name] : changed(this.state.parameters[name], rank),
    );
    return new Trajectory(this.spec, parameters, method, this.state.step);
  }
}
