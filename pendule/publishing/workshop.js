/** Starts the graph editors of a page. It comes after the site's script, and uses its modules. */

import { startGraphQuestion } from "../../pendulum_lib/questions/js/graph.js";
import { startWorkshop } from "../../pendulum_lib/workshop/js/workshop.js";
import { startAll } from "./starting.js";

startAll({
  "[data-workshop]": startWorkshop,
  "[data-kind=graph]": startGraphQuestion,
});
