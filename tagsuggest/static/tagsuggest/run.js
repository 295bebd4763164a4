// Redraws a run's progress until the run has ended.
const current = () => document.getElementById("run");

while ("open" in current().dataset) {
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const answer = await fetch("?progress").catch(() => null);
  if (answer?.redirected || [403, 404].includes(answer?.status)) break; // Signed out, or the run is gone.
  const text = answer?.ok && (await answer.text().catch(() => null));
  const fresh = text && new DOMParser().parseFromString(text, "text/html").getElementById("run");
  if (!fresh) continue;
  if (fresh.dataset.state !== current().dataset.state) {
    document.getElementById("run-news").textContent = fresh.dataset.state;
  }
  current().replaceWith(fresh);
}
