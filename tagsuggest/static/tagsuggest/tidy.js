// `autofocus` would scroll the bookmark's title off a small screen.
document.querySelector("[data-focus]")?.focus({ preventScroll: true });

// One key for each control that names a shortcut. On a layout without Latin letters, the key's position counts.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const key = /^[a-z\d]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^(Key|Digit)/, "");
  const control = [...document.querySelectorAll("[aria-keyshortcuts]")].find((one) => one.ariaKeyShortcuts === key);
  if (!control) return;
  event.preventDefault();
  control.click();
});

// A batch does a second's work in each request. Asking again and again keeps it going for as long as the page is open.
async function run(form) {
  const [resume, stop] = [form.querySelector("#continue"), form.querySelector("#stop")];
  [resume.hidden, stop.hidden] = [true, false];
  try {
    for (;;) {
      const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      if (!page.querySelector("#batch[data-running]")) break;
      form.querySelector("#progress").replaceChildren(...page.querySelector("#progress").childNodes);
    }
    location.replace(form.action);
  } catch {
    [resume.hidden, stop.hidden] = [false, true];
  }
}

const batch = document.querySelector("#batch[data-running]");
if (batch) run(batch);
