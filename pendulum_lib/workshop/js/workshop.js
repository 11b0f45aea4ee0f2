/** The workshop of « Atelier ». */

/** @param {HTMLElement} root */
export function startWorkshop(root) {
  root.classList.add("pl-workshop");
}
