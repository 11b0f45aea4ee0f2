/** Brings a static page to life. */

import { startPlayer } from "../../pendulum_lib/widgets/js/player/site.js";
import { startCells } from "../../pendulum_lib/live/js/cells.js";
import { startScratch } from "../../pendulum_lib/live/js/scratch.js";
import { startPractice } from "../../pendulum_lib/practice/js/practice.js";
import { startCodeQuestion } from "../../pendulum_lib/questions/js/code.js";
import { startProgress } from "../../pendulum_lib/questions/js/progress.js";
import { startQuestion } from "../../pendulum_lib/questions/js/question.js";
import { startDisk } from "./frame/disk.js";
import { startDrawer } from "./frame/drawers.js";
import { startLanding } from "./frame/landing.js";
import { startRevision } from "./frame/revision.js";
import { startSearch } from "./frame/search.js";
import { startAll } from "./starting.js";

startAll({
  "main.bd-main": startDisk,
  "dialog[id$=sidebar-modal]": startDrawer,
  "#fiche": startRevision,
  "#search-results": startSearch,
  "[data-player]": startPlayer,
  "[data-question]:not([data-kind=code], [data-kind=graph])": startQuestion,
  "[data-kind=code]": startCodeQuestion,
  "[data-practice]": startPractice,
  "[data-progress]": startProgress,
  "[data-cells]": startCells,
  "[data-scratch]": startScratch,
  // Last, for it marks the text that the others leave.
  "article.bd-article": startLanding,
});
