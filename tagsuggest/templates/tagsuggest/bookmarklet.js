(() => {
  const add = new URL("{{ add_url|escapejs }}");
  add.searchParams.set("url", location.href);
  add.searchParams.set("title", document.title.slice(0, 300));
  let selection = String(getSelection()).trim();
  do {
    add.searchParams.set("description", selection);
    selection = selection.slice(0, selection.length * 0.9);
  } while (add.href.length > 4000 && selection);
  open(add, "_blank", "noopener");
})();
