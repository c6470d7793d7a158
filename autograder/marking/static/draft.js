// The mark of the open answer. It changes at once on screen, and is sent until it is stored.

import { ask } from "./server.js";

const RETRY_MILLISECONDS = 1000;

export class Draft {
  /** `page` is told what happens: `show()`, `failed(error)` and `choose(theirs, mine)`. */
  constructor(opened, page) {
    this.place = { question: opened.question, key: opened.key };
    this.seen = opened.digest; // Of the answer on screen.
    this.version = opened.version; // Of the stored mark that `mark` builds on.
    this.mark = opened.mark;
    this.latest = opened; // What the server last said.
    this.page = page;
    this.unsent = false;
    this.sending = null;
    this.isHeld = false; // By a failure or a conflict.
  }

  /** A change vouches for the answer on screen, and drops items that have left the rubric. */
  change(changes) {
    const mark = { ...this.mark, answer_digest: this.seen, ...changes };
    mark.items = mark.items.filter((id) => this.latest.rubric.some((item) => item.id === id));
    this.mark = mark;
    this.unsent = true;
    this.sending ??= this.#send();
    this.page.show();
  }

  /** Resolves to whether the mark is stored, without waiting out a failure or a conflict. */
  async isStored() {
    if (this.sending && !this.isHeld) {
      await Promise.race([this.sending, new Promise((resolve) => (this.onhold = resolve))]);
    }
    return !this.isHeld;
  }

  #hold() {
    this.isHeld = true;
    this.onhold?.();
  }

  async #send() {
    while (this.unsent) {
      this.unsent = false;
      const reply = await this.#deliver({ ...this.place, version: this.version, mark: this.mark });
      if (!reply) break;
      this.latest = reply;
      if (reply.conflict) {
        this.#hold();
        this.unsent = (await this.page.choose(reply, this.mark)) === "mine";
        if (!this.unsent) this.mark = reply.mark;
      }
      this.version = reply.version;
      this.isHeld = false;
    }
    this.sending = null;
    this.page.show();
  }

  /** The very same request is repeated, since only its reply may have been lost. */
  async #deliver(request) {
    for (;;) {
      try {
        return await ask("mark", request);
      } catch (error) {
        this.#hold();
        this.page.failed(error);
        if (error.isFinal) return null;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      }
    }
  }
}
