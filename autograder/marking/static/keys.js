// The keyboard. Keys pressed while the next answer is on its way wait for it, in order.

const waiting = [];
let commands, isBusy = false;

const isField = (element) => element.matches("textarea, input:not([type=checkbox])");
const isControl = (element) => element.matches("button, a, summary, select");

/** `byKey` maps keys to functions. Enter in a field runs the field's `onenter`, if it has one. */
export function listen(byKey) {
  commands = byKey;
  document.addEventListener("keydown", (event) => {
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !/[[\]]/.test(event.key);
    if (isShortcut || event.metaKey || event.isComposing || document.querySelector("dialog[open]")) return;
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    if (isBusy) {
      if (!event.repeat) waiting.push(event);
      if (!/^F\d/.test(event.key)) event.preventDefault();
    } else if (handle(event)) {
      event.preventDefault();
    }
  });
}

/** Run `work` alone. Unless it returns true, the keys typed meanwhile were meant for elsewhere. */
export async function exclusively(work) {
  if (isBusy) return;
  isBusy = document.body.ariaBusy = true;
  try {
    if (!(await work())) forgetKeys();
  } finally {
    isBusy = document.body.ariaBusy = false;
  }
  while (waiting.length && !isBusy) {
    const event = waiting.shift();
    if (!handle(event) && isField(document.activeElement)) type(document.activeElement, event.key);
  }
}

export function forgetKeys() {
  waiting.length = 0;
}

function handle({ key, shiftKey, repeat }) {
  const focused = document.activeElement;
  let command;
  if (key === "Escape") command = commands.Escape;
  else if (isField(focused)) command = key === "Enter" && !shiftKey && focused.onenter;
  else if (focused.matches("select") || (isControl(focused) && key === "Enter")) command = null;
  else command = commands[key.length === 1 ? key.toLowerCase() : key];
  if (command && (!repeat || key.startsWith("Arrow"))) command();
  return Boolean(command);
}

function type(field, key) {
  let [start, end] = [field.selectionStart, field.selectionEnd];
  if (key === "Backspace" && start === end) start = Math.max(start - 1, 0);
  const text = { Backspace: "", Enter: "\n" }[key] ?? ([...key].length === 1 ? key : null);
  if (text === null) return;
  field.setRangeText(text, start, end, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
