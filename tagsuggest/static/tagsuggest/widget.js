// <tag-suggest> wraps a form's own tag field. That field keeps the value and is what the form submits.

const DEBOUNCE_MS = 70;
const WATCH_MS = 150; // Scripts and rich-text editors change fields without any event.
const OPENING = 8192; // The server analyses only a text's opening, and limits a request's size.
const NOT_TRAINED = 409;
const REFUSED = [401, 403];
const ADMIN_EDIT_URL = /\/(?:([^/]+)\/change|pages\/(\d+)\/edit|edit\/([^/]+))\/$/; // Django's, Wagtail's two.

const fold = (tag) => tag.normalize("NFKC").toLowerCase();
const tidy = (tags) => tags.map((tag) => tag.trim()).filter(Boolean);
let widgetCount = 0;

// Syntaxes: how a text field spells a list of tags, and which tags it can hold.

const csv = {
  read: (text) => {
    const cells = [...text.matchAll(/\s*(?:"((?:[^"]|"")*)"\s*|([^,]*))(?:,|$)/g)];
    return tidy(cells.map(([, quoted, bare]) => quoted?.replaceAll('""', '"') ?? bare));
  },
  write: (tags) => tags.map((tag) => (/[,"]/.test(tag) ? `"${tag.replaceAll('"', '""')}"` : tag)).join(", "),
  holds: () => true,
};

const taggit = {
  read: (text) => {
    const parts = text.split(/"([^"]*)"/); // Odd parts were quoted.
    const separator = parts.some((part, at) => at % 2 === 0 && part.includes(",")) ? "," : " ";
    const loose = (part) => part.split('"').flatMap((piece) => piece.split(separator));
    return tidy(parts.flatMap((part, at) => (at % 2 ? part : loose(part))));
  },
  write: (tags) => tags.map((tag) => (/[, ]/.test(tag) ? `"${tag}"` : tag)).join(", "),
  holds: (tag) => !tag.includes('"'),
};

const separatedBy = (separator) => ({
  separator,
  read: (text) => tidy(text.split(separator)),
  write: (tags) => tags.join(`${separator.trim()} `),
  holds: (tag) => !tag.includes(separator),
});

// Fields: read() and write() the host's control. spell() gives a tag as it would be stored, or nothing.

const textField = (input, syntax) => ({
  separator: syntax.separator,
  read: () => syntax.read(input.value),
  write: (tags) => (input.value = syntax.write(tags)),
  spell: (tag) => (syntax.holds(tag) ? tag : undefined),
});

const selectField = (select) => ({
  read: () => [...select.selectedOptions].map((option) => option.text),
  write(tags) {
    const options = [...select.selectedOptions, ...select.options]; // Of two with one label, the selected one stays.
    const wanted = tags.map((tag) => options.find((option) => option.text === tag));
    for (const option of options) option.selected = wanted.includes(option);
  },
  choices: () => [...select.options].filter((option) => !option.disabled).map((option) => option.text),
  spell(tag) {
    const choices = this.choices();
    return choices.includes(tag) ? tag : choices.find((choice) => fold(choice) === fold(tag));
  },
});

// Wagtail's jQuery tag-it is an editor already, so we only add to it.
function tagItEditor(input, widget) {
  const tagIt = window.jQuery(input).data("ui-tagit");
  const spell = (tag) => (/[,"]/.test(tag) || (!tagIt.options.allowSpaces && tag.includes(" ")) ? undefined : tag);
  const source = tagIt.tagInput.autocomplete("option", "source");
  tagIt.tagInput.autocomplete("option", "source", async (request, respond) => {
    const [ours, theirs] = await Promise.all([widget.complete(request.term), new Promise((f) => source(request, f))]);
    respond([...new Set([...ours.map(({ tag }) => tag), ...theirs])]);
  });
  tagIt.tagInput.attr("aria-label", widget.say("label"));
  widget.part("editor").remove();
  const [add, focus] = [(tag) => tagIt.createTag(tag), () => tagIt.tagInput.focus()];
  return { spell, add, focus, chosen: () => taggit.read(`${input.value},`) };
}

// The chosen tags, a box to type in, and its menu of completions.
class Editor {
  constructor(control, field, widget) {
    Object.assign(this, { control, field, widget, entry: widget.part("entry"), menu: widget.part("options") });
    this.replaceControl();
    this.chosen();
    const on = (type, listener) => this.entry.addEventListener(type, listener);
    on("input", (event) => event.isComposing || this.typed());
    on("compositionend", () => this.typed());
    on("paste", (event) => this.pasted(event));
    on("keydown", (event) => this.pressed(event));
    on("change", (event) => {
      event.stopPropagation();
      this.signal("change");
    });
    on("blur", () => this.offer([]));
    this.menu.addEventListener("mousedown", (event) => event.preventDefault());
    widget.part("editor").addEventListener("click", (event) => event.target === event.currentTarget && this.focus());
  }

  replaceControl() {
    const { control, entry, menu } = this;
    const id = CSS.escape(control.id);
    const label = (control.form ?? document).querySelector(`label[for="${id}"], label[for^="${id}_entry"]`);
    entry.id = `${control.id}_entry${++widgetCount}`;
    menu.id = `${entry.id}_options`;
    entry.setAttribute("aria-controls", menu.id);
    if (label) label.htmlFor = entry.id;
    else entry.ariaLabel = control.ariaLabel ?? this.widget.say("label");
    for (const name of ["aria-describedby", "aria-invalid", "placeholder"]) {
      if (control.hasAttribute(name)) entry.setAttribute(name, control.getAttribute(name));
    }
    if (control.required) control.dataset.required = ""; // A hidden control could not show its complaint.
    if (document.activeElement === control) entry.focus();
    Object.assign(control, { required: false, hidden: true });
  }

  spell = (tag) => this.field.spell(tag);
  focus = () => this.entry.focus();
  fieldState = () => JSON.stringify(this.field.read());

  chosen() {
    if (this.written !== this.fieldState()) { // Something else has set the field.
      [this.written, this.entry.value] = [this.fieldState(), ""];
      this.entry.setCustomValidity("");
      this.draw(this.field.read());
    }
    return this.tags;
  }

  draw(tags) {
    this.tags = tags;
    this.entry.required = "required" in this.control.dataset && !tags.length;
    this.widget.part("chosen").replaceChildren(...tags.map((tag) => this.token(tag)));
  }

  token(tag) {
    const token = this.widget.make("token", tag);
    const button = token.querySelector("button");
    button.ariaLabel = this.widget.say("remove", tag);
    button.addEventListener("click", () => this.remove(tag));
    button.addEventListener("keydown", (event) => {
      if (event.key === "Backspace" || event.key === "Delete") this.remove(tag, event);
      else moveFocus(event, [...this.widget.part("chosen").querySelectorAll("button"), this.entry]);
    });
    return token;
  }

  // Text still being typed goes into the field too, so that no way of submitting can lose it.
  save() {
    const typed = this.split(this.entry.value);
    const refused = typed.find((tag) => !this.spell(tag));
    this.entry.setCustomValidity(refused ? this.widget.say("refused", refused) : "");
    this.field.write(this.withTags(typed.map(this.spell).filter(Boolean)));
    this.written = this.fieldState();
    this.signal("input");
  }

  // As with a plain field, "change" waits until a tag is whole: a host may save on it.
  signal = (type) => this.control.dispatchEvent(new Event(type, { bubbles: true }));

  withTags(tags) {
    return tags.reduce((all, tag) => (all.some((old) => fold(old) === fold(tag)) ? all : [...all, tag]), this.tags);
  }

  withCommas = (text) => text.replace(/[，、،\r\n\t]/g, ",").replaceAll(this.field.separator ?? ",", ",");
  split = (text) => csv.read(this.withCommas(text));

  commit(tags, rest = "") {
    const [taken, refused] = [tags.map(this.spell).filter(Boolean), tags.filter((tag) => !this.spell(tag))];
    this.entry.value = csv.write(refused) + (refused.length && rest ? ", " : "") + rest;
    this.draw(this.withTags(taken));
    this.offer([]);
    this.save();
    this.signal("change");
    if (refused.length) this.widget.notify(this.widget.say("refused", refused[0]));
    if (taken.length) this.widget.announce("added", taken.join(", "));
  }

  add(tag) {
    this.chosen();
    const beginnings = [fold(tag), ...fold(tag).split(/[^\p{L}\p{M}\p{N}]/u)];
    const isHalfTyped = (typed) => beginnings.some((words) => words.startsWith(fold(typed)));
    this.commit([...this.split(this.entry.value).filter((typed) => !isHalfTyped(typed)), tag]);
  }

  remove(tag, event) {
    event?.preventDefault();
    this.draw(this.tags.filter((other) => other !== tag));
    this.save();
    this.signal("change");
    this.focus();
    this.widget.announce("removed", tag);
  }

  async typed() {
    const text = this.entry.value;
    const end = this.withCommas(text).lastIndexOf(",") + 1;
    this.widget.notify("");
    if (end && !/^\s*"/.test(text)) return this.commit(this.split(text.slice(0, end)), text.slice(end).trimStart());
    if (/"\s*,$/.test(text)) return this.commit(this.split(text));
    this.save();
    this.activate(null);
    if (!text.trim()) return this.offer([]);
    await new Promise((resume) => setTimeout(resume, DEBOUNCE_MS));
    const isCurrent = () => this.entry.value === text && document.activeElement === this.entry;
    const ranked = isCurrent() ? await this.widget.complete(text.trim()) : [];
    const listed = (tag) => this.tags.includes(tag) || ranked.some((match) => match.tag === tag);
    const unused = (this.field.choices?.() ?? []).filter((tag) => fold(tag).includes(fold(text)) && !listed(tag));
    if (isCurrent()) this.offer([...ranked, ...unused.map((tag) => ({ tag }))].slice(0, 10));
  }

  pasted(event) {
    const { entry } = this;
    const text = event.clipboardData.getData("text").trim();
    if (!this.withCommas(text).includes(",")) return;
    event.preventDefault();
    this.commit(this.split(entry.value.slice(0, entry.selectionStart) + text + entry.value.slice(entry.selectionEnd)));
  }

  pressed(event) {
    const { key } = event;
    const options = [...this.menu.children];
    if (event.isComposing || event.keyCode === 229) return key === "Enter" && event.preventDefault();
    if ((key === "Enter" || key === "Tab") && this.entry.value.trim()) {
      if (key === "Enter") event.preventDefault();
      if (this.active) this.active.click();
      else this.commit(this.split(this.entry.value));
    } else if ((key === "ArrowDown" || key === "ArrowUp") && options.length) {
      event.preventDefault();
      const at = options.indexOf(this.active);
      this.activate(key === "ArrowDown" ? options[at + 1] : options[(at < 0 ? options.length : at) - 1]);
    } else if (key === "Escape" && options.length) {
      event.preventDefault();
      this.offer([]);
    } else if (!this.entry.value && this.tags.length) {
      if (key === "Backspace" && !event.repeat) this.remove(this.tags.at(-1));
      else moveFocus(event, [...this.widget.part("chosen").querySelectorAll("button"), this.entry]);
    }
  }

  offer(matches) {
    const options = matches.map(({ tag, reason }, at) => {
      const option = Object.assign(this.widget.make("option", tag), { id: `${this.menu.id}${at}` });
      option.querySelector("small").textContent = reason;
      option.addEventListener("click", () => this.commit([tag]));
      return option;
    });
    this.activate(null);
    this.menu.replaceChildren(...options);
    this.menu.hidden = !options.length;
    this.entry.ariaExpanded = String(options.length > 0);
  }

  activate(option) {
    this.active = option;
    for (const other of this.menu.children) other.ariaSelected = String(other === option);
    if (option) this.entry.setAttribute("aria-activedescendant", option.id);
    else this.entry.removeAttribute("aria-activedescendant");
    option?.scrollIntoView({ block: "nearest" });
  }
}

function moveFocus(event, stops) {
  const forward = getComputedStyle(event.target).direction === "rtl" ? -1 : 1;
  const step = { ArrowRight: forward, ArrowLeft: -forward }[event.key];
  if (step) stops[stops.indexOf(event.target) + step]?.focus();
}

// The text of the form's field `name`: a plain one, Draftail's JSON, an editor's HTML, or a StreamField's blocks.
function textOf(controls, name) {
  const blocks = controls.filter((control) => control.name.startsWith(`${name}-`));
  const deleted = blocks.filter((c) => c.name.endsWith("-deleted") && c.value).map((c) => c.name.slice(0, -7));
  // Inside a StreamField, only its value tells Draftail's input from the other hidden ones.
  const isDraftail = (c) => c.type === "hidden" && /^\{\s*"(blocks|entityMap)"/.test(c.value);
  const isProse = (c) => c.type === "text" || c.type === "textarea" || isDraftail(c);
  const live = blocks.filter((c) => isProse(c) && !deleted.some((prefix) => c.name.startsWith(prefix)));
  const plain = (control) => {
    const { value, dataset } = control;
    if (isDraftail(control)) return JSON.parse(value).blocks?.map(({ text }) => text).join("\n");
    if ("draftailInput" in dataset) return ""; // It holds "null".
    return /^<\w[^<>]*>[^]*<\/\w+>\s*$/.test(value) ? value.replace(/<[^<>]*>|&\w+;/g, " ") : value;
  };
  return [...controls.filter((control) => control.name === name), ...live].map(plain).join("\n");
}

class TagSuggest extends HTMLElement {
  part = (name) => this.ui.querySelector(`.tagsuggest-${name}`);
  blueprint = (selector) => this.querySelector("template").content.querySelector(selector);
  say = (key, tag) => this.blueprint(".tagsuggest-words").dataset[key].replace("{tag}", () => tag);
  announce = (key, tag) => (this.part("status").textContent = this.say(key, tag));

  make(name, tag) {
    const element = this.blueprint(`.tagsuggest-${name}`).cloneNode(true);
    element.querySelector("bdi").textContent = element.dataset.tag = tag;
    return element;
  }

  connectedCallback() {
    this.listeners = new AbortController();
    const options = { capture: true, signal: this.listeners.signal };
    const inOurForm = (then) => (event) => this.editor && this.form.contains(event.target) && then();
    document.addEventListener("input", inOurForm(() => this.watch()), options);
    document.addEventListener("submit", inOurForm(() => this.reportPicks()), options);
    this.watcher = setInterval(() => document.hidden || this.watch(), WATCH_MS);
    queueMicrotask(() => this.watch());
  }

  disconnectedCallback() {
    this.listeners.abort();
    clearInterval(this.watcher);
  }

  watch() {
    if (!this.contains(this.ui ?? null) && !this.build()) return; // A morphing library may strip what we drew.
    const context = JSON.stringify(this.context());
    if (context === this.asked) return;
    this.asked = context;
    clearTimeout(this.debounce);
    this.debounce = setTimeout(() => this.suggest(), DEBOUNCE_MS);
  }

  build() {
    const { syntax } = this.dataset;
    const control = this.querySelector("input[name], select[name]");
    if (!control || control.disabled || control.readOnly || control.name.includes("__prefix__")) return false;
    if (syntax === "tag-it" && !window.jQuery?.(control).data("ui-tagit")) return false;
    this.querySelector(".tagsuggest")?.remove(); // Left in a copy of the page, as in Turbo's cache.
    this.ui = this.appendChild(this.blueprint(".tagsuggest").cloneNode(true));
    Object.assign(this, { control, form: control.form ?? document.body, asked: null });
    Object.assign(this, { shown: new Set(), picked: new Set() });
    const spelled = { csv, taggit }[syntax] ?? separatedBy(syntax);
    const field = syntax === "select" ? selectField(control) : textField(control, spelled);
    this.editor = syntax === "tag-it" ? tagItEditor(control, this) : new Editor(control, field, this);
    return true;
  }

  context() {
    const prefix = this.control.name.replace(/[^-]*$/, ""); // A formset's "links-0-".
    const controls = [...this.form.querySelectorAll("input[name], textarea[name]")];
    const text = (names) => names.split(" ").map((name) => textOf(controls, prefix + name)).join("\n").trim();
    const opening = (key) => [key, text(this.dataset[key]).slice(0, OPENING).replace(/\p{Surrogate}/gu, "")];
    const editUrl = document.querySelector("#user-tools, body#wagtail") && ADMIN_EDIT_URL.exec(location.pathname);
    const { scope, model, object = prefix ? text("id") : editUrl?.slice(1).find(Boolean) } = this.dataset;
    const texts = Object.fromEntries(["url", "title", "description"].map(opening));
    return { ...texts, scope, model, tags: this.editor.chosen(), object: object || undefined };
  }

  async send(endpoint, body, options) {
    const field = document.querySelector("[name=csrfmiddlewaretoken]");
    const cookie = document.cookie.split("; ").find((pair) => pair.startsWith(`${this.dataset.cookie}=`));
    const token = field?.value ?? cookie?.split("=")[1] ?? "";
    const headers = { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": token };
    const request = { method: "POST", headers, body: JSON.stringify(body), ...options };
    return fetch(this.dataset[endpoint], request).catch(Response.error);
  }

  // A failure gives an empty list: the form must carry on.
  async ask(endpoint, question) {
    const response = await this.send(endpoint, { ...this.context(), ...question });
    if (response.status === NOT_TRAINED && endpoint === "suggest" && question.method !== "default") {
      this.dataset.method = "default";
      return this.ask(endpoint, { ...question, method: "default" });
    }
    if (this.wasAnswered && REFUSED.includes(response.status)) this.notify(this.say("signedOut"));
    this.wasAnswered ||= response.ok;
    const { suggestions = [] } = await response.json().catch(() => ({}));
    return suggestions.map((one) => ({ ...one, tag: this.editor.spell(one.tag) })).filter(({ tag }) => tag);
  }

  complete = (typed) => this.ask("complete", { typed });

  async suggest() {
    const turn = (this.turn = Symbol());
    const suggestions = await this.ask("suggest", { limit: Number(this.dataset.limit), method: this.dataset.method });
    const chosen = this.editor.chosen().map(fold);
    if (turn === this.turn) this.drawChips(suggestions.filter(({ tag }) => !chosen.includes(fold(tag))));
  }

  drawChips(suggestions) {
    const drawn = JSON.stringify(suggestions.map(({ tag, reason }) => [tag, reason]));
    if (drawn === this.drawn && suggestions.length === this.picks().length) return;
    const focused = this.picks().indexOf(document.activeElement);
    [this.drawn, this.suggestions] = [drawn, suggestions];
    const first = matchMedia("(hover: none)").matches && suggestions[0]; // A finger cannot ask for a reason.
    this.part("reason").textContent = first ? `${first.tag}: ${first.reason}` : "";
    this.part("chips").replaceChildren(...suggestions.map((suggestion) => this.chip(suggestion)));
    if (focused >= 0) (this.picks()[focused] ?? this.picks().at(-1) ?? this.editor).focus();
    else if (suggestions.length) this.announce("suggested", suggestions.map(({ tag }) => tag).join(", "));
  }

  picks = () => [...this.ui.querySelectorAll(".tagsuggest-pick")];
  dropChip = (tag) => this.drawChips(this.suggestions.filter((other) => other.tag !== tag));

  chip({ tag, reason, is_new }) {
    const chip = this.make("chip", tag);
    const [pick, block] = chip.querySelectorAll("button");
    const explain = (text) => () => (this.part("reason").textContent = text);
    const fully = this.dataset.block ? `${reason} · ${this.say("blockHint")}` : reason;
    chip.classList.toggle("tagsuggest-new", is_new);
    chip.addEventListener("mousedown", (event) => event.preventDefault()); // Keeps the caret and a phone's keyboard.
    chip.addEventListener("mouseleave", explain(""));
    pick.ariaLabel = this.say(is_new ? "addNew" : "add", tag);
    pick.setAttribute("aria-description", fully);
    pick.addEventListener("mouseenter", explain(reason));
    pick.addEventListener("focus", explain(fully));
    pick.addEventListener("click", () => this.pick(tag));
    pick.addEventListener("keydown", (event) => moveFocus(event, this.picks()));
    pick.addEventListener("keydown", ({ key }) => key === "Delete" && !block.hidden && this.block(tag));
    Object.assign(block, { ariaLabel: this.say("block", tag), hidden: !this.dataset.block });
    block.addEventListener("mouseenter", explain(block.ariaLabel));
    block.addEventListener("click", () => this.block(tag));
    return chip;
  }

  pick(tag) {
    for (const suggestion of this.suggestions) this.shown.add(suggestion.tag);
    this.picked.add(tag);
    this.dropChip(tag);
    this.editor.add(tag);
  }

  async block(tag, method = "POST") {
    const { ok } = await this.send("block", { scope: this.dataset.scope, tag }, { method });
    if (!ok) return this.notify(this.say("failed"));
    if (method === "POST") this.notify(this.say("blocked", tag), () => this.block(tag, "DELETE"));
    else this.notify("");
    this.suggest();
  }

  notify(text, undo = null) {
    const [message, button] = this.part("notice").children;
    if (document.activeElement === button) this.editor.focus();
    message.textContent = text;
    Object.assign(button, { hidden: !undo, onclick: undo });
  }

  // "Shown" is what was on screen at a pick or at submission, not what flickered past during typing.
  reportPicks() {
    const shown = new Set([...this.shown, ...this.picks().map((pick) => pick.parentElement.dataset.tag)]).size;
    const picked = this.editor.chosen().filter((tag) => this.picked.has(tag)).length;
    const { scope, picks } = this.dataset;
    if (shown && picks) this.send("picks", { scope, shown, picked }, { keepalive: true });
    [this.shown, this.picked] = [new Set(), new Set()];
  }
}

if (!customElements.get("tag-suggest")) customElements.define("tag-suggest", TagSuggest);
