// Puts what the server says on screen. HTML comes only from its templates; all else is set as text.

export const $ = (selector) => document.querySelector(selector);
export const all = (selector) => [...document.querySelectorAll(selector)];
export const rounded = (number) => Math.round(number * 1e5) / 1e5;

const shown = new Map();

/** Show an element with this text, or hide it if there is none. */
export function say(selector, text) {
  const element = $(selector);
  (element.querySelector("span") ?? element).textContent = text || "";
  element.hidden = !text;
}

/** Read points as people type them. The result is NaN if they are no number. */
export function pointsIn(field) {
  const text = field.value.trim().replace(",", ".").replace("−", "-");
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN;
}

export function showOverview(html) {
  $("#overview").innerHTML = html;
  [$("#overview").hidden, $("#marking").hidden] = [false, true];
  $("#saved").textContent = "";
  ($("#overview .unfinished") ?? $("#overview button")).focus();
}

export function showPanels(opened) {
  [$("#overview").hidden, $("#marking").hidden] = [true, false];
  for (const panel of ["question", "rubric", "answer"]) {
    const html = opened[`${panel}_html`];
    if (shown.get(panel) === html) continue; // The model answer stays where it was scrolled to.
    shown.set(panel, html);
    $(`#${panel}`).innerHTML = html;
    $(`#${panel}`).scrollTop = 0;
  }
  $("#label").textContent = opened.label;
  $("#answer").focus();
}

/** Fill the fields. This is kept apart from `showMark`, which also runs while somebody types. */
export function showFields(mark) {
  $("#comment").value = mark.comment;
  $("#adjustment").value = mark.adjustment || "";
  $("#adjustment").setCustomValidity("");
}

export function showMark(draft) {
  const { mark, latest } = draft;
  const isStored = !draft.sending && !draft.isHeld;
  const isLatest = draft.version === latest.version;
  $("#saved").textContent = draft.isHeld ? "Not saved" : draft.sending ? "Saving…" : "Saved";
  if (!draft.isHeld) say("#alarm", "");
  if (isStored && isLatest) showScore(latest);
  showRubric(mark, latest);
  showComments(latest.comments);
  showTally(latest.tally);

  const isNewer = latest.digest !== draft.seen;
  say("#stale", isStored && (
    isNewer ? "A regrade has just brought in a different answer."
    : `${latest.rubric.map(({ id }) => id)}` !== `${all(".item").map((row) => row.dataset.id)}`
      ? "A regrade has just changed the rubric."
    : !isLatest && `${latest.mark.marker || "Somebody"} has just changed this mark.`));
  say("#changed", isStored && isLatest && !isNewer && latest.status === "changed" && (
    mark.answer_digest !== latest.digest ? "This answer has changed since it was marked."
    : draft.place.key === "untouched" ? "The group or the rubric has changed since this mark was given."
    : "An item that was ticked has left the rubric."));
  say("#company", latest.company && `${latest.company} has this answer open too.`);
  $("#overridden").hidden = latest.status !== "overridden";
}

function showScore({ score, earned, maximum, mark }) {
  $("#score").textContent = score === null ? "Not marked" : `${score} / ${maximum}`;
  $("#about").textContent = score === null ? `out of ${maximum}` : [
    earned !== score && `limited from ${earned}`,
    mark.marker && `by ${mark.marker}`,
  ].filter(Boolean).join(", ");
}

function showRubric(mark, { rubric, maximum }) {
  for (const row of all(".item")) {
    const item = rubric.find(({ id }) => id === row.dataset.id);
    const field = row.querySelector(".points");
    row.querySelector("[type=checkbox]").checked = mark.items.includes(row.dataset.id);
    if (!item) continue;
    const isEdited = field === document.activeElement;
    if (!isEdited) field.value = field.dataset.before = item.points;
    row.querySelector("small").textContent = [
      isEdited && `Enter changes it for everyone: ${item.holders} so far.`,
      item.points !== item.original && `Changed from ${item.original}.`,
    ].filter(Boolean).join(" ");
  }
  const sum = rounded(rubric.reduce((total, item) => total + Math.max(item.points, 0), 0));
  const fits = sum === maximum;
  say("#sum", rubric.length && (
    fits ? `An item's points apply to everyone. The question stays out of ${maximum}.`
    : `The items add up to ${sum}, but the question stays out of ${maximum}: ` + (
      sum > maximum ? `scores stop at ${maximum}.` : "ticking them all is not full marks.")));
  $("#sum").className = fits ? "muted" : "notice";
}

function showComments(comments) {
  const select = $("#comments");
  if (select === document.activeElement) return;
  const options = comments.map((text) => new Option(text.slice(0, 90), text));
  select.replaceChildren(new Option("Reuse a comment…", ""), ...options);
  select.hidden = !comments.length;
}

function showTally({ done, all: total, changed }) {
  Object.assign($("#progress progress"), { max: total, value: done });
  $("#progress span").textContent = `${done} of ${total} marked${changed ? `, ${changed} changed` : ""}`;
}

/** Resolves to "mine" or "theirs". There is no other way out of the dialog. */
export function chooseMark(theirs, mine, isGroup) {
  const describe = (mark) => [
    mark.decided ? `Items: ${theirs.rubric.flatMap(({ id }, i) => (mark.items.includes(id) ? [i + 1] : [])).join(", ") || "none"}` : "Not marked",
    mark.adjustment && `Adjustment: ${mark.adjustment}`,
    mark.comment && `Comment: ${mark.comment}`,
  ].filter(Boolean).join("\n");
  $("#theirs").textContent = describe(theirs.mark) + (theirs.mark.marker && `\nBy ${theirs.mark.marker}`);
  $("#mine").textContent = describe(mine);
  $("#regrouped").hidden = !isGroup;
  const dialog = $("#conflict");
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => dialog.showModal();
    dialog.onclick = ({ target }) => {
      if (!target.matches("button")) return;
      dialog.onclose = null;
      dialog.close();
      resolve(target.value);
    };
  });
}
