/** A code question in Jupyter: anywidget's entry point. */

import { startCodeQuestion } from "./code.js";
import { renderWithKernel } from "./kernel.js";

/** @param {Parameters<typeof renderWithKernel>[0]} widget */
export function render(widget) {
  return renderWithKernel(widget, startCodeQuestion);
}
