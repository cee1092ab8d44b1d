// The view, as the part of the address after `#`.

import { DAY, HOUR, MINUTE, clock, dayOf, twoDigits } from "./words.js";

/** @param {string} hash @returns {View} */
export function readAddress(hash) {
  const fields = new URLSearchParams(hash.replace(/^#/, ""));
  const rumour = fields.get("rumour") ?? "";
  return {
    person: fields.get("person"),
    tab: fields.get("tab") ?? "why",
    time: readTime(fields.get("day") ?? "", fields.get("at") ?? "00:00"),
    rumour: /^\d{1,9}$/.test(rumour) ? Number(rumour) : null,
    not: fields.get("not"),
    with: fields.get("with"),
    part: fields.get("part"),
    sort: fields.get("sort"),
    numbers: fields.has("numbers"),
  };
}

/** @param {View} view */
export function writeAddress({ person, tab, time, numbers, ...rest }) {
  const when = time === null ? {} : { day: dayOf(time), at: exactClock(time) };
  const fields = Object.entries({ person, tab, ...when, ...rest, numbers: numbers ? 1 : null }).filter(([, value]) => value !== null);
  return "#" + fields.map(([name, value]) => `${name}=${encodeURIComponent(String(value)).replaceAll("%3A", ":")}`).join("&");
}

/** @param {string} day @param {string} at */
function readTime(day, at) {
  const match = /^(\d\d?):(\d\d)(?::(\d\d(?:\.\d{1,3})?))?$/.exec(at);
  if (!match || !/^[1-9]\d{0,6}$/.test(day)) return null;
  return (Number(day) - 1) * DAY + Number(match[1]) * HOUR + Number(match[2]) * MINUTE + Math.round(Number(match[3] ?? 0) * 1000);
}

/** It has seconds and milliseconds only if it needs them. @param {number} time */
function exactClock(time) {
  const millis = time % 1000 ? "." + String(time % 1000).padStart(3, "0") : "";
  return clock(time) + (time % MINUTE ? `:${twoDigits((time % MINUTE) / 1000)}${millis}` : "");
}
