// Wires buttons to native dialogs.
//
//   <button data-opens="ID">         opens the dialog with that id as a modal
//   <button data-closes value="V">   closes the dialog around it, with V as its returnValue
//
// The browser supplies the rest: the inert page behind, Escape, and the return of focus.

for (const button of document.querySelectorAll("button[data-opens]")) {
  button.addEventListener("click", () => {
    const dialog = document.getElementById(button.dataset.opens);
    // Escape may leave returnValue as it was, which would repeat the previous answer.
    dialog.returnValue = "";
    dialog.showModal();
  });
}

for (const button of document.querySelectorAll("dialog button[data-closes]")) {
  button.addEventListener("click", () => {
    const dialog = button.closest("dialog");
    dialog.close(button.value);
  });
}
