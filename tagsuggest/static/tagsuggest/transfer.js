// Sends the import form without leaving the page, so that the chosen file is still there after a preview or a refusal.
const form = document.getElementById("import");
const outcome = document.getElementById("outcome");
const status = form.querySelector("output");

function setBusy(busy) {
  for (const button of form.querySelectorAll("button")) button.disabled = busy;
}

function show(answer) {
  outcome.replaceChildren(...answer.childNodes);
  const field = document.getElementById(outcome.querySelector("[data-field]")?.dataset.field);
  field?.closest("details")?.setAttribute("open", "");
  outcome.focus();
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  setBusy(true);
  outcome.replaceChildren();
  status.value = form.dataset.working;
  try {
    const response = await fetch(form.action, { method: "POST", body });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    show(page.getElementById("outcome"));
    status.value = "";
  } catch {
    status.value = form.dataset.failed;
  } finally {
    setBusy(false);
  }
});
