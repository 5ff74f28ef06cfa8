// Finds on the server what may match a query. The server knows one text at a time and ignores the
// case of A to Z only, so it is asked for more than will match, and the model's matcher decides.
import type { SearchResults, World } from "syntity";
import { typesMatching } from "../tree/model.js";
import type { Questions } from "./questions.js";

const MAX_FOUND = 500;
const MAX_EXACT = 100;
/** The server takes 256 bytes. */
const MAX_CHARACTERS = 64;

const cut = (text: string) => [...text].slice(0, MAX_CHARACTERS).join("");

/** Texts such that the server finds, for one of them, each entity that matches the word. */
function textsFor(world: World, word: string): string[] {
  if (word.toLowerCase().startsWith("type:")) {
    const types = new Set(typesMatching(world, word.slice("type:".length).toLowerCase()));
    return world.types
      .filter((type) => types.has(type) || type.interfaces.some((one) => types.has(one)))
      .map(({ name }) => name);
  }
  const pieces = word.split(/(?![A-Za-z])\p{Cased}/u);
  return [
    cut(pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest))),
  ];
}

export class Finding {
  readonly query: string;
  /** The entities to load. */
  ids: string[] = [];
  /** Whether those include all that match. */
  isComplete = false;
  /** Whether those are loaded. */
  isLoaded = false;
  isAnswered = false;
  isStale = true;
  readonly madeAt = performance.now();
  readonly #answers = new Map<string, SearchResults>();

  constructor(query: string) {
    this.query = query;
  }

  outdate(): void {
    if (!this.isStale) {
      this.isStale = true;
      this.#answers.clear();
    }
  }

  /** Asks one question, so that a query that is replaced costs no more. */
  async step(world: World, questions: Questions): Promise<void> {
    const text = this.#conclude(world);
    if (text !== undefined) {
      this.#answers.set(text, await questions.search(text, MAX_FOUND));
      this.#conclude(world);
    }
  }

  /** Gives the text to ask for next, if the answers so far do not settle it. */
  #conclude(world: World): string | undefined {
    const words = this.query.split(/\s+/).sort((left, right) => right.length - left.length);
    let fewest = { ids: [] as string[], total: Infinity };
    for (const word of words) {
      const found = { ids: [] as string[], total: 0 };
      for (const text of textsFor(world, word)) {
        const answer = this.#answers.get(text);
        if (!answer) {
          return text;
        }
        found.ids.push(...answer.matches.map(({ id }) => id));
        found.total += answer.total;
        if (found.total > MAX_FOUND) {
          break;
        }
      }
      if (found.total <= MAX_FOUND) {
        return this.#end(found.ids, true);
      }
      fewest = found.total < fewest.total ? found : fewest;
    }
    // Each word is common, but a name that is just what was typed should still be found.
    const exact = this.#answers.get(cut(this.query));
    if (!exact) {
      return cut(this.query);
    }
    const ids = exact.matches.slice(0, MAX_EXACT).map(({ id }) => id);
    return this.#end([...new Set([...ids, ...fewest.ids])].slice(0, MAX_FOUND), false);
  }

  #end(ids: string[], isComplete: boolean): undefined {
    this.ids = ids;
    this.isComplete = isComplete;
    this.isAnswered = true;
    this.isStale = false;
  }
}
