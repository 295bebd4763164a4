// When a URL arrives in the bookmark form: say if it is already saved, or else fill in what is still empty.

const form = document.getElementById("bookmark");
const { url, title, description, csrfmiddlewaretoken } = form.elements;
let handled = null;

function show(state) {
  for (const line of form.querySelectorAll("[data-when]")) line.hidden = line.dataset.when !== state;
}

async function post(address, body, headers = {}) {
  headers["X-CSRFToken"] = csrfmiddlewaretoken.value;
  try {
    const response = await fetch(address, { method: "POST", body, headers });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

// What we filled in for an earlier URL may be replaced. What the person typed may not.
const isOurs = (field) => !field.value || field.value === field.dataset.fetched;

async function handleUrl() {
  const address = url.value.trim();
  if (address === handled) return;
  handled = address;
  show(null);

  const saved = address && form.dataset.lookup && (await post(form.dataset.lookup, new URLSearchParams({ url: address })));
  if (address !== handled) return;
  if (saved?.edit) {
    form.querySelector("[data-when=saved] a").href = saved.edit;
    return show("saved");
  }
  if (!form.dataset.preview || !/^https?:\/\/./i.test(address) || !isOurs(title)) return;

  show("fetching");
  const json = { Accept: "application/json", "Content-Type": "application/json" };
  const page = await post(form.dataset.preview, JSON.stringify({ url: address }), json);
  if (address !== handled) return;
  show(page?.title ? null : "failed");
  for (const field of [title, description].filter(isOurs)) {
    field.value = field.dataset.fetched = page?.[field.name] ?? "";
  }
}

url.addEventListener("change", handleUrl);
url.addEventListener("input", (event) => {
  // Not at each keystroke: half of an address is someone else's.
  const isPaste = /^insertFrom(Paste|Drop)/.test(event.inputType) || /^https?:\/\/./i.test(event.data ?? "");
  if (isPaste && !event.isComposing) handleUrl();
});
if (form.dataset.lookup) handleUrl(); // Opening an old bookmark must not visit its page.
