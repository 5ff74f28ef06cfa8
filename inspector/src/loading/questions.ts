// Searches and interests, at a pace that the server allows. Their caller asks one at a time.
import { type Interest, LimitError, type SearchResults, type World } from "syntity";

// By default a server takes 20 questions a second, and five seconds' worth at once. Large ones count
// more. Searches stop further from that limit, so that an interest seldom waits behind them.
const QUESTION_MS = 50;
const SEARCH_CREDIT_MS = 2500;
const INTEREST_CREDIT_MS = 4000;
const SEARCHED_A_QUESTION = 100_000;
const SELECTED_A_QUESTION = 20_000;
/** For a server that is set to take fewer. */
const RETRY_MS = 1000;

const sleep = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** An interest that is too large has the same status, and asking again would not help it. */
const isTooOften = (error: unknown) =>
  error instanceof LimitError && error.message.includes("too often");

export class Questions {
  /** How many entities the space had at the last `count`. */
  size = 0;
  readonly #world: World;
  #paidUntil = 0;

  constructor(world: World) {
    this.#world = world;
  }

  /** For how long the next search would wait. */
  get searchDelay(): number {
    return this.#delay(SEARCH_CREDIT_MS);
  }

  async count(): Promise<void> {
    this.size = (await this.#ask(SEARCH_CREDIT_MS, () => this.#world.search("", 0))).total;
    this.#charge(this.size / SEARCHED_A_QUESTION);
  }

  async search(text: string, limit: number): Promise<SearchResults> {
    const results = await this.#ask(SEARCH_CREDIT_MS, () => this.#world.search(text, limit));
    return this.#chargeFor(results, this.size);
  }

  async list(parent: string | null, skip: number, limit: number): Promise<SearchResults> {
    const list = () => this.#world.listChildren(parent, { skip, limit });
    const results = await this.#ask(SEARCH_CREDIT_MS, list);
    return this.#chargeFor(results, parent === null ? this.size : results.total);
  }

  /** `make` is called after any wait, so that the interest has what was selected meanwhile. */
  async setInterest(make: () => Interest | null): Promise<void> {
    await this.#ask(INTEREST_CREDIT_MS, () => this.#world.setInterest(make()));
    this.#charge(this.#world.query({}).length / SELECTED_A_QUESTION);
  }

  #delay(credit: number): number {
    return Math.max(this.#paidUntil - credit - performance.now(), 0);
  }

  #charge(questions: number): void {
    this.#paidUntil = Math.max(this.#paidUntil, performance.now()) + questions * QUESTION_MS;
  }

  #chargeFor(results: SearchResults, searched: number): SearchResults {
    const steps = results.matches.reduce((sum, { childCount }) => sum + childCount, searched);
    this.#charge(steps / SEARCHED_A_QUESTION);
    return results;
  }

  async #ask<Result>(credit: number, question: () => Promise<Result>): Promise<Result> {
    for (let delay = this.#delay(credit); ; delay = RETRY_MS) {
      if (delay > 0) {
        await sleep(delay);
      }
      try {
        return await question();
      } catch (error) {
        if (!isTooOften(error)) {
          throw error;
        }
      } finally {
        this.#charge(1);
      }
    }
  }
}
