// The second half of a double click would find its work done, and report that as a failure.

const PAUSE_MS = 5000; // Not for ever, since a person can stop a page from loading.
let sentAt = -Infinity;

addEventListener("pageshow", ({ persisted }) => persisted && (sentAt = -Infinity));
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (event.timeStamp - sentAt < PAUSE_MS) event.preventDefault();
  else sentAt = event.timeStamp;
});
