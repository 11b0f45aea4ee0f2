/** Starts the graph editors of a page. It comes after the site's script, and uses its modules. */

import { startWorkshop } from "../../pendulum_lib/workshop/js/workshop.js";
import { startAll } from "./starting.js";

startAll({
  "[data-workshop]": startWorkshop,
});
