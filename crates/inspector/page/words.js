// Times and numbers, as people read them.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** @param {number} number */
export const twoDigits = (number) => String(Math.floor(number)).padStart(2, "0");

/** @param {number} time */
export const clock = (time) => `${twoDigits((time / HOUR) % 24)}:${twoDigits((time / MINUTE) % 60)}`;

/** @param {number} time */
export const dayOf = (time) => Math.floor(time / DAY) + 1;

/** @param {number} time */
export const moment = (time) => (time < 0 ? "before day 1" : `day ${dayOf(time)}, ${clock(time)}`);

/** @param {number} number */
export const signed = (number) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(2);

/** @param {string} key */
export const spaced = (key) => key.replaceAll("_", " ");

/** @param {string} text */
export const capitalised = (text) => text.replace(/^./u, (first) => first.toUpperCase());

/** @param {string} text @param {number} most */
export const shortened = (text, most) => ([...text].length > most ? [...text].slice(0, most - 1).join("") + "…" : text);

/** @param {number} count @param {string} one @param {string} many */
export const counted = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
