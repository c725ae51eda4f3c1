// Every page works without this. It adds dropping a file, a question before what cannot be undone, and live progress.
document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

const dropForm = document.querySelector("form[data-drop]");
if (dropForm) {
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    dropForm.elements.file.files = event.dataTransfer.files;
    dropForm.requestSubmit();
  });
}

if (document.querySelector("[data-running]")) {
  setInterval(() => document.activeElement.closest("form") || location.reload(), 2000);
}
