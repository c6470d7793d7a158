// What each key, button and field does.

import { $, all, chooseMark, pointsIn, rounded, say, showFields, showMark, showOverview, showPanels } from "./display.js";
import { Draft } from "./draft.js";
import { exclusively, forgetKeys, listen } from "./keys.js";
import { ask, takeToken } from "./server.js";

const PULSE_MILLISECONDS = 4000;

let draft = null; // Null on the overview.
let neighbours = [], groups = {}, names = false;
const earlier = []; // Marks as they were before each change, for undo.
const ownVersions = new Map(); // The last that this tab saved, by answer.

const idOf = ({ question, key }) => `${question} ${key}`;

const page = {
  show() {
    if (!draft) return;
    if (draft.isOwn && !draft.sending) ownVersions.set(idOf(draft.place), draft.version);
    showMark(draft);
  },
  failed(error) {
    page.show();
    say("#alarm", `Not saved. ${error.message}${error.isFinal ? "" : " Keep this tab open: it keeps trying."}`);
  },
  async choose(theirs, mine) {
    say("#alarm", "");
    page.show();
    const choice = await chooseMark(theirs, mine, draft.place.key === "untouched");
    if (choice === "theirs") {
      draft.isOwn = false;
      showFields(theirs.mark);
    }
    return choice;
  },
};

// Moving about

/** Do `work` once the open mark is stored. It returns whether the page has moved on. */
function step(work) {
  if (draft && !$("#adjustment").reportValidity()) return forgetKeys();
  return exclusively(async () => {
    say("#message", "");
    if (draft?.sending && !(await draft.isStored())) return false;
    try {
      const moved = await work();
      if (!draft?.isHeld) say("#alarm", "");
      return moved;
    } catch (error) {
      say("#alarm", error.message);
      return false;
    }
  });
}

async function move(to, place = draft.place) {
  const opened = await ask("move", { ...place, to, names });
  if (!opened.key) {
    const left = opened.tally.all - opened.tally.done;
    const isHere = ["unmarked", "changed"].includes(draft?.latest.status) && draft.place.key === place.key;
    if (isHere && to === "open") {
      say("#message", "This is the last answer that is free to mark.");
    } else {
      await overview();
      say("#message", left ? "Other markers have the rest of that question open." : "That question is done.");
    }
    return false;
  }
  if (draft?.sending && !(await draft.isStored())) return false; // After a click meanwhile.
  draft = new Draft(opened, page);
  neighbours = opened.neighbours;
  history.replaceState(null, "", `#${new URLSearchParams(draft.place)}`);
  showPanels(opened);
  showFields(draft.mark);
  page.show();
  return true;
}

async function overview() {
  const reply = await ask("overview");
  if (draft?.sending && !(await draft.isStored())) return false;
  [draft, groups] = [null, reply.versions];
  history.replaceState(null, "", "/");
  showOverview(reply.html);
  return true;
}

function start() {
  takeToken();
  // After a restart of the server, its new address lets an unsaved mark through.
  if (draft?.sending) return;
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  step(() => (place.question ? move("here", place).catch(overview) : overview()));
}

async function pulse() {
  const asked = draft, version = draft?.version;
  if (!asked || asked.sending) return;
  const latest = await ask("pulse", asked.place).catch(() => null);
  if (latest && asked === draft && !asked.sending && asked.version === version) {
    draft.latest = latest;
    page.show();
  }
}

// Marking

/** Successive changes from one `field` are undone together. */
function change(changes, field = null) {
  const last = earlier.at(-1);
  if (!(field && last?.field === field && last.draft === draft)) earlier.push({ draft, field, mark: draft.mark });
  draft.isOwn = true;
  draft.change(changes);
  if (!field) showFields(draft.mark);
}

/** With no item and no adjustment left, the answer is unmarked again: a zero must be given. */
function toggle(id) {
  if (id === undefined) return;
  const { items: before, adjustment } = draft.mark;
  const items = before.includes(id) ? before.filter((other) => other !== id) : [...before, id];
  change({ items, decided: items.length > 0 || adjustment !== 0 });
}

function adjust({ target: field }) {
  const isEmpty = !field.value.trim(), adjustment = isEmpty ? 0 : pointsIn(field);
  field.setCustomValidity(Number.isNaN(adjustment) ? "Type a number, such as -0.5." : "");
  if (Number.isNaN(adjustment)) return;
  change({ adjustment, decided: draft.mark.items.length > 0 || !isEmpty }, field);
}

function giveFullMarks() {
  const items = draft.latest.rubric.filter((item) => item.points > 0);
  const missing = items.reduce((rest, item) => rest - item.points, draft.latest.maximum);
  change({ items: items.map((item) => item.id), adjustment: Math.max(rounded(missing), 0), decided: true });
}

async function undo() {
  const last = earlier.pop();
  if (!last) return true;
  if (!(await move("here", last.draft.place))) return false;
  if (draft.version !== ownVersions.get(idOf(last.draft.place))) {
    say("#message", "This mark has been changed by somebody else since, so nothing was undone.");
    return false;
  }
  draft.isOwn = true;
  draft.change(last.mark);
  showFields(draft.mark);
  return true;
}

function reprice(field) {
  const points = pointsIn(field), before = Number(field.dataset.before);
  page.show();
  if (points === before) return;
  step(async () => {
    if (Number.isNaN(points)) throw new Error("The item's points are unchanged: type a number, such as 1.5.");
    const item = field.closest(".item").dataset.id;
    draft.latest = await ask("points", { ...draft.place, item, before, points });
    page.show();
    const { points: now, holders } = draft.latest.rubric.find(({ id }) => id === item);
    say("#message", draft.latest.conflict
      ? `Somebody has just changed this item from ${before} to ${now}, so your ${points} was not saved. Type it again to replace theirs.`
      : `The item is now worth ${now}, for the ${holders} who have it and all who get it.`);
    return !draft.latest.conflict;
  });
}

// Dialogs

async function list() {
  $("#list div").innerHTML = (await ask("list", { ...draft.place, names })).html;
  $("#filter").value = "";
  $("#list").showModal();
}

async function source() {
  const { text, html } = await ask("source", draft.place), link = $("#source a");
  $("#source div").innerHTML = html;
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  $("#source").showModal();
}

// Wiring

const marking = (action) => (...given) => draft && action(...given);
const edit = (field) => {
  field?.focus();
  if (field?.matches(".points")) field.select();
};
const actions = {
  overview: () => step(overview),
  open: ({ question = draft.place.question, key }) => step(() => move("here", { question, key })),
  onward: marking(() => step(() => move("open"))),
  next: marking(() => step(() => move("next"))),
  previous: marking(() => step(() => move("previous"))),
  reload: marking(() => step(() => move("here"))),
  zero: marking(() => change({ items: [], adjustment: 0, decided: true })),
  full: marking(giveFullMarks),
  keep: marking(() => draft.latest.status === "changed" && change({})),
  undo: () => step(undo),
  list: marking(() => step(list)),
  source: marking(() => step(source)),
  help: () => $("#help").showModal(),
  names: () => step(() => {
    $("#names").ariaPressed = names = !names;
    return !draft || move("here");
  }),
  zeros: () => step(async () => {
    const { skipped } = await ask("zeros", { versions: groups });
    await overview();
    say("#message", skipped.length && `Left alone, as they changed meanwhile: ${skipped.join("; ")}.`);
  }),
  refresh: () => step(async () => {
    say("#message", "Writing the files…");
    await ask("refresh");
    await overview();
    say("#message", "");
  }),
};

function scroll(direction) {
  if (draft) return $("#answer").scrollBy(0, 80 * direction);
  const buttons = all("#overview button");
  buttons.at((buttons.indexOf(document.activeElement) + direction) % buttons.length)?.focus();
}

listen({
  ...Object.fromEntries([..."123456789"].map((n) => [n, marking(() => toggle(all(".item")[n - 1]?.dataset.id))])),
  0: actions.zero,
  f: actions.full,
  k: actions.keep,
  z: actions.undo,
  r: actions.reload,
  o: actions.overview,
  l: actions.list,
  s: actions.source,
  n: actions.names,
  "?": actions.help,
  c: marking(() => edit($("#comment"))),
  a: marking(() => edit($("#adjustment"))),
  p: marking(() => edit($(".item .points"))),
  "[": marking(() => actions.open({ question: neighbours[0] })),
  "]": marking(() => actions.open({ question: neighbours[1] })),
  Enter: actions.onward,
  ArrowLeft: actions.previous,
  ArrowRight: actions.next,
  ArrowUp: () => scroll(-1),
  ArrowDown: () => scroll(1),
  Escape() {
    const field = document.activeElement;
    if (field.matches(".item .points")) field.value = field.dataset.before;
    draft ? $("#answer").focus() : field.blur();
  },
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-do]");
  if (target.matches("#answer img")) target.classList.toggle("enlarged");
  if (target.matches("dialog:not(#conflict)")) target.close();
  if (!button) return;
  button.closest("dialog")?.close();
  if (draft) $("#answer").focus(); // Or Enter would press the button again.
  actions[button.dataset.do](button.dataset);
});
$("#rubric").addEventListener("input", ({ target }) => {
  if (target.type === "checkbox") toggle(target.closest(".item").dataset.id);
});
$("#rubric").addEventListener("focusin", ({ target }) => {
  target.onenter = () => $("#answer").focus();
  if (target.matches(".points")) page.show();
});
$("#rubric").addEventListener("focusout", ({ target }) => {
  if (target.matches(".points") && target !== document.activeElement) reprice(target);
});
$("#adjustment").oninput = adjust;
$("#comment").oninput = ({ target }) => change({ comment: target.value.toWellFormed() }, target);
$("#comment").onenter = $("#adjustment").onenter = actions.onward;
$("#comments").onchange = ({ target }) => {
  const comment = [draft.mark.comment, target.value].filter(Boolean).join("\n");
  $("#answer").focus();
  change({ comment });
};
$("#filter").oninput = ({ target }) => {
  const wanted = target.value.toLowerCase();
  for (const row of all("#list tr")) row.hidden = !row.textContent.toLowerCase().includes(wanted);
};
$("#marker").value = localStorage.marker ?? "";
$("#marker").oninput = ({ target }) => (localStorage.marker = target.value);
$("#marker").onenter = () => $("#marker").blur();

addEventListener("beforeunload", (event) => draft?.sending && event.preventDefault());
addEventListener("pagehide", () => ask("leave").catch(() => null));
addEventListener("hashchange", start);
setInterval(pulse, PULSE_MILLISECONDS);
start();
