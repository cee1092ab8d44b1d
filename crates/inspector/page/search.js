// Finding people by what is typed.

/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {string} id @param {string} name @param {string} trade @param {string} settlement @returns {Listing} */
export const listing = (id, name, trade, settlement) => ({ id, name, trade, settlement, words: folded(` ${name} ${trade} ${id} ${settlement} `) });

/** Each way in which `word` may be the plural of a whole word. @param {string} word */
const singulars = (word) => [word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y"), word.replace(/ves$/, "f"), word.replace(/men$/, "man"), word.replace(/ren$/, "")];

/**
 * Those who match every word of `query`. A name comes before a trade, and the start of a word before its middle.
 * @param {Listing[]} people @param {string} query
 */
export function search(people, query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const forms = words.map((word) => [word, ...new Set(singulars(word).filter((it) => it !== word && it.length > 2).map((it) => ` ${it} `))]);
  const found = people.filter((person) => forms.every((each) => each.some((form) => person.words.includes(form))));
  /** @type {Listing[][]} */
  const ranks = [[], [], []];
  for (const person of found) {
    const position = person.words.indexOf(" " + (words[0] ?? ""));
    ranks[position === 0 ? 0 : position > 0 ? 1 : 2].push(person);
  }
  return ranks.flat();
}
